"""Puts one child process in a sandbox, and pauses, resumes and ends it."""

import errno
import os
import re
import signal
import site
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from . import landlock, libc, paths, seccomp, syscalls
from .confinement import MOST_OPEN_FILES, SCRATCH_MIB, SHARED_MEMORY_VARIABLE, Confinement
from .cores import CoreLease
from .group import ProcessGroup
from .guard import Guard
from .scratch import scratch_folder

if sys.platform == "linux":
    import fcntl
    import resource

_NEEDED_VARIABLE = re.compile(
    r"PATH|USER|LOGNAME|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|PYENV_VERSION|PYTHON[A-Z0-9]+"
)
_STACK_MIB = 64
# The kernel counts memory that is only reserved, such as threads' stacks, so its limit is this much above the real one.
_RESERVED_MIB = 512


@cache
def why_unavailable() -> str | None:
    """Say why no process can be confined here, if so."""
    if sys.platform != "linux":
        return "only Linux can confine a program"
    if landlock.version() < landlock.NEEDED_VERSION:
        return "this system does not offer Landlock, which needs Linux 5.19 or later"
    try:
        with ThreadPoolExecutor(1) as thread:  # a filter applies only to its own thread, and ends with it
            thread.submit(_try_a_filter).result()
    except OSError as error:
        return f"this system does not offer seccomp ({error})"
    return None


def _try_a_filter() -> None:
    libc.forbid_new_privileges()
    os.close(seccomp.enforce(seccomp.ALLOW_ALL))


@cache
def _filter() -> bytes:
    return seccomp.compile_filter(syscalls.rules())


class Sandbox:
    """It holds one process, and whatever that starts. Always `close` it."""

    def __init__(self, confinement: Confinement) -> None:
        """Raises `OSError`."""
        self._confinement = confinement
        self._filter = _filter()
        self._lease = None if confinement.cores is None else CoreLease(confinement.cores)
        self._cores = None if self._lease is None else self._lease.take()
        self._group: ProcessGroup | None = None
        self._guard: Guard | None = None
        with ExitStack() as stack:
            self._scratch = stack.enter_context(scratch_folder())
            self._ruleset = landlock.Ruleset()
            stack.callback(self._ruleset.close)
            for path, rights in (*paths.rights(confinement), (self._scratch, landlock.WRITE)):
                self._ruleset.allow(path, rights)
            self._to_parent, self._from_child = (stack.enter_context(each) for each in socket.socketpair())
            self._lifeline = os.pipe()
            for end in self._lifeline:
                stack.callback(os.close, end)
            self._shared = [libc.sealed_memory(confinement.shared_mib << 20)] if confinement.shared_mib else []
            for descriptor in self._shared:
                stack.callback(os.close, descriptor)
            self._resources = stack.pop_all()

    def start(
        self, command: Sequence[str], folder: Path | None = None, variables: Mapping[str, str] = {}
    ) -> subprocess.Popen[bytes]:
        """Start the process, with a pipe for each of its three streams. Raises `OSError`."""
        try:
            process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=self._environment() | dict(variables),
                pass_fds=self._shared,
                start_new_session=True,
                preexec_fn=self._enter,
            )
        except subprocess.SubprocessError:
            raise OSError(errno.EPERM, "the system refuses to confine it") from None
        (listener,) = socket.recv_fds(self._from_child, 1, 1)[1]
        os.set_inheritable(listener, False)
        self._group = ProcessGroup(process.pid)
        self._guard = Guard(self._group, seccomp.Listener(listener), self._confinement, self._scratch, self._shared)
        self._guard.start()
        return process

    def _environment(self) -> dict[str, str]:
        """Only what programs need is passed on, since any other variable may hold a secret."""
        kept = {name: value for name, value in os.environ.items() if _NEEDED_VARIABLE.fullmatch(name)}
        kept.setdefault("USER", "plyhall")  # or libraries would look for the name in /etc/passwd, and fail
        if self._shared:
            kept[SHARED_MEMORY_VARIABLE] = str(self._shared[0])
        scratch = str(self._scratch)
        # Python could not find what `pip install --user` has installed from the new HOME.
        return kept | {"HOME": scratch, "TMPDIR": scratch, "PYTHONUSERBASE": site.getuserbase()}

    def _enter(self) -> None:
        """Confine this process. It runs in the child, between `fork` and `exec`."""
        self._die_with_parent()
        if self._cores is not None:
            os.sched_setaffinity(0, self._cores)
        libc.forbid_new_privileges()
        libc.drop_capabilities()
        self._ruleset.enforce()
        socket.send_fds(self._to_parent, [b"."], [seccomp.enforce(self._filter)])
        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
            resource.RLIMIT_FSIZE: (SCRATCH_MIB + 1) << 20,
            resource.RLIMIT_STACK: _STACK_MIB << 20,
            resource.RLIMIT_DATA: (self._confinement.memory_mib + _RESERVED_MIB) << 20,
        }
        for kind, most in limits.items():
            soft, hard = (
                most if each == resource.RLIM_INFINITY else min(each, most) for each in resource.getrlimit(kind)
            )
            resource.setrlimit(kind, (soft, hard))

    def _die_with_parent(self) -> None:
        """Have the kernel kill the whole group when either end of a pipe closes. Only the parent keeps that pipe."""
        for end in self._lifeline:
            fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    @property
    def breach(self) -> str | None:
        """If it was killed for breaking a limit, the end of the sentence "Its process ..."."""
        return self._guard.breach if self._guard else None

    def stop_for(self, breach: str) -> None:
        if self._guard is not None:
            self._guard.stop_for(breach)

    def pause(self) -> None:
        """Freeze all of its processes, and free their cores."""
        if self._group is not None and self._guard is not None:
            self._guard.pause()
        if self._lease is not None:
            self._lease.release()

    def resume(self) -> None:
        if self._group is not None and self._guard is not None and self._guard.is_paused:
            self._move_to_free_cores(self._group)
            self._guard.resume()

    def _move_to_free_cores(self, group: ProcessGroup) -> None:
        if self._lease is not None and (cores := self._lease.take()) != self._cores:
            self._cores = cores
            for thread in group.threads():
                with suppress(ProcessLookupError):
                    os.sched_setaffinity(thread, cores)

    def close(self) -> None:
        """Kill whatever is left in it, and delete its scratch folder."""
        if self._guard is not None:
            self._guard.dismiss()
        if self._lease is not None:
            self._lease.release()
        self._group = None
        self._resources.close()
