"""Arithmetic. The kinds of the operands choose between a few instructions and a call that works for any values."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from ..constants import Const
from ..errors import Unsupported
from ..kinds import ANY, MAYBE_FLOAT, Kind
from . import texts
from .code import Meeting
from .values import Parts, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

_NAMES = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_GROWING = ("add", "sub", "mul", "pow", "lshift", "floordiv")  # whose result may not fit where their operands do
_ONLY_FOR_NUMBERS = ("floordiv", "lshift", "rshift")
_BITWISE = ("and", "or", "xor")


def binary(scope: Scope, operator: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(operator, ast.BitOr) and all(
        isinstance(each, Const) and isinstance(each.value, type) for each in (left, right)
    ):
        return Parts((left, right))  # as good as a union, for isinstance()
    if isinstance(operator, ast.Mod) and isinstance(left, Const) and type(left.value) is str:
        return texts.percent_formatted(scope, left.value, right)
    name, a, b = _name_of(operator), scope.word(left), scope.word(right)
    if _is_for_ints(scope, name, a.kind, b.kind):
        return scope.code.let(f"py_{name}_ints({_as(int, a)}, {_as(int, b)})", int)
    if name == "add" and str in (a.kind, b.kind) and {a.kind, b.kind} <= _or_guessed(scope, str):
        return scope.code.let(f"py_add_texts({_as(str, a)}, {_as(str, b)})", str)
    return scope.code.let(f"py_{name}({a.c}, {b.c})", _result(name, a.kind, b.kind))


def in_place(scope: Scope, operator: ast.operator, left: Word, right: Value) -> Value:
    """For `left += right` and the like, which change a list, a set or a dict and make a new value of anything else."""
    name, other = _name_of(operator), scope.word(right)
    if left.kind in (int, bool, float, str, tuple, frozenset) or _is_for_ints(scope, name, left.kind, other.kind):
        return binary(scope, operator, left, other)
    code, meeting, unchanged = scope.code, Meeting(scope.code), scope.code.label()
    code.jump(unchanged, f"!IS_HEAP({left.c}) || py_change_in_place(M_{name.upper()}, {left.c}, {other.c}) == ABSENT")
    meeting.arrive(left)
    code.place(unchanged)
    if left.kind in (list, set, dict):
        code.stop("py_wrong_kind()")
    meeting.arrive(scope.word(binary(scope, operator, left, other)))
    return meeting.result()


def unary(scope: Scope, operator: ast.unaryop, operand: Value) -> Value:
    if (
        isinstance(operator, ast.USub)
        and isinstance(operand, Const)
        and operand.number is None
        and type(operand.value) in (int, float)
    ):
        return Const(-operand.value)
    word = scope.word(operand)
    if isinstance(operator, ast.UAdd):
        if word.kind not in (int, float):
            raise Unsupported("a + before this value is not translated")
        return word
    if isinstance(operator, ast.Invert):
        return (
            scope.code.let(f"~{word.c} & ~(V)3", int) if word.kind is int else scope.code.let(f"py_inverted({word.c})")
        )
    if word.kind is int and not scope.unit.options.has_wide_numbers:
        return scope.code.let(f"py_sub_ints(0, {word.c})", int)
    return scope.code.let(f"py_negate({word.c})", word.kind if word.kind in (float, MAYBE_FLOAT) else ANY)


def _name_of(operator: ast.operator) -> str:
    if type(operator) not in _NAMES:
        raise Unsupported("the operator @ is not translated")
    return _NAMES[type(operator)]


def _or_guessed(scope: Scope, *kinds: Kind) -> set[Kind]:
    return {*kinds, ANY} if scope.unit.options.guesses else {*kinds}


def _is_for_ints(scope: Scope, name: str, left: Kind, right: Kind) -> bool:
    """Whether both operands are, or had best be taken for, small whole numbers, and the result too."""
    options, kinds = scope.unit.options, {left, right}
    if name == "truediv" or (name in _GROWING and options.has_wide_numbers) or (name == "pow" and not options.guesses):
        return False
    if ANY in kinds and name == "mul":  # as likely as not, it repeats a sequence
        return False
    is_sign = int in kinds or (name not in _BITWISE and bool in kinds) or name in _ONLY_FOR_NUMBERS
    return is_sign and kinds <= _or_guessed(scope, int, bool)


def _as(kind: Kind, word: Word) -> str:
    return word.c if word.kind is kind else f"py_as_{'int' if kind is int else 'text'}({word.c})"


def _result(name: str, left: Kind, right: Kind) -> Kind:
    kinds = {left, right}
    if name == "truediv" or kinds & {float, MAYBE_FLOAT}:
        return float if kinds <= {int, bool, float} else MAYBE_FLOAT
    if left in (tuple, list, str) and right == {"add": left, "mul": int}.get(name):
        return left
    return left if kinds <= {set, frozenset} else ANY
