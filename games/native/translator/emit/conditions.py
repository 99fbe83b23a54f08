"""Translates tests: comparisons, `and`, `or` and `not`, and the truth of a value."""

from __future__ import annotations

import ast
from types import EllipsisType, NoneType
from typing import TYPE_CHECKING

from ...recipe import is_routine, word_of
from ..constants import Const
from ..kinds import is_sure
from . import expressions, special_calls
from .code import Label, Meeting, any_of, negated
from .values import Parts, Span, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

_ORDERS = {ast.Lt: ("lt", "<"), ast.LtE: ("le", "<="), ast.Gt: ("gt", ">"), ast.GtE: ("ge", ">=")}
_SINGLETONS = (NoneType, bool, EllipsisType)


def branch(scope: Scope, node: ast.expr, otherwise: Label) -> None:
    """Go on if the expression is true, and jump if it is not."""
    code = scope.code
    match node:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                branch(scope, part, otherwise)
        case ast.BoolOp(ast.Or(), [*parts, last]):
            true = code.label()
            for part in parts:
                branch_if(scope, part, true)
            branch(scope, last, otherwise)
            code.place(true)
        case ast.UnaryOp(ast.Not(), operand):
            branch_if(scope, operand, otherwise)
        case ast.Compare(ast.Call(ast.Name("type"), [given], []), [sign], [other]) if _tests_a_type(scope, sign, other):
            test = special_calls.has_type(scope, expressions.word(scope, given), _operand(scope, sign, other, True))
            code.jump(otherwise, test if isinstance(sign, ast.NotEq | ast.IsNot | ast.NotIn) else negated(test))
        case ast.Compare(first, operators, others):
            left = expressions.value(scope, first)
            for operator, other in zip(operators, others, strict=True):
                right = _operand(scope, operator, other, is_last=other is others[-1])
                if isinstance(other, ast.Set) and isinstance(right, Parts):
                    left = scope.word(left)
                    for each in (left, *right.items):
                        code.do(f"py_require_hashable({scope.word(each).c})")
                code.jump_unless(otherwise, comparison(scope, operator, left, right))
                left = right
        case _:
            code.jump_unless(otherwise, truth(scope, expressions.value(scope, node)))


def _tests_a_type(scope: Scope, sign: ast.cmpop, other: ast.expr) -> bool:
    """As in `type(cell) == list` or `type(cell) in (int, str)`."""
    is_several = isinstance(other, ast.Tuple | ast.List)
    if type(sign) in _ORDERS or is_several != isinstance(sign, ast.In | ast.NotIn) or isinstance(other, ast.Call):
        return False
    return isinstance(found := scope.load("type"), Const) and found.value is type


def branch_if(scope: Scope, node: ast.expr, target: Label) -> None:
    false = scope.code.label()
    branch(scope, node, false)
    scope.code.jump(target)
    scope.code.place(false)


def as_bool(scope: Scope, node: ast.expr) -> Word:
    meeting, false = Meeting(scope.code), scope.code.label()
    branch(scope, node, false)
    meeting.arrive(Word("PY_TRUE", bool))
    scope.code.place(false)
    meeting.arrive(Word("PY_FALSE", bool))
    return meeting.result()


def and_or(scope: Scope, node: ast.BoolOp) -> Value:
    """Where its value is wanted, which is that of the operand that decides it."""
    meeting = Meeting(scope.code)
    for index, part in enumerate(node.values):
        value, undecided = expressions.value(scope, part), scope.code.label()
        if part is node.values[-1]:
            meeting.arrive(scope.word(value))
            break
        is_known = isinstance(value, Const) and word_of(value.value) is not None
        if is_known and not index and (truth(scope, value) == "1") == isinstance(node.op, ast.Or):
            return value
        value = value if is_known else scope.word(value)
        test = truth(scope, value)
        scope.code.jump(undecided, test if isinstance(node.op, ast.And) else negated(test))
        meeting.arrive(scope.word(value))
        scope.code.place(undecided)
    return meeting.result()


def truth(scope: Scope, value: Value) -> str:
    if isinstance(value, Const) and word_of(value.value) is not None:
        return str(int(bool(value.value)))
    word = scope.word(value)
    if word.kind is NoneType:
        return "0"
    tests = {bool: "{} == PY_TRUE", int: "{} != 0", list: "LENGTH({}) != 0"}
    return tests.get(word.kind, "py_truth({})").format(word.c)  # type: ignore[arg-type]


def _operand(scope: Scope, operator: ast.cmpop, node: ast.expr, is_last: bool) -> Value:
    """A list that is only looked through need not be built."""
    is_plain_set = isinstance(node, ast.Set) and not any(isinstance(each, ast.Starred) for each in node.elts)
    if is_last and isinstance(operator, ast.In | ast.NotIn) and (isinstance(node, ast.List) or is_plain_set):
        assert isinstance(node, ast.List | ast.Set)
        node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
    value = expressions.value(scope, node)
    return value if is_last or isinstance(value, Const) else scope.word(value)


def comparison(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> str:
    match operator:
        case ast.Eq() | ast.NotEq():
            test = _equal(scope.word(left), scope.word(right))
        case ast.Is() | ast.IsNot():
            test = _identical(scope, left, right)
        case ast.In() | ast.NotIn():
            test = _contains(scope, right, scope.word(left))
        case _:
            (name, sign), a, b = _ORDERS[type(operator)], scope.word(left), scope.word(right)
            return f"{a.c} {sign} {b.c}" if a.kind is b.kind is int else f"py_{name}({a.c}, {b.c})"
    return negated(test) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else test


def _equal(a: Word, b: Word) -> str:
    return f"{a.c} == {b.c}" if a.kind is b.kind and a.kind in (int, bool) else f"py_eq({a.c}, {b.c})"


def _identical(scope: Scope, left: Value, right: Value) -> str:
    if isinstance(left, Const) and isinstance(right, Const) and (is_routine(left.value) or is_routine(right.value)):
        return str(int(left.value is right.value))
    a, b = scope.word(left), scope.word(right)
    if a.kind not in _SINGLETONS and b.kind not in _SINGLETONS:
        return f"py_is({a.c}, {b.c})"
    if is_sure(a.kind) and is_sure(b.kind) and not (a.kind is b.kind is bool):
        return str(int(a.kind is b.kind))
    return f"{a.c} == {b.c}"


def _contains(scope: Scope, container: Value, item: Word) -> str:
    if isinstance(container, Parts):
        return any_of([_equal(scope.word(each), item) for each in container.items])
    if isinstance(container, Span):
        return f"py_in_range({container.start.c}, {container.stop.c}, {container.step.c}, {item.c})"
    return f"py_contains({scope.word(container).c}, {item.c})"
