"""Keeps players from choosing terms that would win them a rating for nothing."""

from collections.abc import Iterable

from ...protocol.names import HOUSE_PREFIX, name_key
from ...protocol.timecontrol import MoveTime, TimeControl

_LEAST_HOUSE_MOVE_MS = 100
_USUAL_MOVES = 50  # among which a Fischer clock is taken to be shared


def hurries_the_house(time: TimeControl | None, players: Iterable[str | None]) -> bool:
    """House bots accept any clock, so one that they cannot keep would be a rated win for the asking."""
    if time is None or not any(name and name_key(name).startswith(HOUSE_PREFIX) for name in players):
        return False
    if isinstance(time, MoveTime):
        return time.move_ms < _LEAST_HOUSE_MOVE_MS
    return time.base_ms // min(time.moves or _USUAL_MOVES, _USUAL_MOVES) + time.increment_ms < _LEAST_HOUSE_MOVE_MS
