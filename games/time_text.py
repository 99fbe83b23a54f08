"""Reads times and clocks as people type them, such as 100ms and 40/60s+1s. What it cannot read raises `BadTime`."""

import re

from .errors import quoted

_UNITS_MS = {"ms": 1, "s": 1000, "sec": 1000, "m": 60_000, "min": 60_000, "h": 3_600_000, "d": 86_400_000}
_LONGEST_MS = 30 * _UNITS_MS["d"]
LONGEST_PERIOD = 1000  # moves


class BadTime(ValueError):
    """The message is fit to show a user."""


def read_duration_ms(text: str, least_ms: int = 1) -> int:
    typed = text.strip().lower()
    found = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]*)?|\.[0-9]+)\s*([a-z]*)", typed)
    if not found or (found[2] not in _UNITS_MS and typed != "0"):
        raise BadTime(f"{quoted(text)} is not a time with a unit, such as 100ms, 3s or 5m")
    ms = round(float(found[1]) * _UNITS_MS.get(found[2], 0))
    if not least_ms <= ms <= _LONGEST_MS:
        raise BadTime(f"{quoted(text)} is not between {least_ms}ms and 30d")
    return ms


def read_clock(text: str) -> dict[str, int]:
    """Read `[MOVES/]TIME[+TIME]` or `TIME/move` into the `time` of a match record."""
    head, slash, rest = (part.strip() for part in text.rpartition("/"))
    if slash and rest.lower() == "move":
        return {"move_ms": read_duration_ms(head)}
    if slash and not (re.fullmatch("[0-9]{1,4}", head) and 1 <= int(head) <= LONGEST_PERIOD):
        raise BadTime(f"{quoted(text)} must begin with 1 to {LONGEST_PERIOD:,} moves, as in 40/60s or 40/60s+1s")
    if bare := re.fullmatch(r"([0-9.]{1,20})\s*\+\s*([0-9.]{1,20})", rest):
        in_minutes, in_seconds = (f"{head}{slash}{bare[1]}{unit}+{bare[2]}s" for unit in "ms")
        raise BadTime(f"it needs units, since tools disagree: {in_minutes} or {in_seconds}")
    base, _, increment = rest.partition("+")
    time = {"base_ms": read_duration_ms(base), "increment_ms": read_duration_ms(increment or "0", least_ms=0)}
    return time | ({"moves": int(head)} if slash else {})


def clock_text(time: dict[str, int]) -> str:
    """Give the one spelling of a clock, which `read_clock` reads."""
    if "move_ms" in time:
        return f"{time['move_ms']}ms/move"
    period = f"{time['moves']}/" if "moves" in time else ""
    return f"{period}{time['base_ms']}ms" + (f"+{time['increment_ms']}ms" if time["increment_ms"] else "")
