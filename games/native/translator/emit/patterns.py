"""Translates the `match` statement."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .. import classes
from ..constants import Const
from ..errors import Unsupported
from . import conditions, displays, expressions, objects, special_calls, statements
from .code import Label
from .values import Parts, Value

if TYPE_CHECKING:
    from .scopes import Scope

Bindings = list[tuple[str, Value]]


def match(scope: Scope, node: ast.Match) -> None:
    code, subject = scope.code, expressions.value(scope, node.subject)
    subject = Parts(tuple(map(scope.word, subject.items))) if isinstance(subject, Parts) else scope.word(subject)
    end = code.label()
    for case in node.cases:
        other = code.label()
        _bind(scope, _pattern(scope, case.pattern, subject, other))
        if case.guard is not None:
            conditions.branch(scope, case.guard, other)
        statements.block(scope, case.body)
        code.jump(end)
        code.place(other)
    code.place(end)


def _bind(scope: Scope, bindings: Bindings) -> None:
    for name, value in bindings:
        scope.store(name, value)


def _pattern(scope: Scope, node: ast.pattern, subject: Value, otherwise: Label) -> Bindings:
    """Jump unless it fits. Its names are bound only once the whole pattern has."""
    code = scope.code
    match node:
        case ast.MatchValue(wanted):
            code.jump_unless(
                otherwise, conditions.comparison(scope, ast.Eq(), subject, expressions.value(scope, wanted))
            )
        case ast.MatchSingleton(wanted):
            code.jump_unless(otherwise, conditions.comparison(scope, ast.Is(), subject, Const(wanted)))
        case ast.MatchAs(inner, name):
            bindings = [] if inner is None else _pattern(scope, inner, subject, otherwise)
            return bindings if name is None else [*bindings, (name, subject)]
        case ast.MatchStar(name):
            return [] if name is None else [(name, subject)]
        case ast.MatchOr(options):
            return _either(scope, options, subject, otherwise)
        case ast.MatchSequence(parts):
            return _all(scope, parts, _items(scope, parts, subject, otherwise), otherwise)
        case ast.MatchClass():
            return _instance(scope, node, subject, otherwise)
        case _:
            raise Unsupported("a pattern for a dict is not translated")
    return []


def _all(scope: Scope, parts: Sequence[ast.pattern], values: Sequence[Value], otherwise: Label) -> Bindings:
    return [each for part, value in zip(parts, values, strict=True) for each in _pattern(scope, part, value, otherwise)]


def _either(scope: Scope, options: list[ast.pattern], subject: Value, otherwise: Label) -> Bindings:
    code, fits = scope.code, scope.code.label()
    held: dict[str, str] = {}
    for option in options:
        other = code.label()
        for name, value in _pattern(scope, option, subject, other):
            code.do(f"{held.setdefault(name, code.variable())} = {scope.word(value).c}")
        code.jump(fits)
        code.place(other)
    code.jump(otherwise)
    code.place(fits)
    return [(name, code.let(variable)) for name, variable in held.items()]


def _items(scope: Scope, parts: list[ast.pattern], subject: Value, otherwise: Label) -> Sequence[Value]:
    star = next((index for index, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
    if isinstance(subject, Parts) and star is None and len(subject.items) == len(parts):
        return subject.items
    word = scope.word(subject)
    test = f"!= {len(parts)}" if star is None else f"< {len(parts) - 1}"
    scope.code.jump(otherwise, f"py_matched_length({word.c}) {test}")
    if star is None:
        return displays.unpacked(scope, word, len(parts))
    return displays.unpacked_around(scope, word, star, len(parts) - star - 1)


def _instance(scope: Scope, node: ast.MatchClass, subject: Value, otherwise: Label) -> Bindings:
    word, cls = scope.word(subject), expressions.value(scope, node.cls)
    scope.code.jump_unless(otherwise, special_calls.is_instance(scope, word, cls))
    assert isinstance(cls, Const)
    if not scope.code.is_reachable:
        return []
    if not classes.is_users(cls.value) and len(node.patterns) == 1 and not node.kwd_patterns:
        return _pattern(scope, node.patterns[0], word, otherwise)  # as in `case int(number)`
    names = [*getattr(cls.value, "__match_args__", ())[: len(node.patterns)], *node.kwd_attrs]
    parts = [*node.patterns, *node.kwd_patterns]
    if len(names) != len(parts):
        raise Unsupported("the pattern has too many parts")
    return _all(scope, parts, [objects.attribute(scope, word, name) for name in names], otherwise)
