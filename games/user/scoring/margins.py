"""A user's utilities, of any size and precision, as the margins that alpha-beta compares.

There are far fewer margins than numbers, so two sizes of win may get the same one. The scale notices when they do. If a
search's result then has that margin, it goes on with a `finer` scale, on which those two differ.
"""

from __future__ import annotations

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from .score_scale import to_margin


class MarginScale:
    """Margins are in the order of the leads that they stand for, and only a draw's is 0.

    It must live as long as the table's entries that were found with it, since it knows what their margins hide.
    """

    def __init__(self) -> None:
        self.salt = 0  # keeps apart the entries of different scales
        # Another process that reads those entries must meet each of these sizes too.
        self.on_new_size: Callable[[float], None] = lambda _: None
        self._met: dict[int, tuple[float, ...]] = {}  # for each margin, the first two sizes of win that got it
        self._finer: dict[int, MarginScale] = {}

    def margin_of(self, lead: float) -> int:
        if lead == 0:
            return 0
        size = abs(lead)
        margin = self._place(size)
        met = self._met.get(margin, ())
        if len(met) < 2 and size not in met:
            self._met[margin] = (*met, size)
            self.on_new_size(size)
        return margin if lead > 0 else -margin

    def lead_of(self, margin: int) -> float:
        """The number behind a margin that the search has met, and that needs no `finer` scale."""
        size = self._met[abs(margin)][0] if margin else 0
        return size if margin >= 0 else -size

    def stands_only_for(self, margin: int, size: float) -> bool:
        """Whether every win or loss met with this margin was of this size."""
        return self._place(size) == abs(margin) and self._met.get(abs(margin), (size,)) == (size,)

    def finer(self, margin: int) -> MarginScale | None:
        """A scale that tells apart the sizes met with this margin. None if there was only one."""
        margin = abs(margin)
        if len(self._met.get(margin, ())) < 2:
            return None
        if margin not in self._finer:
            self._finer[margin] = _FinerScale(self, margin, sorted(self._met[margin]))
        return self._finer[margin]

    def _place(self, size: float) -> int:
        return to_margin(size)


class _FinerScale(MarginScale):
    """Spreads one margin of a coarser scale over five: below, at, between, at and above its two `marks`.

    The result is known to lie within that margin, so all that is less gets 1, and all that is more gets 7.
    """

    def __init__(self, coarser: MarginScale, margin: int, marks: list[float]) -> None:
        super().__init__()
        self.salt = zlib.crc32(repr((coarser.salt, margin, marks)).encode())
        self._coarser, self._margin, self._marks = coarser, margin, marks

    def _place(self, size: float) -> int:
        coarse = self._coarser._place(size)
        if coarse != self._margin:
            return 1 if coarse < self._margin else 7
        return 2 + bisect_left(self._marks, size) + bisect_right(self._marks, size)
