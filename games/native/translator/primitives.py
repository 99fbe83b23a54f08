"""The built-in functions and methods that the runtime has in C. They are read from its headers."""

import re
from functools import cache
from typing import NamedTuple

from ..compiling import RUNTIME
from .kinds import ANY, MAYBE_FLOAT, Kind
from .reading import Signature

_PROTOTYPE = re.compile(r"^(?:INLINE )?(\w+) py_((?:builtin|math|method)_\w+)\((.*?)\)", re.M)
_WITH_KEYWORDS = ("builtin_int", "builtin_round", "method_split")
_TYPES = (int, bool, float, tuple, list, set, frozenset, dict)
_KINDS: dict[str, Kind] = {kind.__name__.title(): kind for kind in _TYPES}
_KINDS |= {"Any": ANY, "Number": ANY, "None": type(None), "Text": str}


class Primitive(NamedTuple):
    c_name: str
    signature: Signature
    result: Kind
    is_numeric: bool  # whether it may give a float if it is given one

    def result_for(self, kinds: list[Kind]) -> Kind:
        if not self.is_numeric:
            return self.result
        return MAYBE_FLOAT if float in kinds or MAYBE_FLOAT in kinds else ANY


@cache
def primitives() -> dict[str, Primitive]:
    """By such names as `builtin_len`."""
    found = {}
    for header in ("runtime.h", "inline.h"):
        for result, name, listed in _PROTOTYPE.findall((RUNTIME / header).read_text(encoding="utf-8")):
            parameters = [each.split() for each in listed.split(",")]
            optional = tuple(parameter for kind, parameter in parameters if kind == "Optional")
            names = tuple(parameter for _, parameter in parameters)
            unnamed = names[:1] if name in _WITH_KEYWORDS else names
            signature = Signature(names, optional=optional, positional_only=unnamed)
            found[name] = Primitive(f"py_{name}", signature, _KINDS[result], result == "Number")
    return found
