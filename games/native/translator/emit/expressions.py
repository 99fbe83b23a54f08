"""Translates an expression to the statements that work out its value."""

from __future__ import annotations

import ast
import enum
from functools import reduce
from typing import TYPE_CHECKING

from ..constants import Const
from ..errors import Unsupported
from ..kinds import ANY, Kind, join
from ..reading import Comprehension
from . import calls, conditions, displays, functions, objects, operators, texts
from .code import Meeting, c_array
from .values import ABSENT, NONE, Parts, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope


def value(scope: Scope, node: ast.expr) -> Value:
    result: Value = Word("PY_NONE", ANY)  # for code that is never reached
    if scope.code.is_reachable:
        with scope.attempt(node):
            result = _value(scope, node)
    return result


def word(scope: Scope, node: ast.expr | None) -> Word:
    return scope.word(NONE if node is None else value(scope, node))


def _value(scope: Scope, node: ast.expr) -> Value:
    match node:
        case ast.Constant(literal):
            return _literal(scope, literal)
        case ast.Name(name):
            return scope.load(name)
        case ast.NamedExpr(ast.Name(name), given):
            scope.store(name, result := word(scope, given))
            return result
        case ast.Attribute(owner, name):
            return objects.attribute(scope, value(scope, owner), mangled(scope, name))
        case ast.Subscript(container, index):
            return _item(scope, value(scope, container), index)
        case ast.Call():
            return calls.call_node(scope, node)
        case ast.BinOp(left, operator, right):
            return operators.binary(scope, operator, value(scope, left), value(scope, right))
        case ast.Compare() | ast.UnaryOp(ast.Not()):
            return conditions.as_bool(scope, node)
        case ast.UnaryOp(sign, operand):
            return operators.unary(scope, sign, value(scope, operand))
        case ast.BoolOp():
            return conditions.and_or(scope, node)
        case ast.IfExp():
            return _choice(scope, node)
        case ast.Tuple() | ast.List() | ast.Set():
            return displays.display(scope, node)
        case ast.Dict(keys, values):
            given_pairs = zip(keys, values, strict=True)
            pairs = ((value(scope, key) if key else None, value(scope, each)) for key, each in given_pairs)
            return displays.mapping(scope, pairs)
        case ast.JoinedStr():
            return texts.f_string(scope, node)
        case ast.Lambda():
            return functions.nested_function(scope, node)
        case ast.Yield(item):
            scope.on_yield(NONE if item is None else value(scope, item))
            return NONE
    if isinstance(node, Comprehension):
        return displays.comprehension(scope, node)
    raise Unsupported(f"`{ast.unparse(node):.40}` is not translated")


def _literal(scope: Scope, literal: object) -> Value:
    if literal is ... and scope.definition is not None and scope.definition.is_library:
        return ABSENT
    if literal is ...:
        raise Unsupported(f"{literal!r:.20} is not translated")
    return Const(literal)


def mangled(scope: Scope, name: str) -> str:
    """Inside a class, Python puts the class's name before an attribute such as `__secret`."""
    assert scope.definition is not None
    cls = ["", *scope.unit.constants.value_of(scope.definition.home).__code__.co_qualname.split(".")][-2]
    is_private = name.startswith("__") and not name.endswith("__") and cls.isidentifier()
    return f"_{cls.lstrip('_')}{name}" if is_private else name


def _choice(scope: Scope, node: ast.IfExp) -> Word:
    meeting, otherwise = Meeting(scope.code), scope.code.label()
    conditions.branch(scope, node.test, otherwise)
    meeting.arrive(word(scope, node.body))
    scope.code.place(otherwise)
    meeting.arrive(word(scope, node.orelse))
    return meeting.result()


def _item(scope: Scope, container: Value, node: ast.expr) -> Value:
    if isinstance(node, ast.Slice):
        whole = scope.word(container)
        start, stop, step = (word(scope, each).c for each in (node.lower, node.upper, node.step))
        c = f"py_slice_by({whole.c}, {start}, {stop}, {step})" if node.step else f"py_slice({whole.c}, {start}, {stop})"
        return scope.code.let(c, whole.kind if whole.kind in (str, tuple, list) else ANY)
    index = value(scope, node)
    if isinstance(container, Const) and isinstance(container.value, enum.EnumType):
        container = scope.unit.constants.at("members by name", container)
    if isinstance(container, Parts) and container.items:
        words = [scope.word(each) for each in container.items]
        kind = reduce(join, (each.kind for each in words))
        return scope.code.let(f"py_one_of({c_array(words)}, {scope.word(index).c})", kind)
    return item(scope, scope.word(container), scope.word(index))


def item(scope: Scope, container: Word, index: Word) -> Word:
    if container.kind is str:  # a slice of it is a text too
        return scope.code.let(f"py_character_at({container.c}, {index.c})", str)
    getters: dict[Kind, str] = {dict: "py_dict_item", tuple: "py_sequence_item", list: "py_sequence_item"}
    return scope.code.let(f"{getters.get(container.kind, 'py_item')}({container.c}, {index.c})")
