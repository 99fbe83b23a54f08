"""A move's clock, time and score, as commands in its PGN comment: `[%clk 0:04:57]`, `[%emt 0:00:03]`, `[%eval 0.24]`.

`%eval` is chess's: pawns for White, or `#` and the moves to mate after this one. Other games have `%score`, for the
mover. Either may end in a comma and the depth. ChessBase writes `[%eval 24,18]`, in whole centipawns with a depth.
cutechess and fastchess write `+0.24/18 0.5s`, for the mover.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from ..match import PlyRecord
from .tags import one_line

BLANK = PlyRecord()

_PROVEN_WIN = 100_000  # less its plies, as in a search's report
_LONGEST_MATE = 1000  # in moves
_SHORT_COMMENT = 24  # characters, enough for a clock alone
_COMMAND = re.compile(
    r"""\[\ ?%\ ?(?:
      (clk|emt)\ ?([0-9]{1,4})\ ?:\ ?([0-9]{1,2})\ ?:\ ?([0-9]{1,2}(?:\.[0-9]{1,9})?)
    | (eval|score)\ ?(\#?)([-+]?[0-9]{1,10}(?:\.[0-9]{1,20})?)(?:\ ?,\ ?([0-9]{1,4}))?
    )\ ?\]""",
    re.VERBOSE,
)
_AS_CUTECHESS_WRITES = re.compile(
    r"""(?: (?: ([-+]?[0-9]{1,4}\.[0-9]{1,2}) | ([-+])M([1-9][0-9]{0,2}) ) / ([0-9]{1,4}) (?:\ |(?=,|$)) )?
    (?: (?!^[0-9]{2,}s) ([0-9]{1,6}(?:\.[0-9]{1,3})?)s )?  # alone, `1970s` is a decade
    (?:,\ ?|$)""",
    re.VERBOSE,
)


def read_comment(text: str, white_moved: bool | None) -> PlyRecord:
    """Read a move's comment, in which unknown commands stay. `white_moved` is None outside chess."""
    return _read_short(text, white_moved) if len(text) <= _SHORT_COMMENT else _read(text, white_moved)


def _read(text: str, white_moved: bool | None) -> PlyRecord:
    text = one_line(text)
    fields: dict[str, object] = {}
    rest, taken = "", 0
    if white_moved is not None and (engine := _AS_CUTECHESS_WRITES.match(text)) and any(engine.groups()):
        fields, taken = _engine_fields(engine), engine.end()
    for command in _COMMAND.finditer(text):
        timer, hours, minutes, seconds, scale, mate, number, depth = command.groups()
        value: object
        if timer:
            name = "clock_ms" if timer == "clk" else "think_ms"
            value = 3_600_000 * int(hours) + 60_000 * int(minutes) + round(1000 * float(seconds))
        else:
            name, value = "info", _report(scale, bool(mate), number, depth, white_moved)
        if value is not None and name not in fields:
            fields[name] = value
            rest += text[taken : command.start()]
            taken = command.end()
    if rest := " ".join((rest + text[taken:]).split()):
        fields["comment"] = rest
    return PlyRecord.model_validate(fields) if fields else BLANK


_read_short = lru_cache(maxsize=1 << 14)(_read)  # a file has a clock for each move, but few different ones


def _engine_fields(comment: re.Match[str]) -> dict[str, object]:
    """Read cutechess's score, depth and time. It counts a mate in plies, this move among them."""
    pawns, sign, plies, depth, seconds = comment.groups()
    fields: dict[str, object] = {"think_ms": round(1000 * float(seconds))} if seconds else {}
    if depth:
        report = _mate(int(sign + plies)) if plies else {"score": round(100 * float(pawns))}
        fields["info"] = report | {"depth": int(depth)}
    return fields


def _mate(win_in: int) -> dict[str, float]:
    return {"score": (_PROVEN_WIN if win_in > 0 else -_PROVEN_WIN) - win_in, "win_in": win_in}


def _report(
    scale: str, mate: bool, number: str, depth: str | None, white_moved: bool | None
) -> dict[str, float] | None:
    """Turn `%eval` or `%score` into a report for the mover, or None if it makes no sense in this game."""
    if scale == "score" and not mate:
        report = {"score": float(number) if "." in number else int(number)}
    elif scale == "score" or white_moved is None:
        return None
    elif not mate:
        centipawns = int(number) if depth and "." not in number else round(100 * float(number))
        report = {"score": centipawns if white_moved else -centipawns}
    elif "." not in number and 0 < abs(int(number)) < _LONGEST_MATE:
        moves = int(number) if white_moved else -int(number)
        report = _mate(2 * moves + 1 if moves > 0 else 2 * moves)
    else:
        return None
    return report | {"depth": int(depth)} if depth else report


def write_comment(ply: PlyRecord, white_moved: bool | None) -> str:
    """Write a move's comment with its braces, or nothing if there is nothing to say."""
    parts = [write_score(ply.info, white_moved)] if ply.info else []
    for name, ms in (("clk", ply.clock_ms), ("emt", ply.think_ms)):
        if ms is not None:
            seconds, thousandths = divmod(max(ms, 0), 1000)
            fraction = f".{thousandths:03}".rstrip("0").rstrip(".")
            parts.append(f"[%{name} {seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}]")
    return in_braces(" ".join([*parts, ply.comment or ""]))


def in_braces(text: str) -> str:
    """PGN has no way to escape a brace, so those in `text` become brackets."""
    text = one_line(text).replace("{", "(").replace("}", ")")
    return f"{{ {text} }}" if text else ""


def write_score(info: Mapping[str, object], white_moved: bool | None) -> str:
    """Write a report as `%eval` or `%score`. A bot may have reported anything at all under these names."""
    if info.get("bound"):  # PGN has no way to say that a score is only a bound
        return ""
    score, win_in, depth = info.get("score"), info.get("win_in"), info.get("depth")
    suffix = f",{depth}" if type(depth) is int and 0 <= depth < 10_000 else ""
    sign = 1 if white_moved else -1
    if white_moved is not None and type(win_in) is int and 0 < abs(win_in) < 2 * _LONGEST_MATE - 1:
        moves = win_in // 2
        return f"[%eval #{sign * moves}{suffix}]" if moves else ""
    if not isinstance(score, int | float) or isinstance(score, bool) or not abs(score) < 1e9:
        return ""
    if white_moved is None:
        return f"[%score {f'{score:.6f}'.rstrip('0').rstrip('.')}{suffix}]"
    return f"[%eval {sign * round(score) / 100:.2f}{suffix}]"
