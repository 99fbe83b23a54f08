# ruff: noqa: RUF001  # the Greek letters are meant
"""A finished search as one SVG picture: a heading, the tree, a key, and the reason for each cutoff."""

import math

from ..tree import CHANCE, MAX, MIN
from . import svg
from .captions import Narration
from .figure import Figure
from .picture import Picture
from .svg import BEST, CUT, DASHES, DIM, FAINT, INK, PAPER, Box, text_width

_MARGIN, _GAP = 24, 8
_LEAST_WIDTH, _SLIDE_WIDTH, _COLUMN_WIDTH = 860, 1400, 620
_MOST_ZOOM = 3
_TEXT_SIZE, _LINE_HEIGHT = 16, 22
_BOARD_SIZE, _BOARD_LINE_HEIGHT, _MONOSPACE_EMS = 15, 18, 0.62
_KEY_SIZE, _KEY_HEIGHT = 14, 24
_INDENT = 36  # of a text beside its symbol


def as_slide(figure: Figure) -> str:
    picture = Picture(figure)
    narration = picture.narration
    width = max(picture.width + 2 * _MARGIN, _LEAST_WIDTH)
    # A wide picture is shrunk to fit a slide, so its words are made larger to begin with.
    zoom = min(max(1, width / _SLIDE_WIDTH), _MOST_ZOOM)
    room, left = width / zoom - 2 * _MARGIN, _MARGIN * zoom

    heading, heading_height = _heading(narration, room)
    key, key_height = _key(narration, room)
    reasons, reasons_height = _reasons(narration, room)
    drawing = "\n".join(markup for markup, steps in picture.shapes() if picture.steps[-1] in steps)
    top = (_MARGIN + heading_height + _GAP) * zoom
    bottom = top + picture.height + _GAP
    height = bottom + (key_height + reasons_height + _MARGIN) * zoom
    parts = [
        svg.element("rect", width=round(width), height=round(height), fill=PAPER),
        _moved(heading, left, _MARGIN * zoom, zoom),
        _moved(drawing, (width - picture.width) / 2, top),
        _moved(key, left, bottom, zoom),
        _moved(reasons, left, bottom + key_height * zoom, zoom),
    ]
    return svg.document("\n".join(parts), width, height, f"{narration.title}. {' '.join(narration.summary)}") + "\n"


def _moved(markup: str, x: float, y: float, zoom: float = 1) -> str:
    return svg.element("g", markup, transform=f"translate({x:.0f} {y:.0f}) scale({zoom:.3g})")


def _heading(narration: Narration, room: float) -> tuple[str, float]:
    """Return the markup and the height of the board, if it fits, with the title and the summary beside it."""
    board = narration.figure.root.board()
    board_width = _MONOSPACE_EMS * _BOARD_SIZE * max(map(len, board), default=0)
    if board_width > room / 2:
        board = []
    parts = [
        svg.text(line.replace(" ", "\xa0"), (0, 10 + _BOARD_LINE_HEIGHT * row), _BOARD_SIZE, font_family="monospace")
        for row, line in enumerate(board)
    ]
    x, y = board_width + 28 if board else 0, 0
    for line in _wrapped(narration.title, 24, room - x):  # bold letters are wider
        parts.append(svg.bold(line, (x, y + 12), 22))
        y += 30
    for sentence in narration.summary:
        for line in _wrapped(sentence, _TEXT_SIZE, room - x):
            parts.append(svg.text(line, (x, y + 12), _TEXT_SIZE))
            y += _LINE_HEIGHT
    return "\n".join(parts), max(y, _BOARD_LINE_HEIGHT * len(board))


def key_entries(narration: Narration) -> list[tuple[str, str]]:
    """Return a symbol, 30 wide and 20 high, and its meaning, for each kind of thing that is drawn."""
    algorithm, ends = narration.tree.algorithm, ((3, 10), (27, 10))
    entries = []
    for turn, side in narration.sides.items():
        (stroke, fill), box = svg.colours(turn), Box(15, 10, 17 if turn == CHANCE else 28, 17)
        entries.append((svg.side_shape(algorithm, turn, box, fill=fill, stroke=stroke, stroke_width=1.5), side))
    entries.append((svg.line(*ends, BEST, 9) + svg.line(*ends, INK, 1.8), "best line"))
    if narration.cutoffs:
        dashes = svg.line(*ends, FAINT, 1.5, stroke_dasharray=DASHES)
        entries.append((dashes + svg.line((15, 3), (15, 17), CUT, 3.5, stroke_linecap="round"), "pruned"))
    if algorithm.prunes and not narration.figure.root.is_leaf:
        alpha, beta = "MAX is sure of this much", "MIN can hold MAX to this"
        if narration.tree.bounds:  # below a chance node, neither side is sure of its bound
            alpha, beta = "only a higher value matters", "only a lower value matters"
        entries.append((svg.bold("α", (20, 10), _TEXT_SIZE, svg.colours(MAX)[0]), alpha))
        entries.append((svg.bold("β", (20, 10), _TEXT_SIZE, svg.colours(MIN)[0]), beta))
    return entries


def _key(narration: Narration, room: float) -> tuple[str, float]:
    parts, x, y = [], 0.0, 0
    for symbol, meaning in key_entries(narration):
        width = _INDENT + text_width(meaning, _KEY_SIZE)
        if x + width > room:
            x, y = 0, y + _KEY_HEIGHT + 2
        parts.append(_moved(symbol + svg.text(meaning, (_INDENT, 10), _KEY_SIZE, DIM), x, y))
        x += width + 12
    return "\n".join(parts), y + _KEY_HEIGHT


def _reasons(narration: Narration, room: float) -> tuple[str, float]:
    columns = max(1, min(int(room // _COLUMN_WIDTH), len(narration.cutoffs)))
    rows = math.ceil(len(narration.cutoffs) / columns)
    parts, y, height = [], 0, 0
    for index, reason in enumerate(narration.cutoffs):
        column, row = divmod(index, rows)
        x, y = column * room / columns, (y if row else 0) + 10
        parts.append(svg.badge(index + 1, (x + 14, y + _LINE_HEIGHT / 2)))
        for line in _wrapped(reason, _TEXT_SIZE, room / columns - 40):
            parts.append(svg.text(line, (x + _INDENT, y + _LINE_HEIGHT / 2), _TEXT_SIZE))
            y += _LINE_HEIGHT
        height = max(height, y)
    return "\n".join(parts), height


def _wrapped(sentence: str, size: float, room: float) -> list[str]:
    lines: list[str] = []
    for word in sentence.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
