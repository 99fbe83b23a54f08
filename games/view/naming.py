"""Works out which places a name, a label or a move means."""

import re
from collections import Counter
from collections.abc import Container

from .model import View

_CELL = "[a-z][0-9]+"


class Naming:
    """Labels may repeat, as the pits 1 to 6 do on both sides in Kalah. Only one that does not can stand for a place."""

    def __init__(self, view: View) -> None:
        self._view = view
        counts = Counter(view.labels.values())
        self._labelled = {label: name for name, label in view.labels.items() if label and counts[label] == 1}
        words = sorted({*self._labelled, *view.points}, key=len, reverse=True)
        self._pattern = re.compile("|".join([*map(_whole, words), *([] if view.points else [_CELL])]))

    def place(self, word: str, names: Container[str]) -> str:
        """The place that a field of the view means: the one of that name, or else the one with that label."""
        return word if word in names else self._labelled.get(word, word)

    def touched_by(self, move: str, names: Container[str]) -> list[str]:
        """The places to click. A move is written for people, so in its text a label counts before a name."""
        if move in self._view.touches:
            places = [self.place(word, names) for word in self._view.touches[move]]
        else:
            places = [self._labelled.get(word, word) for word in self._words_in(move)]
        return [name for name in places if name in names]

    def _words_in(self, move: str) -> list[str]:
        if move in self._view.edges:
            return [move]
        words = self._pattern.findall(move)
        # The points "a" and "s" are in "as" and in "axs", but not in "pass".
        if any(map(str.isalpha, words)) and any(map(str.isalpha, self._pattern.sub("", move).replace("x", ""))):
            return []
        return words


def _whole(word: str) -> str:
    """A pattern for the word that finds no "1" in "12"."""
    return "(?<![0-9])" * word[0].isdigit() + re.escape(word) + "(?![0-9])" * word[-1].isdigit()
