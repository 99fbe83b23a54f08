# ruff: noqa: RUF001  # the Greek letters are meant
"""Draws the tree as pieces of SVG, each with the steps during which it shows. A slide is the last step alone."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..tree import MAX, Algorithm
from . import svg
from .captions import Story, remark
from .figure import Spot
from .layout import Reach, place, text_width
from .svg import BEST, CUT, DIM, FAINT, INK, NODE_HEIGHT, PAPER, SLANT, TABLE

_VALUE_SIZE, _NAME_SIZE, _NOTE_SIZE, _REMARK_SIZE = 20, 17, 15, 13
_MOVE_HEIGHT = 22
_MARGIN = 14
_APART = 10  # between a node and what is written beside it
_DASHES = "5 4"
_LONGEST_HISTORY = 4

# From the back to the front.
_GLOW, _EDGES, _NODES, _MARKS = range(4)


@dataclass(frozen=True)
class Piece:
    layer: int
    markup: str
    first: int
    until: int | None  # the first step without it; None if it stays


class Scene:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._tree = story.tree
        self._pieces: list[Piece] = []
        root = story.figure.root
        spots = list(root.family())
        self._label_height = _MOVE_HEIGHT if self._tree.title else 0
        self._widths = {spot: self._node_width(spot) for spot in spots}
        centres, width = place(root, self._reach)

        rows = [[root]]
        while below := [child for spot in rows[-1] for child in spot.children]:
            rows.append(below)
        turns = [{spot.node.turn for spot in row if not spot.is_leaf} for row in rows]
        # With extra turns a row has no one side, and then shapes and colours alone tell.
        headings = [story.sides[min(each)] for each in turns if each] if max(map(len, turns)) == 1 else []
        left = _MARGIN + max((text_width(each, _NOTE_SIZE) + 22 for each in headings), default=0)

        self._at: dict[Spot, tuple[float, float]] = {}
        y = _MARGIN + NODE_HEIGHT / 2
        for level, row in enumerate(rows):
            if level:
                run = max(abs(centres[spot] - centres[spot.parent or spot]) for spot in row)
                y += NODE_HEIGHT + self._label_height + min(max(62, run / 5), 170)
            self._at |= {spot: (left + centres[spot], y) for spot in row}
            if level < len(headings):
                colour = svg.colours(min(turns[level]))[0]
                self._add(_NODES, svg.text("", _MARGIN, y, _NOTE_SIZE, colour, headings[level]))
        self.width = left + width + _MARGIN
        self.height = y + NODE_HEIGHT / 2 + 18 * any(spot.is_folded for spot in rows[-1]) + _MARGIN

        for spot in spots:
            self._draw_node(spot)
            self._draw_notes(spot)
            if spot.parent:
                self._draw_edge(spot, spot.parent)

    def pieces(self) -> list[Piece]:
        return sorted(self._pieces, key=lambda piece: piece.layer)

    def ring(self, spot: Spot, colour: str) -> str:
        """Points out a node."""
        x, y = self._at[spot]
        return svg.box(x, y, self._widths[spot] + 10, NODE_HEIGHT + 10, 9, fill="none", stroke=colour, stroke_width=3)

    def _add(self, layer: int, markup: str, first: int | None = 0, until: int | None = None) -> None:
        """With no `first`, it never shows."""
        if markup and first is not None and first != until:
            self._pieces.append(Piece(layer, markup, first, until))

    def _node_width(self, spot: Spot) -> float:
        if spot.is_leaf:
            return max(NODE_HEIGHT, text_width(self._tree.show(spot.node.worth()), _VALUE_SIZE) + 14)
        widest = max((text_width(value, _VALUE_SIZE) for _, value in self._story.records[spot].values), default=0)
        return max(widest, 26) + 2 * SLANT + 6

    def _reach(self, spot: Spot) -> Reach:
        half, record = self._widths[spot] / 2, self._story.records[spot]
        centred = max(text_width(spot.move, _NOTE_SIZE), text_width(remark(spot), _REMARK_SIZE)) / 2
        name = text_width(spot.name, _NAME_SIZE) + _APART if spot.name else 0
        notes = [
            text_width("α: " + "".join(_history(entries, count + 1)), _NOTE_SIZE) + _APART
            for entries in (record.alphas, record.betas)
            for count in range(len(entries))
        ]
        return max(half + name, centred), max(half + max(notes, default=0), centred)

    def _shape(self, spot: Spot, **look: str | float) -> str:
        (x, y), width = self._at[spot], self._widths[spot]
        if spot.is_leaf:
            return svg.box(x, y, width, NODE_HEIGHT, 4, **look)
        return side_shape(self._tree.algorithm, spot.node.turn, x, y, width, NODE_HEIGHT, **look)

    def _draw_node(self, spot: Spot) -> None:
        record, (x, y) = self._story.records[spot], self._at[spot]
        reached = record.pruned if record.entered is None else record.entered
        stroke, fill = (INK, "#f3f4f6") if spot.is_leaf else svg.colours(spot.node.turn)
        unseen = ""
        if spot.is_leaf:
            unseen = svg.text(self._tree.show(spot.node.worth()), x, y, _VALUE_SIZE, "#7d8490", text_anchor="middle")
        self._add(_NODES, self._shape(spot, fill=PAPER, stroke=FAINT, stroke_width=1.5) + unseen, 0, reached)
        pruned = self._shape(spot, fill=PAPER, stroke=FAINT, stroke_width=1.5, stroke_dasharray=_DASHES)
        self._add(_NODES, pruned + unseen, record.pruned)
        self._add(_NODES, self._shape(spot, fill=fill, stroke=stroke, stroke_width=2), record.entered)
        if spot.on_best_line:
            glow = self._shape(spot, fill=BEST, stroke=BEST, stroke_width=11)
            self._add(_GLOW, glow, len(self._story.steps) - 1)
        for (first, value), until in zip(record.values, _ends(record.values), strict=False):
            if self._tree.algorithm is Algorithm.MAXN:
                written = svg.vector(value[1:-1].split(", "), x, y, _VALUE_SIZE)
            else:
                written = svg.text("", x, y, _VALUE_SIZE, INK, value, text_anchor="middle")
            self._add(_MARKS, written, first, until)

    def _draw_notes(self, spot: Spot) -> None:
        record, (x, y), half = self._story.records[spot], self._at[spot], self._widths[spot] / 2
        self._add(_MARKS, svg.text("", x - half - _APART, y, _NAME_SIZE, DIM, spot.name, text_anchor="end"))
        above = y - NODE_HEIGHT / 2 - _MOVE_HEIGHT / 2 - 3
        self._add(_MARKS, svg.text(spot.move, x, above, _NOTE_SIZE, INK, text_anchor="middle"))
        colour = TABLE if spot.visit and spot.visit.recalled else DIM
        below = svg.text(remark(spot), x, y + NODE_HEIGHT / 2 + 14, _REMARK_SIZE, colour, text_anchor="middle")
        self._add(_MARKS, below, record.pruned if record.entered is None else record.entered)
        for side, (letter, entries) in enumerate((("α", record.alphas), ("β", record.betas))):
            for count, ((first, _), until) in enumerate(zip(entries, _ends(entries), strict=False), 1):
                past, now = _history(entries, count)
                colour = svg.colours(side)[0]
                note = svg.text(f"{letter}: {past}", x + half + _APART, y - 10 + 20 * side, _NOTE_SIZE, colour, now)
                self._add(_MARKS, note, first, until)

    def _draw_edge(self, spot: Spot, parent: Spot) -> None:
        record = self._story.records[spot]
        start = self._at[parent][0], self._at[parent][1] + NODE_HEIGHT / 2
        end = self._at[spot][0], self._at[spot][1] - NODE_HEIGHT / 2 - self._label_height - 2 * bool(spot.move)
        reached = record.pruned if record.entered is None else record.entered
        self._add(_EDGES, svg.line(start, end, FAINT, 1.5), 0, reached)
        self._add(_EDGES, svg.line(start, end, INK, 1.8), record.entered)
        self._add(_EDGES, svg.line(start, end, FAINT, 1.5, stroke_dasharray=_DASHES), record.pruned)
        if spot.on_best_line:
            self._add(_GLOW, svg.line(start, end, BEST, 10, stroke_linecap="round"), len(self._story.steps) - 1)
        if spot.visit is None and parent.visit is not None:
            x, y = (start[axis] + 0.68 * (end[axis] - start[axis]) for axis in (0, 1))
            if spot is parent.children[len(parent.visit.below)]:
                self._add(_MARKS, svg.badge(record.cutoff, x, y), record.pruned)
            else:
                length = math.dist(start, end)
                across, down = 8 * (start[1] - end[1]) / length, 8 * (end[0] - start[0]) / length
                bar = svg.line((x - across, y - down), (x + across, y + down), CUT, 3.5, stroke_linecap="round")
                self._add(_EDGES, bar, record.pruned)


def side_shape(
    algorithm: Algorithm, turn: int, x: float, y: float, width: float, height: float, **look: str | float
) -> str:
    if algorithm is Algorithm.MAXN:
        return svg.box(x, y, width, height, height / 2, **look)
    return svg.trapezium(x, y, width, height, turn == MAX, **look)


def _ends(entries: list[tuple[int, str]]) -> list[int | None]:
    return [*(first for first, _ in entries[1:]), None]


def _history(entries: list[tuple[int, str]], count: int) -> tuple[str, str]:
    """The first `count` values of alpha or beta: those that it had, and the one that it has."""
    *past, now = (text for _, text in entries[:count])
    if count > _LONGEST_HISTORY:
        past[1:-1] = ["…"]
    return "".join(f"{text}\u2009→\u2009" for text in past), now
