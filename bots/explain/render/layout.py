"""Where each node goes: a row for each level, parents over the middle of their children, and subtrees packed close."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable

from .figure import Spot

# How far a node and its labels reach to the left and to the right of its centre.
Reach = tuple[float, float]

_BETWEEN_LEAVES = 8
_BETWEEN_SUBTREES = 20


def place(root: Spot, reach: Callable[[Spot], Reach]) -> tuple[dict[Spot, float], float]:
    """Each node's centre, measured from the left edge of the drawing, and the drawing's width."""
    offsets: dict[Spot, float] = {}
    edges = _pack(root, reach, offsets)
    left, right = min(left for left, _ in edges), max(right for _, right in edges)
    centres: dict[Spot, float] = {}
    for spot in root.family():
        centres[spot] = centres[spot.parent] + offsets[spot] if spot.parent else -left
    return centres, right - left


def _pack(spot: Spot, reach: Callable[[Spot], Reach], offsets: dict[Spot, float]) -> list[tuple[float, float]]:
    """Sets each child's offset from `spot`. Returns the subtree's left and right edge in each of its rows."""
    rows: list[tuple[float, float]] = []
    for child in spot.children:
        edges = _pack(child, reach, offsets)
        gaps = [_BETWEEN_LEAVES if child.is_leaf else _BETWEEN_SUBTREES] + [_BETWEEN_SUBTREES] * len(edges)
        shift = max((taken[1] + gap - own[0] for taken, own, gap in zip(rows, edges, gaps, strict=False)), default=0.0)
        offsets[child] = shift
        for level, (left, right) in enumerate(edges):
            if level < len(rows):
                rows[level] = rows[level][0], right + shift
            else:
                rows.append((left + shift, right + shift))
    middle = offsets[spot.children[-1]] / 2 if spot.children else 0
    # An edge that is nearly upright looks like a slip, so it is made upright.
    middle = next((offsets[child] for child in spot.children if abs(offsets[child] - middle) < 12), middle)
    for child in spot.children:
        offsets[child] -= middle
    left, right = reach(spot)
    return [(-left, right), *((left - middle, right - middle) for left, right in rows)]


def text_width(text: str, size: float) -> float:
    """A little more than Arial and its stand-ins need, since the viewer's fonts cannot be measured from here."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;()-'!|fijlrt\u2009":
        return 0.31
    if character in "→…MWmw@%" or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.57 if character in "−≤≥" or (character.isascii() and not character.isupper()) else 0.73
