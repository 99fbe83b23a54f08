"""The report that a bot may send with a move."""

import math

import msgpack

from .constants import INFO_BYTES

Info = dict[str, int | float | str | bool | None]


def clean_info(value: object) -> Info | None:
    """`value` if it is flat, fit for JSON and small. Anything else is dropped, so that the move still stands."""
    if not isinstance(value, dict) or not all(_is_text(name) and _is_plain(item) for name, item in value.items()):
        return None
    try:
        return value if len(msgpack.packb(value)) <= INFO_BYTES else None
    except (OverflowError, UnicodeError):
        return None


def _is_plain(item: object) -> bool:
    return item is None or isinstance(item, int) or _is_text(item) or (isinstance(item, float) and math.isfinite(item))


def _is_text(item: object) -> bool:
    return isinstance(item, str) and "\0" not in item  # which PostgreSQL cannot store
