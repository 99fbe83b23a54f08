"""Shares the work between a tree search and retrograde analysis, since it is not known which will finish first."""

from collections.abc import Callable

from ....games.user.scoring.position import UsersPosition
from .exact import Variation
from .listing import Listing
from .retrograde import Retrograde

# The listing's moves for each node of the tree search. They grow with the signs that play goes round in circles.
_FIRST_SHARE, _SHARE_IF_IT_MAY, _SHARE_IF_IT_DOES = 1 / 64, 1 / 8, 2

_LEAST_STEPS = 256  # at a time, beyond those that translated rules need to play the listing's line again
_STEPS_BETWEEN_REPORTS = 4096
_STEPS_TO_FIND_A_CIRCLE = 20_000


class SecondMethod:
    """Lists the positions from `root` while a tree search runs, and analyses them if they fit in `most_bytes`.

    One of its moves takes as long as `cost` nodes of that search.
    """

    def __init__(self, root: UsersPosition, most_bytes: int, cost: float) -> None:
        self.size = 0  # the positions found so far
        self.has_circle = self.is_complete = self._has_given_up = False
        self._root, self._most_bytes, self._cost = root, most_bytes, cost
        self._listing: Listing | None = None  # made when it is first needed, and dropped when it is of no more use
        self._searched, self._credit, self._share = 0, 0.0, _FIRST_SHARE

    def keep_up(self, searched: int) -> None:
        """Do the share of a tree search that has visited so many nodes. A new search may count from 0 again."""
        self._credit += max(searched - self._searched, 0) * self._share / self._cost
        self._searched = searched
        if self._credit >= _LEAST_STEPS + (self._listing.height if self._listing else 0):
            self._advance(int(self._credit))
            self._credit = 0

    def look_for_circle(self) -> bool:
        """Say whether a short look finds one, or lists every position."""
        self._advance(_STEPS_TO_FIND_A_CIRCLE)
        return self.has_circle or self.is_complete

    def best_play(self, on_size: Callable[[int], None]) -> Variation | None:
        """Finish the listing. If it `is_complete` and there is still no line, circles are what stands in the way."""
        while not (self.is_complete or self._has_given_up):
            self._advance(_STEPS_BETWEEN_REPORTS)
            on_size(self.size)
        if self._listing is None:
            return None
        graph, self._listing = self._listing.graph, None  # the analysis needs the memory of its other arrays
        return Retrograde(graph).best_play(self._root)

    def _advance(self, steps: int) -> None:
        if self._has_given_up:
            return
        listing = self._listing or Listing(self._root, self._most_bytes)
        listing.advance(steps)
        self.size, self.has_circle = listing.graph.nodes.size, listing.has_circle
        if listing.may_circle:
            self._share = _SHARE_IF_IT_DOES if listing.has_circle else _SHARE_IF_IT_MAY
        self.is_complete, self._has_given_up = listing.is_complete, listing.has_given_up
        self._listing = None if listing.has_given_up else listing
