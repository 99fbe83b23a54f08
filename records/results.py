"""How a match ended: by its rules, or as a file says."""

import re

from ..games import Game, State
from ..games.contract import is_over, utilities_of
from .match import Result, scores_for

_DRAW = re.compile(r"1/2-1/2|½-½|0\.5-0\.5|1/2|=")
_COUNTS = re.compile(r"([0-9]{1,2})[-:]([0-9]{1,2})")
_SHARES = {"1": 1, "0.5": 0.5, "0": 0}


def by_rules(state: State, rivals: bool = True) -> Result:
    """Give the result of a game that is over. Where the players are no `rivals`, nobody is said to win."""
    utilities = utilities_of(state)
    scores = scores_for(utilities)
    verdict = _verdict(state, scores)
    if not rivals and all(scores):
        verdict = f"Finished{' together' if state.players > 1 else ''} with a utility of {utilities[0]:g}"
    ending = state.ending()
    return Result("rules", storable(f"{verdict}: {ending}" if ending else verdict), scores, utilities)


def storable(text: str) -> str:
    """Replace what a database refuses, and a game's own words may hold: half a surrogate pair, or a NUL."""
    return text.replace("\0", " ").encode(errors="replace").decode()


def _verdict(state: State, scores: tuple[float, ...]) -> str:
    leaders = [state.seat_name(seat) for seat, score in enumerate(scores) if score]
    if len(leaders) == 1:
        return f"{leaders[0]} wins"
    return "Draw" if len(leaders) in (0, state.players) else f"{' and '.join(leaders)} share the win"


def read_scores(text: str, seats: int) -> tuple[float, ...] | None:
    """Read `1-0`, `1/2-1/2`, counts such as `34-30`, or a score for each seat such as `0 1 0`. Seat 0 comes first."""
    shares = text.split()
    if len(shares) == seats and all(share in _SHARES for share in shares):
        return tuple(_SHARES[share] for share in shares)
    text = "".join(shares).replace("–", "-")
    if seats != 2:
        return None
    if _DRAW.fullmatch(text):
        return (0.5, 0.5)
    counts = _COUNTS.fullmatch(text)
    points = [int(count) for count in counts.groups()] if counts else []
    return scores_for(points) if any(points) else None  # 0-0 is a double forfeit


def as_imported(game: Game, end: State, stated: tuple[float, ...] | None, how: str = "") -> Result:
    """The rules decide where no move is left. A draw in chess counts only if the file agrees: it must be claimed."""
    if is_over(end):
        result = by_rules(end, game.has_rivals)
        if not end.drawn() or stated == result.scores or (stated is None and game.name != "chess"):
            return result
    if stated is None:
        return Result("unknown", how or "The file gives no result")
    return Result("unknown", how or f"{_verdict(end, stated)}, as the file says", stated)
