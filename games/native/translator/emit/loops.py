"""Goes through the items of anything that can be iterated."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from ..kinds import ANY, join
from . import arguments, displays, expressions, functions, objects
from .values import Parts, Span, Stream, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

Body = Callable[[Value], None]


def iterable(scope: Scope, node: ast.expr) -> Value:
    """The value of an expression that nothing but a loop will see."""
    if isinstance(node, ast.Set) and (constant := displays.folded_set(scope, node)):
        return constant
    match node:
        case ast.Call(ast.Attribute(owner, "items"), [], []) if not objects.classes_with(scope, "items"):
            source = expressions.word(scope, owner)
            given = arguments.Arguments((source, scope.code.let(f"py_builtin_stamp({source.c})", int)))
            return functions.call_function(scope, scope.unit.library("loop_over_dict"), given)
    if isinstance(node, ast.List):
        node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
    return expressions.value(scope, node)


def each(scope: Scope, items: Value, body: Body) -> None:
    """Write a loop. `body` is called once, to write what is done with each item."""
    if isinstance(items, Stream) and functions.can_inline(scope, items):
        functions.inline_generator(scope, items, body)
    elif isinstance(items, Span):
        _count(scope, items, body)
    elif isinstance(items, Parts) and items.items and not scope.code.is_generator:
        _over_array(scope, [scope.word(item) for item in items.items], body)
    elif (word := scope.word(items)).kind is str:
        length = scope.code.let(f"py_builtin_len({word.c})", int)
        span = Span(Word("0", int), length, Word("INT(1)", int))
        _count(scope, span, lambda index: body(expressions.item(scope, word, scope.word(index))))
    else:
        _over_any(scope, word, body)


def _count(scope: Scope, span: Span, body: Body) -> None:
    code, stop, step = scope.code, span.stop.c, span.step.c
    number, end = code.let(span.start.c).c, code.label()
    code.do(f"py_begin_counting({number}, {stop}, {step})")
    top = code.place(code.label())
    code.jump(end, f"{step} > 0 ? {number} >= {stop} : {number} <= {stop}")
    body(code.let(number, int))
    code.do(f"{number} = py_next_count({number}, {step})")
    code.jump(top)
    code.place(end)


def _over_array(scope: Scope, words: list[Word], body: Body) -> None:
    code = scope.code
    array, index = code.array([word.c for word in words]), code.variable()
    with code.unrolled(index, len(words)):
        body(code.let(f"{array}[{index}]", reduce(join, (word.kind for word in words))))


def _over_any(scope: Scope, items: Word, body: Body) -> None:
    """The length is read each time, since a list may grow during the loop."""
    code = scope.code
    source, index, item, end = code.let(f"py_iterable({items.c})").c, code.let("0").c, code.variable(), code.label()
    top = code.place(code.label())
    take = f"LIKELY({index} < LENGTH({source})) ? ({item} = ITEMS({source})[{index}++], 0)"
    code.jump(end, f"{take} : ({item} = py_more({source})) == ABSENT")
    body(Word(item, ANY))
    code.jump(top)
    code.place(end)
