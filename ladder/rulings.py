"""How a ladder may end a match early."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True)
class Rulings:
    win_score: float | None = None  # a win, once both bots have long reported so large a lead
    most_plies: int | None = None  # a draw at this length
    draw_score: float | None = None  # a draw, once both have reported no larger a lead for `draw_plies`
    draw_plies: int = 12
    draw_after: int = 0  # the plies that a match must have before its reports count towards a draw

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """Pick them out of a request or a stored row, which may lack some, and may have other things."""
        return cls(**{each.name: values[each.name] for each in fields(cls) if values.get(each.name) is not None})

    @property
    def heed_scores(self) -> bool:
        return self.win_score is not None or self.draw_score is not None
