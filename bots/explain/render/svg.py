"""The SVG that pictures are made of. Looks are attributes, not styles, since slide programs read those best.

Text gets into markup only through `text`, `vector` and `document`, which escape it.
"""

from __future__ import annotations

from html import escape

INK = "#1d2129"
DIM = "#5b616c"
FAINT = "#aab0ba"
CUT = "#c3261c"
BEST = "#ffd84d"
TABLE = "#7a3fb8"
PAPER = "#ffffff"
# The outline and the fill for each side: MAX and MIN, or the seats.
_SIDES = (("#1f56b8", "#dce8fc"), ("#b35a00", "#fee8cf"), ("#18794e", "#d9f2e3"), ("#a8326e", "#fbe0ee"))

NODE_HEIGHT = 40
SLANT = 11


def colours(turn: int) -> tuple[str, str]:
    return _SIDES[turn % len(_SIDES)]


def element(name: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup."""
    written = "".join(f' {key.replace("_", "-")}="{_short(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def _short(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{value:.1f}".removesuffix(".0")


def text(words: str, x: float, y: float, size: float, fill: str = INK, bold: str = "", **more: str | float) -> str:
    """`words` and then `bold`, with their middle at the height `y`."""
    content = escape(words) + (element("tspan", escape(bold), font_weight="bold") if bold else "")
    return element("text", content, x=x, y=y + 0.35 * size, font_size=size, fill=fill, **more) if content else ""


def vector(scores: list[str], x: float, y: float, size: float) -> str:
    """Each seat's score in that seat's colour."""
    parts = ", ".join(element("tspan", escape(score), fill=colours(seat)[0]) for seat, score in enumerate(scores))
    place = {"x": x, "y": y + 0.35 * size, "font_size": size}
    return element("text", f"({parts})", **place, fill=INK, font_weight="bold", text_anchor="middle")


def line(start: tuple[float, float], end: tuple[float, float], stroke: str, width: float, **more: str) -> str:
    return element("line", x1=start[0], y1=start[1], x2=end[0], y2=end[1], stroke=stroke, stroke_width=width, **more)


def box(x: float, y: float, width: float, height: float, radius: float, **look: str | float) -> str:
    """Centred on `x` and `y`."""
    return element("rect", "", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=radius, **look)


def trapezium(x: float, y: float, width: float, height: float, up: bool, **look: str | float) -> str:
    """The textbook's triangle, pointing up for MAX and down for MIN, blunted to make room for a value."""
    wide, narrow = width / 2, width / 2 - SLANT * height / NODE_HEIGHT
    top, bottom = (narrow, wide) if up else (wide, narrow)
    corners = ((-top, -1), (top, -1), (bottom, 1), (-bottom, 1))
    points = " ".join(f"{_short(x + across)},{_short(y + down * height / 2)}" for across, down in corners)
    return element("polygon", "", points=points, stroke_linejoin="round", **look)


def badge(number: int, x: float, y: float) -> str:
    """A cutoff's number."""
    disc = element("circle", cx=x, cy=y, r=11, fill=CUT)
    return disc + text("", x, y, 14 if number < 100 else 10, PAPER, str(number), text_anchor="middle")


def document(content: str, width: float, height: float, title: str) -> str:
    return element(
        "svg",
        f"\n{element('title', escape(title))}\n{content}\n",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {round(width)} {round(height)}",
        width=round(width),
        height=round(height),
        font_family="Arial, Helvetica, 'Liberation Sans', sans-serif",
        role="img",
    )
