"""The text behind a state's default `key`: all that its fields hold, spelled the same way in every process.

Positions are stored under digests of it, so a change to the spelling needs a migration that counts them again.
"""

import dataclasses
import sys
from enum import Enum
from functools import cached_property
from typing import Any

# Modules that hold none of an author's rules. An object of theirs is told by its `repr`, but an author's own `repr`
# may leave out what matters.
LIBRARIES = sys.stdlib_module_names | {"numpy", "plyhall"}
# So many levels of an author's objects are looked into. They may refer to one another, as the points of a board do.
_LEVELS = 2


def fields_text(holder: Any, levels: int = _LEVELS) -> str:
    """The compared fields of a dataclass, or the attributes of any other object. Its own class is left out."""
    if dataclasses.is_dataclass(holder):
        return _text([getattr(holder, field.name) for field in dataclasses.fields(holder) if field.compare], levels)
    return _text(_attributes(holder), levels)


def _text(value: Any, levels: int) -> str:
    """Write `value` as `repr` would, but free of the order of sets, which differs between processes."""
    kind: Any = type(value)
    if kind is int or kind is str or isinstance(value, type | Enum):
        return ascii(value)
    if isinstance(value, tuple | list):
        name = "" if kind is tuple or kind is list else kind.__qualname__
        return f"{name}({','.join([_text(each, levels) for each in value])})"
    if isinstance(value, frozenset | set | dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{{{','.join(sorted([_text(each, levels) for each in items]))}}}"
    if dataclasses.is_dataclass(value):
        return f"{kind.__qualname__}{fields_text(value, levels)}"
    if kind.__module__.partition(".")[0] in LIBRARIES:
        return ascii(value)
    # The default `repr` is an address. That is all there is to tell by, only for a field's own object with no `==`.
    by_repr = kind.__repr__ is not object.__repr__ or (levels == _LEVELS and kind.__eq__ is object.__eq__)
    return f"{kind.__qualname__}{ascii(value) if by_repr else ''}{fields_text(value, levels - 1) if levels else ''}"


def _attributes(holder: object) -> list[tuple[str, object]]:
    """List them by name. A cached property is left out, since it is there only once someone has asked for it."""
    state: Any = object.__getstate__(holder)  # with slots, a pair of dictionaries
    parts = state if isinstance(state, tuple) else (state,)
    named = (each for part in parts if part for each in part.items())
    return sorted(each for each in named if not isinstance(getattr(type(holder), each[0], None), cached_property))
