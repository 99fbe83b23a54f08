"""The processes of one sandbox. They are one process group, which none of them can leave."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

import psutil

_SETTLING_S = 1  # a process that was allowed to start is looked for during this long


class ProcessGroup:
    def __init__(self, leader: int) -> None:
        self.id = leader
        self._members = [leader]
        self._changes_until_s = 0.0

    def holds(self, pid: int) -> bool:
        """Say whether a process or a thread is in the group."""
        try:
            return os.getpgid(pid) == self.id
        except OSError:
            return False

    def expect_member(self) -> None:
        self._changes_until_s = time.monotonic() + _SETTLING_S

    def members(self) -> list[int]:
        """Looking through all of the machine's processes is slow, so that is done only when there may be new ones."""
        candidates = psutil.pids() if self._changes_until_s else self._members
        if time.monotonic() > self._changes_until_s:
            self._changes_until_s = 0.0
        self._members = [pid for pid in candidates if self.holds(pid)]
        return self._members

    def threads(self) -> list[int]:
        return [int(thread.name) for pid in self.members() for thread in _entries(f"/proc/{pid}/task")]

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.id, number)

    def deleted_files(self) -> list[os.stat_result]:
        """Return the files that it holds open although they have no name any more. They still fill the disk."""
        found = {}
        for link in (each for pid in self.members() for each in _entries(f"/proc/{pid}/fd")):
            with suppress(OSError):
                if stat.S_ISREG((file := link.stat()).st_mode) and not file.st_nlink:
                    found[file.st_dev, file.st_ino] = file
        return list(found.values())


def _entries(folder: str) -> list[Path]:
    try:
        return list(Path(folder).iterdir())
    except OSError:  # the process has just ended
        return []
