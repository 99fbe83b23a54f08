"""The SVG that pictures are made of. Looks are attributes, not styles, since slide programs read those best.

Text gets into markup only through `text`, `bold`, `vector` and `document`, which escape it.
"""

import unicodedata
from html import escape
from typing import NamedTuple

from ..tree import CHANCE, MAX, Algorithm

INK, DIM, FAINT, PAPER = "#1d2129", "#5b616c", "#aab0ba", "#ffffff"
CUT, BEST, TABLE = "#c3261c", "#ffd84d", "#7a3fb8"
# The outline and the fill for each side: MAX and MIN, or the seats.
_SIDES = (("#1f56b8", "#dce8fc"), ("#b35a00", "#fee8cf"), ("#18794e", "#d9f2e3"), ("#a8326e", "#fbe0ee"))
_CHANCE = ("#0b6b75", "#e3f4f4")
DASHES = "5 4"
NODE_HEIGHT = 40
SLANT = 11  # how far each side of a node leans in
_BASELINE = 0.35  # below the middle of a text, in ems

Point = tuple[float, float]


class Box(NamedTuple):
    x: float  # of its centre
    y: float
    width: float
    height: float = NODE_HEIGHT


def colours(turn: int) -> tuple[str, str]:
    return _CHANCE if turn == CHANCE else _SIDES[turn % len(_SIDES)]


def element(name: str, markup: str = "", **attributes: str | float) -> str:
    written = "".join(f' {key.replace("_", "-")}="{_short(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>{markup}</{name}>" if markup else f"<{name}{written}/>"


def _short(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{value:.1f}".removesuffix(".0")


def text(words: str, at: Point, size: float, fill: str = INK, **look: str) -> str:
    return _text(escape(words), at, size, fill=fill, **look)


def bold(words: str, at: Point, size: float, fill: str = INK, *, after: str = "", **look: str) -> str:
    """Write `words` in bold, behind any ordinary text `after`."""
    span = element("tspan", escape(words), font_weight="bold") if words else ""
    return _text(escape(after) + span, at, size, fill=fill, **look)


def vector(scores: list[str], at: Point, size: float) -> str:
    """Write each seat's score in that seat's colour."""
    spans = ", ".join(element("tspan", escape(score), fill=colours(seat)[0]) for seat, score in enumerate(scores))
    return _text(f"({spans})", at, size, fill=INK, font_weight="bold", text_anchor="middle")


def _text(markup: str, at: Point, size: float, **look: str) -> str:
    return element("text", markup, x=at[0], y=at[1] + _BASELINE * size, font_size=size, **look) if markup else ""


def line(start: Point, end: Point, stroke: str, width: float, **look: str) -> str:
    return element("line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=stroke, stroke_width=width, **look)


def rectangle(box: Box, radius: float, **look: str | float) -> str:
    x, y, width, height = box
    return element("rect", "", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=radius, **look)


def side_shape(algorithm: Algorithm, turn: int, box: Box, **look: str | float) -> str:
    """Draw the textbook's triangle, up for MAX and down for MIN, blunted to hold a value; or an oval for max^n.

    A chance node is a circle, which is stretched only if its box is.
    """
    if turn == CHANCE:
        return element("ellipse", "", cx=box.x, cy=box.y, rx=box.width / 2, ry=box.height / 2, **look)
    if algorithm is Algorithm.MAXN:
        return rectangle(box, box.height / 2, **look)
    wide, narrow = box.width / 2, box.width / 2 - SLANT * box.height / NODE_HEIGHT
    top, bottom = (narrow, wide) if turn == MAX else (wide, narrow)
    corners = ((-top, -1), (top, -1), (bottom, 1), (-bottom, 1))
    points = " ".join(f"{_short(box.x + across)},{_short(box.y + down * box.height / 2)}" for across, down in corners)
    return element("polygon", "", points=points, stroke_linejoin="round", **look)


def badge(cutoff: int, at: Point) -> str:
    disc = element("circle", cx=at[0], cy=at[1], r=11, fill=CUT)
    return disc + bold(str(cutoff), at, 14 if cutoff < 100 else 10, PAPER, text_anchor="middle")


def document(markup: str, width: float, height: float, title: str) -> str:
    return element(
        "svg",
        f"\n{element('title', escape(title))}\n{markup}\n",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {round(width)} {round(height)}",
        width=round(width),
        height=round(height),
        font_family="Arial, Helvetica, 'Liberation Sans', sans-serif",
        role="img",
    )


def text_width(text: str, size: float) -> float:
    """Allow a little more than Arial and its stand-ins need, since the viewer's fonts cannot be measured from here."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;()-'!|fijlrt\u2009":
        return 0.31
    if character in "→…MWmw@%" or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.57 if character in "−≤≥" or (character.isascii() and not character.isupper()) else 0.73
