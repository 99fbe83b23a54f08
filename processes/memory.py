"""Measures the memory of a family of processes."""

from collections.abc import Sequence
from contextlib import suppress

import psutil


def hold_more_than(pids: Sequence[int], most_bytes: int) -> bool:
    """The quick sum counts the memory that forked processes share for each. The slow one counts it once."""
    return _resident_bytes(pids) > most_bytes and _own_bytes(pids) > most_bytes


def _resident_bytes(pids: Sequence[int]) -> int:
    memory = 0
    for pid in pids:
        with suppress(psutil.Error):
            memory += psutil.Process(pid).memory_info().rss
    return memory


def _own_bytes(pids: Sequence[int]) -> int:
    """Only Linux tells a process's share of the pages that it has in common with others."""
    memory = 0
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            try:
                memory += process.memory_full_info().pss
            except (psutil.AccessDenied, AttributeError):
                memory += process.memory_info().rss
    return memory
