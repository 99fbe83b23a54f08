"""The report that a bot may send with a move."""

import math

import msgpack

from .limits import INFO_BYTES

Info = dict[str, int | float | str | bool | None]


def clean_info(value: object) -> Info | None:
    """`value` if it is flat, fit for JSON and small. Anything else is dropped, so that the move still stands."""
    if not isinstance(value, dict):
        return None
    for name, item in value.items():
        plain = math.isfinite(item) if isinstance(item, float) else item is None or isinstance(item, int | str)
        if not (plain and isinstance(name, str)) or "\0" in name or (isinstance(item, str) and "\0" in item):
            return None
    try:
        return value if len(msgpack.packb(value)) <= INFO_BYTES else None
    except (OverflowError, UnicodeError):
        return None
