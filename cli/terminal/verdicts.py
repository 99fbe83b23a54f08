"""How a review's verdict on a move is shown."""

from ...protocol.analysis import ReviewedPly

_MARKS = {"inaccuracy": ("?!", "yellow"), "mistake": ("?", "dark_orange"), "blunder": ("??", "bold red")}


def mark_and_style(ply: ReviewedPly) -> tuple[str, str]:
    return _MARKS.get(ply.verdict or "", ("", ""))


def verdict_text(ply: ReviewedPly) -> str:
    """It is empty for a move with no fault."""
    return f"{ply.verdict.capitalize()}. {ply.note}" if ply.verdict else ""
