"""Counts the cores that this process may keep busy."""

import os
import sys
from contextlib import suppress
from pathlib import Path

_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container's: microseconds of processor time, and in how many


def usable_cores() -> int:
    """A batch scheduler gives a job some of the cores, and a container may have only a share of their time."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # there is no such file, or it says "max"
        allowed_us, period_us = map(int, _QUOTA.read_text().split())
        cores = min(cores, allowed_us // period_us)
    return max(1, cores)
