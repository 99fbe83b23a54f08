"""An engine's `info` lines, as a report with the names that the built-in search uses."""

import itertools
import re

from ...protocol.info import Info
from ..search.deepening import SHOWN_WIN

_WHOLE = re.compile(r"[-+]?[0-9]{1,15}")
_SCORE_FIELDS = ["score", "win_in", "bound"]


def read_info(line: str) -> Info:
    """The figures in one line, in whatever order they stand. Nonsense gives none."""
    words = list(itertools.takewhile(lambda word: word != "string", line.split()))
    found = {name: int(number) for name, number in itertools.pairwise(words) if _WHOLE.fullmatch(number)}
    if found.get("multipv", 1) > 1:
        return {}
    info: Info = {name: found[name] for name in ("depth", "nodes") if name in found}
    if "hashfull" in found:
        info["table_fill"] = found["hashfull"] / 1000
    if "mate" in found:
        moves = found["mate"]
        plies = 2 * moves - 1 if moves > 0 else 2 * moves
        info |= {"score": (SHOWN_WIN if moves > 0 else -SHOWN_WIN) - plies, "win_in": plies}
    elif "cp" in found:
        info |= {"score": found["cp"], "win_in": None}
    for bound in ("lower", "upper"):
        if "score" in info and f"{bound}bound" in words:
            info["bound"] = bound
    return info


class SearchInfo:
    """Gathers the lines of one search.

    Its score is the last exact one, with the depth at which that was found. A bound is kept only for want of any.
    """

    def __init__(self) -> None:
        self._progress: Info = {}
        self._score: Info = {}

    def add(self, line: str) -> None:
        figures = read_info(line)
        score = {name: figures.pop(name) for name in _SCORE_FIELDS if name in figures}
        self._progress |= figures
        has_exact_score = self._score and "bound" not in self._score
        if score and not ("bound" in score and has_exact_score):
            self._score = score | ({"depth": self._progress["depth"]} if "depth" in self._progress else {})

    def report(self) -> Info | None:
        return (self._progress | self._score) or None
