"""Writing to the terminal. Other people's text goes through `plain`, so it cannot move the cursor or change colours."""

import json
import logging
import re
import sys
from collections.abc import Mapping

# A typed password may have a space in it. Our own advice spells a URL with USER and HOST, and is left whole.
_CREDENTIALS = re.compile(r"://(?!USER\b|HOST\b)(?:\S*@|[^\s:/]*:(?![0-9]+\b)(?:(?!://).)*@)")


def plain(text: str, keep: str = "") -> str:
    """Replace each character that cannot be printed, but for those in `keep`."""
    return "".join(each if each.isprintable() or each in keep else " " if each.isspace() else "\ufffd" for each in text)


def note(text: str, end: str = "\n") -> None:
    """Print progress or advice to standard error, after as much of the result as has been printed."""
    sys.stdout.flush()
    print(plain(text, keep="\n"), end=end, file=sys.stderr, flush=True)


def complain(text: str) -> None:
    """Print one line of error. A URL that was typed in the wrong place may hold a password, which is left out."""
    note("plyhall: " + _CREDENTIALS.sub("://…@", plain(text)))


def print_json(value: object) -> None:
    from ...games.text import escape_controls  # the games take a while to import

    print(escape_controls(json.dumps(value, ensure_ascii=False, allow_nan=False)), flush=True)


def warn_if_interpreted() -> None:
    from ...bots.search.deepening import COMPILED

    if not COMPILED:
        note("The search runs interpreted, and far slower. Install a C compiler, then install plyhall again.")


def show_log(level: int) -> None:
    """Send the library's log to standard error."""

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(self.format(record))

    logger = logging.getLogger("plyhall")
    logger.addHandler(Notes())
    logger.setLevel(level)
    logging.getLogger("websockets").setLevel(logging.CRITICAL)  # the client says when a link is lost


def count_text(count: float) -> str:
    for unit, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if count >= size:
            return f"{count / size:.1f}{unit}"
    return f"{count:.0f}"


def ply_text(move: str, is_outcome: bool) -> str:
    return f"rolls {move}" if is_outcome else move


def ms_text(ms: float) -> str:
    return f"{ms:.0f} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def score_text(info: Mapping[str, object], seats: int = 2) -> str:
    """Put a bot's score in words. The report may be a stranger's, so any field may be missing or of any type."""
    score, win_in, bound = info.get("score"), info.get("win_in"), info.get("bound")
    if isinstance(win_in, int) and win_in and bound != ("upper" if win_in > 0 else "lower"):
        margin = info.get("margin")
        by, within = ("by at least", "within") if bound in ("lower", "upper") else ("by", "in")
        how = f"{by} {abs(margin)}" if isinstance(margin, int) else f"{within} {abs(win_in)}"
        return f"{'wins' if win_in > 0 else 'loses'} {how}"
    if not isinstance(score, int | float):
        return ""
    if bound in ("lower", "upper"):
        return f"{'>=' if bound == 'lower' else '<='} {score:+g}"
    return "draw" if score == 0 and seats == 2 and info.get("proved") and not info.get("expected") else f"{score:+g}"
