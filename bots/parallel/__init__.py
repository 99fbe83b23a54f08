"""Runs the further threads of a search, each as a process, since a compiled search holds Python's global lock."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .team import ForkedTeam


def team_of(threads: int, mebibytes: int) -> "ForkedTeam | None":
    """Return None for one thread. Raises `OSError` or `MemoryError` if there is no memory for the table."""
    if threads == 1:
        return None
    from .team import ForkedTeam  # slow to import

    return ForkedTeam(threads, mebibytes)
