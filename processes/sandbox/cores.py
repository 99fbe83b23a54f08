"""Chooses the cores on which a confined process runs, so that those which think at the same time get different ones."""

import os
import socket

from . import libc


class CoreLease:
    """A core is held by binding an abstract socket that is named after it.

    So the hosts of all bots on a machine agree without a coordinator, and the kernel frees the cores of one that dies.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._held: dict[int, socket.socket] = {}

    def take(self) -> set[int]:
        """Return `count` cores. Where too few are free, some are shared with others."""
        cores, here = sorted(os.sched_getaffinity(0)), libc.current_core()
        cores.sort(key=lambda core: core < here)  # the scheduler has just found this one free, and we are about to wait
        for core in cores:
            if len(self._held) < self._count and core not in self._held:
                self._try_to_hold(core)
        return set([*self._held, *(core for core in cores if core not in self._held)][: self._count])

    def release(self) -> None:
        while self._held:
            self._held.popitem()[1].close()

    def _try_to_hold(self, core: int) -> None:
        holder = socket.socket(socket.AF_UNIX)
        try:
            holder.bind(f"\0plyhall-core-{core}")
        except OSError:
            holder.close()
        else:
            self._held[core] = holder
