# ruff: noqa: RUF001  # the Greek letters are meant
"""A finished search as one SVG picture: a heading, the tree, a key, and the reason for each cutoff."""

from __future__ import annotations

import math

from . import svg
from .captions import Story
from .figure import Figure
from .layout import text_width
from .picture import Scene, side_shape
from .svg import BEST, CUT, DIM, FAINT, INK, PAPER

_MARGIN = 24
_LEAST_WIDTH = 860
_COLUMN_WIDTH = 620
_TEXT_SIZE, _LINE_HEIGHT = 16, 22
_KEY_SIZE = 14
_BOARD_SIZE = 15


def slide(figure: Figure) -> str:
    story = Story(figure, minus="−")
    scene = Scene(story)
    width = max(scene.width + 2 * _MARGIN, _LEAST_WIDTH)
    # A wide picture is shrunk to fit a slide, so its words are made larger to begin with.
    zoom = min(max(1, width / 1400), 3)
    room = width / zoom - 2 * _MARGIN

    heading, heading_height = _heading(story, room)
    key, key_height = _key(story, room)
    reasons, reasons_height = _reasons(story, room)
    drawing = "\n".join(piece.markup for piece in scene.pieces() if piece.until is None)
    below = (_MARGIN + heading_height + 8) * zoom + scene.height + 8
    height = below + (key_height + reasons_height + _MARGIN) * zoom
    parts = [
        svg.element("rect", width=round(width), height=round(height), fill=PAPER),
        _moved(heading, _MARGIN * zoom, _MARGIN * zoom, zoom),
        _moved(drawing, (width - scene.width) / 2, (_MARGIN + heading_height + 8) * zoom),
        _moved(key, _MARGIN * zoom, below, zoom),
        _moved(reasons, _MARGIN * zoom, below + key_height * zoom, zoom),
    ]
    return svg.document("\n".join(parts), width, height, f"{story.title}. {' '.join(story.summary)}") + "\n"


def _moved(markup: str, x: float, y: float, zoom: float = 1) -> str:
    return svg.element("g", markup, transform=f"translate({x:.0f} {y:.0f}) scale({zoom:.3g})")


def _heading(story: Story, room: float) -> tuple[str, float]:
    board = story.figure.root.board()
    board_width = 0.62 * _BOARD_SIZE * max(map(len, board), default=0)
    if board_width > room / 2:
        board, board_width = [], 0
    parts = [
        svg.text(line.replace(" ", "\xa0"), 0, 10 + 18 * row, _BOARD_SIZE, font_family="monospace")
        for row, line in enumerate(board)
    ]
    x, y = board_width + 28 * bool(board), 0
    for line in _wrapped(story.title, 24, room - x):
        parts.append(svg.text("", x, y + 12, 22, INK, line))
        y += 30
    for sentence in story.summary:
        for line in _wrapped(sentence, _TEXT_SIZE, room - x):
            parts.append(svg.text(line, x, y + 12, _TEXT_SIZE))
            y += _LINE_HEIGHT
    return "\n".join(parts), max(y, 18 * len(board))


def key_entries(story: Story) -> list[tuple[str, str]]:
    """A small picture, 30 wide and 20 high, and its meaning, for each kind of thing that is drawn."""
    algorithm = story.figure.tree.algorithm
    entries = []
    for turn, side in enumerate(story.sides):
        stroke, fill = svg.colours(turn)
        entries.append((side_shape(algorithm, turn, 15, 10, 28, 17, fill=fill, stroke=stroke, stroke_width=1.5), side))
    ends = (3, 10), (27, 10)
    entries.append((svg.line(*ends, BEST, 9) + svg.line(*ends, INK, 1.8), "best line"))
    if story.cutoffs:
        dashes = svg.line(*ends, FAINT, 1.5, stroke_dasharray="5 4")
        entries.append((dashes + svg.line((15, 3), (15, 17), CUT, 3.5, stroke_linecap="round"), "pruned"))
    if story.records[story.figure.root].alphas:
        for turn, (letter, meaning) in enumerate(
            (("α", "MAX is sure of this much"), ("β", "MIN can hold MAX to this"))
        ):
            entries.append((svg.text("", 20, 10, 16, svg.colours(turn)[0], letter), meaning))
    return entries


def _key(story: Story, room: float) -> tuple[str, float]:
    parts, x, y = [], 0.0, 0
    for picture, meaning in key_entries(story):
        width = 36 + text_width(meaning, _KEY_SIZE)
        if x + width > room:
            x, y = 0, y + 26
        parts.append(_moved(picture + svg.text(meaning, 36, 10, _KEY_SIZE, DIM), x, y))
        x += width + 12
    return "\n".join(parts), y + 24


def _reasons(story: Story, room: float) -> tuple[str, float]:
    columns = max(1, min(int(room // _COLUMN_WIDTH), len(story.cutoffs)))
    rows = math.ceil(len(story.cutoffs) / columns)
    parts, y, height = [], 0, 0
    for place, reason in enumerate(story.cutoffs):
        column, row = divmod(place, rows)
        x, y = column * room / columns, (y if row else 0) + 10
        parts.append(svg.badge(place + 1, x + 14, y + 11))
        for line in _wrapped(reason, _TEXT_SIZE, room / columns - 40):
            parts.append(svg.text(line, x + 36, y + 11, _TEXT_SIZE))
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
