"""Holds a sandbox to the limits that the kernel cannot apply by itself without privileges.

The kernel asks the guard before any process or thread starts, and before any signal is sent, so those limits are exact.
It bounds the memory of each process and the size of each file, and the guard adds those up fifty times a second.
While the sandbox is paused, nothing in it can change, so the guard sleeps.
"""

import ctypes
import errno
import os
import select
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..memory import hold_more_than
from .confinement import SCRATCH_FILES, SCRATCH_MIB, Confinement
from .group import ProcessGroup
from .seccomp import Call, Listener, number_of
from .syscalls import CLONE_THREAD, SIGNALLING

_POLL_S = 0.02
_SA_RESTART = 0x10000000
_WORD_BYTES = ctypes.sizeof(ctypes.c_long)


class Guard(threading.Thread):
    """It is a thread, so that a sandbox never has to wait for its owner's event loop. `dismiss` ends it."""

    def __init__(
        self, group: ProcessGroup, listener: Listener, confinement: Confinement, scratch: Path, shared: Sequence[int]
    ) -> None:
        """`shared` has the descriptors of files that are memory, and take no room in the scratch folder."""
        super().__init__(name="sandbox guard", daemon=True)
        self.breach: str | None = None  # completes the sentence "Its process ..."
        self.is_paused = False
        self._is_dismissed = False
        self._is_needed = threading.Event()  # the group may have run since its use was last added up
        self._is_needed.set()
        self._group = group
        self._listener = listener
        self._confinement = confinement
        self._scratch = scratch
        self._shared = [os.fstat(each) for each in shared]
        self._signalling = {number_of(name): name for name in SIGNALLING}
        # No more than these are running. They are counted anew only when one of the two reaches its limit.
        self._processes = self._threads = 1

    def stop_for(self, breach: str) -> None:
        self.breach = self.breach or f"was stopped for {breach}"
        self._group.signal(signal.SIGKILL)

    def pause(self) -> None:
        self._group.signal(signal.SIGSTOP)
        self.is_paused = True

    def resume(self) -> None:
        self.is_paused = False
        self._is_needed.set()
        self._group.signal(signal.SIGCONT)

    def dismiss(self) -> None:
        self._is_dismissed = True
        self._is_needed.set()

    def run(self) -> None:
        try:
            while not self._is_dismissed and self._is_needed.wait() and self._answer_calls(_POLL_S):
                self._is_needed.clear()  # before the test, or a `resume` between the two would be lost
                if not self.is_paused:
                    self._is_needed.set()
                self._add_up()
        except Exception as error:  # nothing may run unguarded
            self.stop_for(f"a failure of its guard ({error!r})")
        finally:
            os.close(self._listener.descriptor)

    def _answer_calls(self, for_s: float) -> bool:
        """Return whether the group still has a process."""
        waiting, until_s = select.poll(), time.monotonic() + for_s
        waiting.register(self._listener.descriptor, select.POLLIN)
        while (left_s := until_s - time.monotonic()) > 0:
            for _, events in waiting.poll(1000 * left_s):
                if not events & select.POLLIN:
                    return False
                if (call := self._listener.receive()) is not None:
                    self._listener.answer(call, self._decide(call))
        return True

    def _decide(self, call: Call) -> int:
        """Return the error with which the call fails, or 0."""
        if (name := self._signalling.get(call.number)) is not None:
            target, *rest = (ctypes.c_int(each).value for each in call.arguments)
            return self._decide_on_signal(target, rest[1 if name == "tgkill" else 0])
        if call.number == number_of("rt_sigaction"):
            _make_restarting(call)
            return 0
        is_thread = call.number == number_of("clone") and bool(call.arguments[0] & CLONE_THREAD)
        return self._decide_on_start(is_thread)

    def _decide_on_signal(self, target: int, number: int) -> int:
        """SIGCONT is refused, since it could undo a pause."""
        is_own = target in (0, -self._group.id) or (target > 0 and self._group.holds(target))
        return 0 if is_own and number != signal.SIGCONT else errno.EPERM

    def _decide_on_start(self, is_thread: bool) -> int:
        if not is_thread:
            self._group.expect_member()
        if self._too_many(is_thread):
            self._processes, self._threads = len(self._group.members()), len(self._group.threads())
        if too_many := self._too_many(is_thread):
            self.stop_for(f"starting more than {too_many}")
            return errno.EAGAIN
        self._processes += not is_thread
        self._threads += 1
        return 0

    def _too_many(self, is_thread: bool) -> str | None:
        if not is_thread and self._processes >= self._confinement.processes:
            return f"{self._confinement.processes} processes"
        return f"{self._confinement.threads} threads" if self._threads >= self._confinement.threads else None

    def _add_up(self) -> None:
        if hold_more_than(self._group.members(), self._confinement.memory_mib << 20):
            self.stop_for(f"using more than {self._confinement.memory_mib} MiB of memory")
        elif self._is_scratch_full():
            self.stop_for(f"writing more than {SCRATCH_MIB} MiB, or {SCRATCH_FILES} files")

    def _is_scratch_full(self) -> bool:
        deleted = self._group.deleted_files()
        sizes = [file.st_size for file in deleted if not any(os.path.samestat(file, each) for each in self._shared)]
        folders = [str(self._scratch)]
        for folder in folders:  # which grows meanwhile
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        sizes.append(entry.stat(follow_symlinks=False).st_size)
                        folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
                        if len(sizes) > SCRATCH_FILES:
                            return True
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:  # it has made a folder that cannot be measured
                return True
        return sum(sizes) > SCRATCH_MIB << 20


def _make_restarting(call: Call) -> None:
    """Add SA_RESTART to the handler for SIGCHLD that the call installs. Its flags are the second word of the action.

    A fork that waits for the guard can be interrupted, which a real one cannot. Without this, a shell would fail to
    fork whenever one of its children ended at that moment.
    """
    if action := call.arguments[1]:
        place = action + _WORD_BYTES
        with suppress(OSError, OverflowError), Path(f"/proc/{call.thread}/mem").open("r+b", buffering=0) as memory:
            flags = int.from_bytes(os.pread(memory.fileno(), _WORD_BYTES, place), sys.byteorder)
            os.pwrite(memory.fileno(), (flags | _SA_RESTART).to_bytes(_WORD_BYTES, sys.byteorder), place)
