"""Where each node goes: a row for each level, parents over the middle of their children, and subtrees packed close."""

import unicodedata
from collections.abc import Callable

from .figure import DrawnNode

# The left and the right end of something, measured from a node's centre.
Span = tuple[float, float]

_BETWEEN_LEAVES = 8
_BETWEEN_SUBTREES = 20
_NEARLY_UPRIGHT = 12


def place(root: DrawnNode, span_of: Callable[[DrawnNode], Span]) -> tuple[dict[DrawnNode, float], float]:
    """Return each node's centre, measured from the left edge of the drawing, and the drawing's width."""
    offsets: dict[DrawnNode, float] = {}
    lefts, rights = zip(*_pack(root, span_of, offsets), strict=True)
    centres: dict[DrawnNode, float] = {}
    for drawn in root.subtree():
        centres[drawn] = centres[drawn.parent] + offsets[drawn] if drawn.parent else -min(lefts)
    return centres, max(rights) - min(lefts)


def _pack(parent: DrawnNode, span_of: Callable[[DrawnNode], Span], offsets: dict[DrawnNode, float]) -> list[Span]:
    """Set each child's offset from `parent`, and return the span of each row of the subtree."""
    rows: list[Span] = []
    for child in parent.children:
        spans = _pack(child, span_of, offsets)
        gaps = [_BETWEEN_LEAVES if child.is_leaf else _BETWEEN_SUBTREES] + [_BETWEEN_SUBTREES] * len(spans)
        shift = max((taken[1] + gap - own[0] for taken, own, gap in zip(rows, spans, gaps, strict=False)), default=0.0)
        offsets[child] = shift
        for level, (left, right) in enumerate(spans):
            if level < len(rows):
                rows[level] = rows[level][0], right + shift
            else:
                rows.append((left + shift, right + shift))
    middle = offsets[parent.children[-1]] / 2 if parent.children else 0
    # An edge that is nearly upright looks like a slip, so it is made upright.
    middle = next((offsets[each] for each in parent.children if abs(offsets[each] - middle) < _NEARLY_UPRIGHT), middle)
    for child in parent.children:
        offsets[child] -= middle
    return [span_of(parent), *((left - middle, right - middle) for left, right in rows)]


def text_width(text: str, size: float) -> float:
    """Allow a little more than Arial and its stand-ins need, since the viewer's fonts cannot be measured from here."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;()-'!|fijlrt\u2009":
        return 0.31
    if character in "→…MWmw@%" or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.57 if character in "−≤≥" or (character.isascii() and not character.isupper()) else 0.73
