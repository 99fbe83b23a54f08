"""How people write the lines of dots and boxes, and how the board is shown to them."""

import re
from collections.abc import Set

from ..errors import IllegalMove, quoted
from ..fast.builtin_state import Board
from ..state import Span
from .grid import dot_name

_DOT = "([a-z])([0-9]{1,2})(?![0-9])"
_LINE = re.compile(f"{_DOT} ?[-–]? ?{_DOT}", re.IGNORECASE | re.ASCII)
_WORD = re.compile(f"{_LINE.pattern}|[^ ]+", _LINE.flags)


def split_lines(words: list[str]) -> list[str]:
    """Regroup words into moves: one move may span several words, and one word hold several moves."""
    return [found[0] for found in _WORD.finditer(" ".join(words))]


def read_line(text: str, rows: int, columns: int) -> str:
    """The line that `text` names, drawn or not, as the wire spells it. Raises `IllegalMove`."""
    found = _LINE.fullmatch(" ".join(text.split()))
    if found is None:
        raise IllegalMove(f"{quoted(text)} is not a line; name the dots at its ends, as in a1-b1")
    dots = sorted((ord(found[group].lower()) - ord("a"), int(found[group + 1]) - 1) for group in (1, 3))
    if not all(column <= columns and 0 <= row <= rows for column, row in dots):
        raise IllegalMove(f"{quoted(text)} is off the board; the dots run from a1 to {dot_name(columns, rows)}")
    column, row = dots[0]
    if dots[1] not in ((column + 1, row), (column, row + 1)):
        raise IllegalMove(f"{quoted(text)} does not join two dots that are next to each other in a row or a column")
    return _line_name(dots[0], dots[1])


def _line_name(first: tuple[int, int], second: tuple[int, int]) -> str:
    return f"{dot_name(*first)}-{dot_name(*second)}"


def draw_board(board: Board, lines: Set[str]) -> list[Span]:
    """A box shows the number of the player who took it."""
    rows, columns = len(board), len(board[0])
    width = len(str(rows + 1))
    spans: list[Span] = []
    for row in range(rows, -1, -1):
        links = ["---" if _line_name((x, row), (x + 1, row)) in lines else "   " for x in range(columns)]
        spans.append((f"{row + 1:>{width}} +{'+'.join(links)}+\n{' ' * width}", None))
        if row == 0:
            break
        walls = [" | " if _line_name((x, row - 1), (x, row)) in lines else "   " for x in range(columns + 1)]
        for wall, owner in zip(walls, board[rows - row], strict=False):
            spans += [(wall, None), (" " if owner is None else str(owner + 1), owner)]
        spans.append((walls[columns] + "\n", None))
    spans.append((" " + "   ".join(dot_name(x, 0)[0] for x in range(columns + 1)), None))
    return spans
