# ruff: noqa: RUF001  # the Greek letters are meant
"""Draws the tree as shapes of SVG, each with the steps during which it shows. A slide is the last step alone."""

import math
from itertools import pairwise

from ..tree import CHANCE, MAX, MIN, Algorithm
from . import svg
from .captions import Narration, Timeline, folded_remark
from .figure import DrawnNode, Figure
from .svg import BEST, CUT, DASHES, DIM, FAINT, INK, NODE_HEIGHT, PAPER, SLANT, TABLE, Box, text_width

_VALUE_SIZE, _NAME_SIZE, _NOTE_SIZE, _REMARK_SIZE = 20, 17, 15, 13
_MOVE_HEIGHT, _REMARK_HEIGHT = 22, 18
_LEAST_DROP, _MOST_DROP = 62, 170  # between two rows, which stand further apart where edges run far sideways
_BETWEEN_LEAVES, _BETWEEN_SUBTREES = 8, 20
_NEARLY_UPRIGHT = 12
_MARGIN = 14
_APART = 10  # between a node and what is written beside it
_LABEL_OFFSET = 14  # from a node to the middle of the move above it, and of the remark below it
_CUT_ALONG = 0.68  # how far down its edge a pruned node is marked
_ODDS_ALONG, _CUT_ABOVE_ODDS = 0.8, 0.42  # the same for an outcome's probability, and for its mark
_AVERAGE_SIZE = 17
_LEAST_CIRCLE, _MOST_CIRCLE = 64, 88  # the least is as high as the notes beside it
_NOTE_HEIGHT = 20
_NOTE_SIDES = {"α": MAX, "β": MIN}  # whose colour a note has; the others have that of chance
_LONGEST_HISTORY = 4  # values of alpha or beta, past which the middle ones are left out
_LEAF_FILL, _UNSEEN_INK = "#f3f4f6", "#7d8490"
_GLOW, _EDGES, _NODES, _MARKS = range(4)  # the layers, from the back to the front

_Span = tuple[float, float]  # the left and the right end of something, measured from a node's centre


class Picture:
    def __init__(self, figure: Figure) -> None:
        self.narration = Narration(figure, minus="−")
        self.steps = range(len(self.narration.captions))
        self._tree = self.narration.tree
        self._layers: list[list[tuple[str, range]]] = [[], [], [], []]
        self._boxes: dict[DrawnNode, Box] = {}
        self._move_height = _MOVE_HEIGHT if self._tree.game_title else 0
        self.width, self.height = self._lay_out(figure.root)
        for drawn in figure.root.subtree():
            self._draw_node(drawn)
            self._draw_notes(drawn)
            if drawn.parent:
                self._draw_edge(drawn, drawn.parent)

    def shapes(self) -> list[tuple[str, range]]:
        """Return each shape's markup and the steps in which it shows, from the back to the front."""
        return [(markup, steps) for layer in self._layers for markup, steps in layer if markup and steps]

    def ring(self, drawn: DrawnNode, colour: str) -> str:
        x, y, width, height = self._boxes[drawn]
        return svg.rectangle(Box(x, y, width + 10, height + 10), 9, fill="none", stroke=colour, stroke_width=3)

    def _add(self, layer: int, markup: str, first: int = 0, until: int | None = None) -> None:
        self._layers[layer].append((markup, self.steps[first:until]))

    def _lay_out(self, root: DrawnNode) -> tuple[float, float]:
        """Give each node its box and each row its heading, and return the picture's width and height."""
        offsets: dict[DrawnNode, float] = {}
        lefts, rights = zip(*self._pack(root, offsets), strict=True)
        centres: dict[DrawnNode, float] = {}
        for drawn in root.subtree():
            centres[drawn] = centres[drawn.parent] + offsets[drawn] if drawn.parent else -min(lefts)
        rows = [[root]]
        while below := [child for parent in rows[-1] for child in parent.children]:
            rows.append(below)
        turns = [{each.node.turn for each in row if not each.is_leaf} for row in rows]
        # With extra turns a row has no one side, and then shapes and colours alone tell.
        headings = [self.narration.sides[min(each)] for each in turns if each] if max(map(len, turns)) == 1 else []
        left = _MARGIN + max((text_width(each, _NOTE_SIZE) + 22 for each in headings), default=0)
        heights = [max(map(self._node_height, row)) for row in rows]
        y = _MARGIN + heights[0] / 2
        for level, row in enumerate(rows):
            if runs := [abs(centres[each] - centres[each.parent]) for each in row if each.parent]:
                drop = min(max(_LEAST_DROP, max(runs) / 5), _MOST_DROP)
                y += (heights[level - 1] + heights[level]) / 2 + self._move_height + drop
            for each in row:
                self._boxes[each] = Box(left + centres[each], y, self._node_width(each), self._node_height(each))
            if level < len(headings):
                colour, _ = svg.colours(min(turns[level]))
                self._add(_NODES, svg.bold(headings[level], (_MARGIN, y), _NOTE_SIZE, colour))
        remarks = _REMARK_HEIGHT if any(each.is_folded for each in rows[-1]) else 0
        return left + (max(rights) - min(lefts)) + _MARGIN, y + heights[-1] / 2 + remarks + _MARGIN

    def _pack(self, parent: DrawnNode, offsets: dict[DrawnNode, float]) -> list[_Span]:
        """Pack the subtrees close, centred under `parent`. Set each child's offset, and return each row's span."""
        rows: list[_Span] = []
        for child in parent.children:
            spans = self._pack(child, offsets)
            gap = _BETWEEN_LEAVES if child.is_leaf else _BETWEEN_SUBTREES
            needs = [taken[1] + gap - own[0] for taken, own in zip(rows, spans, strict=False)]
            shift = offsets[child] = max(needs, default=0.0)
            for level, (left, right) in enumerate(spans):
                if level < len(rows):
                    rows[level] = rows[level][0], right + shift
                else:
                    rows.append((left + shift, right + shift))
        middle = offsets[parent.children[-1]] / 2 if parent.children else 0
        near = [offsets[each] for each in parent.children if abs(offsets[each] - middle) < _NEARLY_UPRIGHT]
        middle = near[0] if near else middle  # an edge that is nearly upright looks like a slip
        for child in parent.children:
            offsets[child] -= middle
        return [self._span(parent), *((left - middle, right - middle) for left, right in rows)]

    def _node_width(self, drawn: DrawnNode) -> float:
        if drawn.is_leaf:
            return max(NODE_HEIGHT, text_width(self._tree.show(drawn.node.value()), _VALUE_SIZE) + 14)
        values = self.narration.histories[drawn].values.values()
        if drawn.node.turn == CHANCE:
            return max([_LEAST_CIRCLE, *(text_width(value, _AVERAGE_SIZE) + 14 for value in values)])
        return max([26, *(text_width(value, _VALUE_SIZE) for value in values)]) + 2 * SLANT + 6

    def _node_height(self, drawn: DrawnNode) -> float:
        return min(self._node_width(drawn), _MOST_CIRCLE) if drawn.node.turn == CHANCE else NODE_HEIGHT

    def _span(self, drawn: DrawnNode) -> _Span:
        """Measure a node with its name to the left, its window to the right, and its move and remark centred."""
        half, history = self._node_width(drawn) / 2, self.narration.histories[drawn]
        centred = max(text_width(drawn.move, _NOTE_SIZE), text_width(folded_remark(drawn), _REMARK_SIZE)) / 2
        centred = max(centred, text_width(drawn.odds, _NOTE_SIZE) / _ODDS_ALONG / 2)
        name = text_width(drawn.name, _NAME_SIZE) + _APART if drawn.name else 0
        notes = [f"{label}: {past}{now}" for label, each in history.notes().items() for past, now in _with_past(each)]
        window = max((text_width(note, _NOTE_SIZE) + _APART for note in notes), default=0)
        return -max(half + name, centred), max(half + window, centred)

    def _outline(self, drawn: DrawnNode, **look: str | float) -> str:
        if drawn.is_leaf:
            return svg.rectangle(self._boxes[drawn], 4, **look)
        return svg.side_shape(self._tree.algorithm, drawn.node.turn, self._boxes[drawn], **look)

    def _draw_node(self, drawn: DrawnNode) -> None:
        history, centre = self.narration.histories[drawn], self._boxes[drawn][:2]
        unseen = self._tree.show(drawn.node.value()) if drawn.is_leaf else ""
        label = svg.text(unseen, centre, _VALUE_SIZE, _UNSEEN_INK, text_anchor="middle")
        self._add(_NODES, self._outline(drawn, fill=PAPER, stroke=FAINT, stroke_width=1.5) + label, 0, history.reached)
        if drawn.visit is None:
            reached = self._outline(drawn, fill=PAPER, stroke=FAINT, stroke_width=1.5, stroke_dasharray=DASHES) + label
        else:
            stroke, fill = (INK, _LEAF_FILL) if drawn.is_leaf else svg.colours(drawn.node.turn)
            reached = self._outline(drawn, fill=fill, stroke=stroke, stroke_width=2)
        self._add(_NODES, reached, history.reached)
        if drawn.on_best_line:
            self._add(_GLOW, self._outline(drawn, fill=BEST, stroke=BEST, stroke_width=11), self.steps[-1])
        size = _AVERAGE_SIZE if drawn.node.turn == CHANCE else _VALUE_SIZE
        for value, steps in zip(history.values.values(), self._periods(history.values), strict=True):
            if self._tree.algorithm is Algorithm.MAXN:
                self._add(_MARKS, svg.vector(value.strip("()").split(", "), centre, size), *steps)
            else:
                self._add(_MARKS, svg.bold(value, centre, size, text_anchor="middle"), *steps)

    def _draw_notes(self, drawn: DrawnNode) -> None:
        history, (x, y, width, height) = self.narration.histories[drawn], self._boxes[drawn]
        left, right, top, bottom = x - width / 2 - _APART, x + width / 2 + _APART, y - height / 2, y + height / 2
        self._add(_MARKS, svg.bold(drawn.name, (left, y), _NAME_SIZE, DIM, text_anchor="end"))
        self._add(_MARKS, svg.text(drawn.move, (x, top - _LABEL_OFFSET), _NOTE_SIZE, text_anchor="middle"))
        colour = TABLE if drawn.visit and drawn.visit.recalled else DIM
        remark = svg.text(folded_remark(drawn), (x, bottom + _LABEL_OFFSET), _REMARK_SIZE, colour, text_anchor="middle")
        self._add(_MARKS, remark, history.reached)
        notes = history.notes()
        for line, (label, timeline) in enumerate(notes.items()):
            at = right, y + (line - (len(notes) - 1) / 2) * _NOTE_HEIGHT
            colour, _ = svg.colours(_NOTE_SIDES.get(label, CHANCE))
            for (past, now), steps in zip(_with_past(timeline), self._periods(timeline), strict=True):
                self._add(_MARKS, svg.bold(now, at, _NOTE_SIZE, colour, after=f"{label}: {past}"), *steps)

    def _draw_edge(self, child: DrawnNode, parent: DrawnNode) -> None:
        history, above, below = self.narration.histories[child], self._boxes[parent], self._boxes[child]
        start = above.x, above.y + above.height / 2
        end = below.x, below.y - below.height / 2 - self._move_height - (2 if child.move else 0)
        self._add(_EDGES, svg.line(start, end, FAINT, 1.5), 0, history.reached)
        pruned = svg.line(start, end, FAINT, 1.5, stroke_dasharray=DASHES)
        self._add(_EDGES, svg.line(start, end, INK, 1.8) if child.visit else pruned, history.reached)
        if child.on_best_line:
            self._add(_GLOW, svg.line(start, end, BEST, 10, stroke_linecap="round"), self.steps[-1])
        if child.odds:
            self._draw_odds(child.odds, _along(start, end, _ODDS_ALONG))
        if child.visit or not parent.visit:
            return
        # The first edge that a cutoff prunes gets its number, and the others a bar across them.
        x, y = _along(start, end, _CUT_ABOVE_ODDS if child.odds else _CUT_ALONG)
        if child is next(each for each in parent.children if not each.visit):
            self._add(_MARKS, svg.badge(history.cutoff, (x, y)), history.reached)
        else:
            length = math.dist(start, end)
            across, down = 8 * (start[1] - end[1]) / length, 8 * (end[0] - start[0]) / length
            bar = svg.line((x - across, y - down), (x + across, y + down), CUT, 3.5, stroke_linecap="round")
            self._add(_EDGES, bar, history.reached)

    def _draw_odds(self, odds: str, at: svg.Point) -> None:
        backing = svg.rectangle(Box(*at, text_width(odds, _NOTE_SIZE) + 4, _NOTE_SIZE + 1), 4, fill=PAPER)
        self._add(_MARKS, backing + svg.text(odds, at, _NOTE_SIZE, svg.colours(CHANCE)[0], text_anchor="middle"))

    def _periods(self, timeline: Timeline) -> list[tuple[int, int]]:
        """Return for each text the first step with it, and the first without it."""
        return list(pairwise([*timeline, len(self.steps)]))


def _along(start: svg.Point, end: svg.Point, share: float) -> svg.Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _with_past(timeline: Timeline) -> list[tuple[str, str]]:
    """Pair each value of a note with those that it had before, as they are written."""
    values, pairs = list(timeline.values()), []
    for count, now in enumerate(values):
        past = values[:count] if count < _LONGEST_HISTORY else [values[0], "…", values[count - 1]]
        pairs.append(("".join(f"{each}\u2009→\u2009" for each in past), now))
    return pairs
