"""F-strings, `%` and `str.format`. The template is read at translation, so only its fields are left for run time."""

from __future__ import annotations

import ast
import re
import string
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..constants import Const
from ..errors import Unsupported
from . import arguments, displays, expressions
from .values import Parts, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

_PERCENT_FIELD = re.compile(r"%(-?)(0?[0-9]*)(.?)", re.S)


def f_string(scope: Scope, node: ast.JoinedStr) -> Word:
    pieces = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = expressions.word(scope, part.value)
            spec = expressions.word(scope, part.format_spec) if part.format_spec else None
            pieces.append(_field(scope, value, chr(part.conversion) if part.conversion > 0 else None, spec))
        else:
            pieces.append(expressions.word(scope, part))
    return _joined(scope, pieces)


def brace_formatted(scope: Scope, template: str, given: arguments.Arguments) -> Word:
    try:
        parts = list(string.Formatter().parse(template))
    except ValueError:
        raise Unsupported("this format is not translated") from None
    automatic = sum(name == "" for _, name, _, _ in parts)
    if automatic and any(name and name.isdigit() for _, name, _, _ in parts):
        raise Unsupported("this format is not translated")
    positional = given.plain
    if positional is None:
        positional = tuple(displays.unpacked(scope, displays.sequence(scope, list, given.positional), automatic, True))
    values = {**{str(index): each for index, each in enumerate(positional)}, **given.keywords}
    pieces, numbers = [], map(str, range(automatic))
    for literal, name, spec, conversion in parts:
        pieces.append(scope.word(Const(literal)))
        if name is not None:
            if (name := name or next(numbers)) not in values or "{" in (spec or "") or (conversion or "s") not in "sra":
                raise Unsupported("this format is not translated")
            pieces.append(_field(scope, scope.word(values[name]), conversion, scope.word(Const(spec))))
    return _joined(scope, pieces)


def percent_formatted(scope: Scope, template: str, given: Value) -> Word:
    count = sum(found[3] != "%" for found in _PERCENT_FIELD.finditer(template))
    if not isinstance(given, Parts):
        word = scope.word(given).c
        given = scope.code.let(
            f"IS_PACKED({word}) || KIND({word}) == K_TUPLE ? {word} : py_tuple_of(1, (V[]){{{word}}})"
        )
    values = iter(displays.unpacked(scope, given, count, is_call=True))
    pieces, at = [], 0
    for found in _PERCENT_FIELD.finditer(template):
        pieces.append(scope.word(Const(template[at : found.start()])))
        pieces.append(scope.word(Const("%")) if found[0] == "%%" else _percent_field(scope, found, values))
        at = found.end()
    return _joined(scope, [*pieces, scope.word(Const(template[at:]))])


def _percent_field(scope: Scope, found: re.Match[str], values: Iterator[Value]) -> Word:
    is_left, width, letter = found.groups()
    if letter not in ("s", "r", "d", "i", "c") or (width.startswith("0") and (is_left or letter not in "di")):
        raise Unsupported(f"the format {found[0]!r} is not translated")
    word = scope.word(next(values))
    if letter in "di":
        word = scope.code.let(f"py_as_int({word.c})", int)
    elif letter == "c":
        word = scope.code.let(f"py_builtin_chr(IS_SHORT({word.c}) ? py_builtin_ord({word.c}) : {word.c})", str)
    spec = width if width.startswith("0") or not width else f"{'<' if is_left else '>'}{width}"
    return _field(scope, word, letter if letter in "sr" else None, scope.word(Const(spec)))


def _field(scope: Scope, value: Word, conversion: str | None, spec: Word | None) -> Word:
    if conversion is not None:
        value = scope.code.let(f"py_builtin_{'str' if conversion == 's' else 'repr'}({value.c})", str)
    if spec is None:
        return value if value.kind is str else scope.code.let(f"py_builtin_str({value.c})", str)
    return scope.code.let(
        f"{spec.c} == EMPTY_TEXT ? py_builtin_str({value.c}) : py_builtin_format({value.c}, {spec.c})", str
    )


def _joined(scope: Scope, pieces: Sequence[Word]) -> Word:
    empty = scope.word(Const(""))
    text, *others = [piece for piece in pieces if piece != empty] or [empty]
    for piece in others:
        text = scope.code.let(f"py_add_texts({text.c}, {piece.c})", str)
    return text
