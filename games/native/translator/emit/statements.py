"""Translates statements."""

from __future__ import annotations

import ast
import contextlib
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .. import classes
from ..constants import Const
from ..errors import Unsupported
from . import (
    arguments,
    calls,
    conditions,
    displays,
    expressions,
    filters,
    functions,
    loops,
    objects,
    operators,
    patterns,
)
from .values import NONE, Parts, Value

if TYPE_CHECKING:
    from .scopes import Scope

# The errors that the runtime raises, in the order of their numbers in value.h.
_RUNTIME_ERRORS = (IndexError, KeyError, ValueError, ZeroDivisionError, StopIteration)


def block(scope: Scope, statements: Sequence[ast.stmt]) -> None:
    for node in statements:
        if not scope.code.is_reachable:
            break
        with scope.attempt(node):
            scope.node = node
            scope.trace()
            _statement(scope, node)


def _statement(scope: Scope, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.Nonlocal() | ast.Global() | ast.AnnAssign(value=None) | ast.Expr(ast.Constant()):
            pass
        case ast.Expr(ast.YieldFrom(items)):
            loops.each(scope, expressions.value(scope, items), scope.on_yield)
        case ast.Expr(expression):
            expressions.value(scope, expression)
        case ast.Assign([target], given) | ast.AnnAssign(target, _, ast.expr() as given):
            assign(scope, target, expressions.value(scope, given))
        case ast.Assign(targets, given):
            word = expressions.word(scope, given)
            for target in targets:
                assign(scope, target, word)
        case ast.AugAssign():
            _augment(scope, node)
        case ast.Delete(targets):
            for target in targets:
                _delete(scope, target)
        case ast.Return(result):
            scope.on_return(NONE if result is None else expressions.value(scope, result))
        case ast.If():
            _if(scope, node)
        case ast.While() | ast.For():
            _loop(scope, node)
        case ast.Continue() | ast.Break():
            scope.code.jump(scope.loops[-1][isinstance(node, ast.Break)])
        case ast.FunctionDef():
            _define(scope, node)
        case ast.Import() | ast.ImportFrom(level=0):
            _import(scope, node)
        case ast.Match():
            patterns.match(scope, node)
        case ast.Assert(test, message):
            holds = scope.code.label()
            conditions.branch_if(scope, test, holds)
            _raise(scope, AssertionError, [message] if message else [])
            scope.code.place(holds)
        case ast.Raise(ast.Call(error, details, []), None | ast.Constant(None)):
            _raise(scope, _error_class(expressions.value(scope, error)), details)
        case ast.Raise(ast.expr() as error, None | ast.Constant(None)):
            _raise(scope, _error_class(expressions.value(scope, error)), [])
        case ast.With([ast.withitem(ast.Call(manager, errors, []), None)], body) if _is_suppress(scope, manager):
            handler = ast.ExceptHandler(ast.copy_location(ast.Tuple(errors, ast.Load()), node), None, [])
            _try(scope, ast.Try(body, [handler], [], []))
        case ast.Try(finalbody=[]):
            _try(scope, node)
        case _:
            raise Unsupported(f"`{ast.unparse(node).splitlines()[0]:.40}` is not translated")


# Assignment


def assign(scope: Scope, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name):
            scope.store(name, value)
        case ast.Tuple(targets) | ast.List(targets):
            star = next((index for index, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
            if star is None:
                items = displays.unpacked(scope, value, len(targets))
            else:
                items = displays.unpacked_around(scope, value, star, len(targets) - star - 1)
            for each, item in zip(targets, items, strict=True):
                assign(scope, each.value if isinstance(each, ast.Starred) else each, item)
        case ast.Attribute(owner, name):
            word = scope.word(value)
            objects.set_attribute(scope, expressions.word(scope, owner), expressions.mangled(scope, name), word)
        case ast.Subscript(container, ast.Slice(start, stop, step)):
            new = scope.word(value)
            words = [expressions.word(scope, each) for each in (container, start, stop, step)]
            scope.code.do(f"py_set_slice({', '.join(each.c for each in (*words, new))})")
        case ast.Subscript(container, index):
            new, whole = scope.word(value), expressions.word(scope, container)
            scope.code.do(f"py_set_item({whole.c}, {expressions.word(scope, index).c}, {new.c})")


def _augment(scope: Scope, node: ast.AugAssign) -> None:
    def changed(old: Value) -> Value:
        return operators.in_place(scope, node.op, scope.word(old), expressions.value(scope, node.value))

    match node.target:
        case ast.Name(name):
            scope.store(name, changed(scope.load(name)))
        case ast.Attribute(owner, name):
            word, name = expressions.word(scope, owner), expressions.mangled(scope, name)
            objects.set_attribute(scope, word, name, changed(objects.attribute(scope, word, name)))
        case ast.Subscript(container, index):
            whole, at = expressions.word(scope, container), expressions.word(scope, index)
            new = scope.word(changed(expressions.item(scope, whole, at)))
            scope.code.do(f"py_set_item({whole.c}, {at.c}, {new.c})")


def _define(scope: Scope, node: ast.FunctionDef) -> None:
    decorators = [expressions.value(scope, each) for each in node.decorator_list]
    function: Value = functions.nested_function(scope, node)
    for decorator in reversed(decorators):
        function = calls.call(scope, decorator, arguments.Arguments((function,)))
    scope.store(node.name, function)


def _import(scope: Scope, node: ast.Import | ast.ImportFrom) -> None:
    """The name stands for a constant from here on, so nothing else in the function may bind it."""
    assert scope.definition is not None
    for alias in node.names:
        name, module = alias.asname or alias.name, node.module if isinstance(node, ast.ImportFrom) else alias.name
        if (
            module not in sys.stdlib_module_names
            or module not in sys.modules
            or scope.definition.bindings.count(name) != 1
        ):
            raise Unsupported("this `import` is not translated; move it to the top of the file")
        found = scope.unit.constants.at("module", module)
        scope.names[name] = found if isinstance(node, ast.Import) else objects.attribute(scope, found, alias.name)


def _delete(scope: Scope, target: ast.expr) -> None:
    match target:
        case ast.Subscript(container, ast.Slice(start, stop, step)):
            words = [expressions.word(scope, each).c for each in (container, start, stop, step)]
            scope.code.do(f"py_set_slice({', '.join(words)}, ABSENT)")
        case ast.Subscript(container, index):
            scope.code.do(f"py_delete_item({expressions.word(scope, container).c}, {expressions.word(scope, index).c})")
        case _:
            raise Unsupported("`del` is translated only for an item or a slice")


# Control


def _if(scope: Scope, node: ast.If) -> None:
    otherwise, end = scope.code.label(), scope.code.label()
    conditions.branch(scope, node.test, otherwise)
    block(scope, node.body)
    scope.code.jump(end)
    scope.code.place(otherwise)
    block(scope, node.orelse)
    scope.code.place(end)


def _loop(scope: Scope, node: ast.While | ast.For) -> None:
    code = scope.code
    broken, onward = code.label(), code.label()

    def body() -> None:
        scope.loops.append((onward, broken))
        block(scope, node.body)
        scope.loops.pop()
        code.place(onward)

    def for_item(item: Value) -> None:
        assert isinstance(node, ast.For)
        assign(scope, node.target, item)
        body()

    if isinstance(node, ast.For):
        if not filters.write_loop(scope, node, for_item):
            items = loops.iterable(scope, node.iter)
            scope.node = node
            loops.each(scope, items, for_item)
    else:
        finished, top = code.label(), code.place(code.label())
        code.do("py_spend(1)")
        conditions.branch(scope, node.test, finished)
        body()
        code.jump(top)
        code.place(finished)
    block(scope, node.orelse)
    code.place(broken)


# Exceptions. Only the class of one is kept, as a number.


def _error_class(value: Value) -> Any:
    if isinstance(value, Parts):
        return tuple(map(_error_class, value.items))
    if not (isinstance(value, Const) and isinstance(value.value, type) and issubclass(value.value, BaseException)):
        raise Unsupported("an exception that is held in a variable is not translated")
    return value.value


def _error_numbers(scope: Scope) -> dict[Any, int]:
    errors = (*_RUNTIME_ERRORS, *scope.unit.facts.noted("errors"))
    return {error: number for number, error in enumerate(errors, 1)}


def raising(scope: Scope, error: type) -> str:
    """A C statement. StopIteration goes no further than its own function, since a generator would change it."""
    if issubclass(error, StopIteration) and not scope.catches_stop:
        return 'py_hand_back("it raises an exception")'
    if error not in _RUNTIME_ERRORS:
        scope.unit.facts.note("errors", error)
    return f"py_raise({_error_numbers(scope)[error]})"


def _raise(scope: Scope, error: type, details: Sequence[ast.expr]) -> None:
    if scope.unit.catches_errors:  # or else the call is handed back, whatever its details do
        if not isinstance(error, type) or classes.own_method(error, "init"):
            raise Unsupported("an exception with its own __init__ is not translated")
        for detail in details:
            expressions.word(scope, detail)
    scope.code.stop(raising(scope, error))


def _caught_by(scope: Scope, handler: ast.ExceptHandler) -> Any:
    assert scope.definition is not None
    if not scope.definition.is_library:
        scope.unit.facts.note("catches errors", True)
    if handler.name and scope.definition.binds_otherwise(handler.name):
        raise Unsupported(f"{handler.name} is the name of both an exception and a variable")
    return BaseException if handler.type is None else _error_class(expressions.value(scope, handler.type))


def _is_suppress(scope: Scope, manager: ast.expr) -> bool:
    value = expressions.value(scope, manager)
    return isinstance(value, Const) and value.value is contextlib.suppress


def _try(scope: Scope, node: ast.Try) -> None:
    code = scope.code
    failed, succeeded, end = code.label(), code.label(), code.label()
    classes_caught = [_caught_by(scope, handler) for handler in node.handlers]
    catches_stop = scope.catches_stop
    scope.catches_stop |= any(issubclass(StopIteration, caught) for caught in classes_caught)
    with code.catching(failed):
        block(scope, node.body)
        code.jump(succeeded)
    scope.catches_stop = catches_stop
    code.place(succeeded)
    block(scope, node.orelse)
    code.jump(end)

    code.place(failed)
    for handler, caught in zip(node.handlers, classes_caught, strict=True):
        numbers = [number for error, number in _error_numbers(scope).items() if issubclass(error, caught)]
        other = code.label()
        code.jump_unless(other, " || ".join(f"py_machine.error == {number}" for number in numbers) or "0")
        block(scope, handler.body)  # a name that it gives the exception has no value
        code.jump(end)
        code.place(other)
    code.stop("py_raise(py_machine.error)")
    code.place(end)
