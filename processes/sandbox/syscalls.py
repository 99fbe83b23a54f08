"""The system calls that a confined process may make. Any that is not listed here fails."""

import errno
import os
from collections.abc import Iterator

from .seccomp import ALLOW, ASK, Argument, Rule, fail_with

# With no capabilities, these touch only the process itself, or files that Landlock lets it open.
_HARMLESS = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile copy_file_range
    close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64 creat umask
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
    sendto sendmsg recvfrom recvmsg shutdown getsockname getpeername getsockopt
    brk munmap mremap mprotect madvise msync mincore membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield getcpu
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max getpriority
    rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
    time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep pause alarm setitimer getitimer times
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups
    setuid setgid setresuid setresgid
    getrlimit setrlimit getrusage uname sysinfo getrandom execve execveat wait4 waitid exit exit_group
""".split()  # noqa: SIM905

# The guard decides on these: whether there is room for another process or thread, and whom a signal is for.
STARTING = ("clone", "fork", "vfork")
SIGNALLING = ("kill", "tkill", "tgkill")

# Landlock does not protect a file's mode, owner or times, nor in version 2 its length. The rest would let a process
# leave its cores, wake itself by a timer, or hold memory that no limit counts.
_REFUSED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat truncate
    ptrace process_vm_readv process_vm_writev sched_setaffinity timer_create memfd_create shmget
""".split()  # noqa: SIM905

CLONE_THREAD = 0x10000
_CLONE_FORBIDDEN = 0x7E020000 | 0x8000 | 0xFF  # new namespaces, another parent, and the signal to send at its exit
_SIGCHLD, _SIGNALS = 17, 64
_MAP_SHARED, _MAP_ANONYMOUS, _MAP_GROWSDOWN = 0x1, 0x20, 0x100
_AF_UNIX, _SOCK_STREAM, _SOCK_SEQPACKET = 1, 1, 5

# The commands that are allowed of the calls that do many things. None can have a signal sent.
_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030)  # duplicating, flags and locks
_IOCTL = (0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # asking about a terminal, and FIO...
_PRCTL = (15, 16, 0x53564D41)  # naming a thread or a mapping


def rules() -> Iterator[Rule]:
    yield from ((ALLOW, name, ()) for name in _HARMLESS)
    yield from ((fail_with(errno.EPERM), name, ()) for name in _REFUSED)
    # A process must stay in its group. Many programs try to leave one only to be tidy, so they are told that they have.
    yield from ((fail_with(0), name, ()) for name in ("setsid", "setpgid"))
    yield from ((ASK, name, ()) for name in (*STARTING[1:], *SIGNALLING))
    yield from ((ASK, "clone", (Argument(0, signal, _CLONE_FORBIDDEN),)) for signal in (0, _SIGCHLD))
    for signal in range(1, _SIGNALS + 1):  # guard.py says why it sees this one
        yield ASK if signal == _SIGCHLD else ALLOW, "rt_sigaction", (Argument(0, signal),)

    # There is no network. Only a connected pair is allowed, since a datagram could be sent to any socket's path.
    yield fail_with(errno.ENETDOWN), "socket", ()
    for kind in (_SOCK_STREAM, _SOCK_SEQPACKET):
        yield ALLOW, "socketpair", (Argument(0, _AF_UNIX), Argument(1, kind, 0xF))

    # Opening for reading with O_TRUNC would empty a file that may only be read.
    for name, flags in (("open", 1), ("openat", 2)):
        yield ALLOW, name, (Argument(flags, 0, os.O_TRUNC),)
        yield from ((ALLOW, name, (Argument(flags, mode, os.O_ACCMODE),)) for mode in (os.O_WRONLY, os.O_RDWR))

    # The kernel's limit on data counts neither shared anonymous memory nor a stack.
    yield from ((ALLOW, "mmap", (Argument(3, 0, flag | _MAP_GROWSDOWN),)) for flag in (_MAP_SHARED, _MAP_ANONYMOUS))

    yield ALLOW, "prlimit64", (Argument(0, 0),)  # of its own limits
    yield ALLOW, "setpriority", (Argument(0, os.PRIO_PROCESS), Argument(1, 0))
    for name, index, commands in (("fcntl", 1, _FCNTL), ("ioctl", 1, _IOCTL), ("prctl", 0, _PRCTL)):
        yield from ((ALLOW, name, (Argument(index, command),)) for command in commands)
