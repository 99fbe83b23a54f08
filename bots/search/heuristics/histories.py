"""What a search learns about a game at large, as against single positions, which are the table's business."""

from __future__ import annotations

from ....games.fast.position import Position
from ..table import Table
from .continuation import Replies
from .corrections import Corrections
from .ordering import Ordering


class Lessons:
    def __init__(self, killers: bool, replies: bool) -> None:
        self.ordering = Ordering(killers)
        self.replies = Replies(replies)
        self.corrections = Corrections()


def lessons_for(position: Position, selective: bool, table: Table, salt: int) -> Lessons:
    """A search that prunes by its lessons goes on from those of the last one, until the table is cleared."""
    kind = position.has_killers, selective and position.has_replies
    if not (selective and position.futility):
        return Lessons(*kind)
    if table.lessons is None or table.lessons[0] != (salt, kind):
        table.lessons = (salt, kind), Lessons(*kind)
    lessons: Lessons = table.lessons[1]
    return lessons
