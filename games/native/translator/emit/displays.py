"""Builds tuples, lists, sets and dicts, and takes sequences apart."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..constants import Const
from ..errors import Unsupported
from ..kinds import Kind
from ..reading import SOURCE, Comprehension
from . import arguments, expressions, loops
from .code import c_array
from .values import Parts, Span, Stream, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope


def items_of(scope: Scope, nodes: Sequence[ast.expr]) -> tuple[Value | arguments.Spread, ...]:
    """The items of a display or the arguments of a call, some of which may have a star."""
    items: list[Value | arguments.Spread] = []
    for node in nodes:
        value = expressions.value(scope, node.value if isinstance(node, ast.Starred) else node)
        if not isinstance(node, ast.Starred):
            items.append(value)
        elif isinstance(value, Parts):
            items += value.items
        elif node is nodes[-1] or all(
            isinstance(each, ast.Name | ast.Constant) for each in nodes[nodes.index(node) + 1 :]
        ):
            items.append(arguments.Spread(collected(scope, value)))
        else:  # a later item may change it
            items.append(arguments.Spread(scope.code.let(f"py_snapshot({collected(scope, value).c})")))
    return tuple(items)


def display(scope: Scope, node: ast.Tuple | ast.List | ast.Set) -> Value:
    if isinstance(node, ast.Set):
        return _set(scope, node)
    items = items_of(scope, node.elts)
    plain = arguments.Arguments(items).plain
    if isinstance(node, ast.Tuple) and plain is not None:
        return Parts(tuple(scope.word(each) if isinstance(each, Stream) else each for each in plain))
    return sequence(scope, tuple if isinstance(node, ast.Tuple) else list, items)


def sequence(scope: Scope, kind: Kind, items: Sequence[Value | arguments.Spread]) -> Word:
    code = scope.code
    first = next((index for index, each in enumerate(items) if isinstance(each, arguments.Spread)), len(items))
    words = [scope.word(each) for each in arguments.Arguments(tuple(items[:first])).exactly(first)]
    result = code.let(f"py_sequence_of(K_LIST, {c_array(words)})", list)
    for item in items[first:]:
        if isinstance(item, arguments.Spread):
            code.do(f"py_method_extend({result.c}, {item.items.c})")
        else:
            code.do(f"py_append({result.c}, {scope.word(item).c})")
    return result if kind is list else code.let(f"py_freeze({result.c})", tuple)


def is_literal(node: ast.expr) -> bool:
    try:
        hash(ast.literal_eval(node))
    except (ValueError, TypeError):
        return False
    return True


def _set(scope: Scope, node: ast.Set) -> Word:
    """Python builds a set of literals by way of a constant, which gives it another order."""
    if len(node.elts) > 2 and all(map(is_literal, node.elts)):
        constant = scope.word(scope.unit.constants.at("literal", ast.unparse(node)))
        return scope.code.let(f"py_builtin_set({constant.c})", set)
    items = items_of(scope, node.elts)
    result = scope.code.let("py_builtin_set(ABSENT)", set)
    for item in items:
        if isinstance(item, arguments.Spread):
            scope.code.do(f"py_method_update({result.c}, {item.items.c})")
        else:
            scope.code.do(f"py_method_add({result.c}, {scope.word(item).c})")
    return result


def mapping(scope: Scope, pairs: Sequence[tuple[Value | None, Value]]) -> Word:
    """A pair with no key is a `**mapping`."""
    result = scope.code.let("py_new_dict(ABSENT)", dict)
    for key, value in pairs:
        if key is None:
            scope.code.do(f"py_dict_update({result.c}, py_as_dict({scope.word(value).c}))")
        else:
            scope.code.do(f"py_dict_put({result.c}, {scope.word(key).c}, {scope.word(value).c})")
    return result


def comprehension(scope: Scope, node: Comprehension) -> Value:
    assert scope.definition is not None
    if any(clause.is_async for clause in node.generators):
        raise Unsupported("`async` is not translated")
    stream = Stream(scope.definition.nested(node), {SOURCE: loops.iterable(scope, node.generators[0].iter)}, scope)
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        return stream if isinstance(node, ast.GeneratorExp) else collected(scope, stream)
    is_set = isinstance(node, ast.SetComp)
    result = scope.code.let("py_builtin_set(ABSENT)", set) if is_set else mapping(scope, [])

    def add(item: Value) -> None:
        words = [scope.word(each).c for each in ([item] if is_set else unpacked(scope, item, 2))]
        scope.code.do(f"{'py_method_add' if is_set else 'py_dict_put'}({result.c}, {', '.join(words)})")

    loops.each(scope, stream, add)
    return result


def collected(scope: Scope, value: Value) -> Word:
    """For a value that is only to be gone through at once: a new list in place of a generator or a range."""
    if not isinstance(value, Stream | Span):
        return scope.word(value)
    result = sequence(scope, list, [])
    loops.each(scope, value, lambda item: scope.code.do(f"py_append({result.c}, {scope.word(item).c})"))
    return result


def unpacked(scope: Scope, value: Value, count: int, is_call: bool = False) -> Sequence[Value]:
    """With the wrong number of items, an assignment raises ValueError, but a call does not."""
    if isinstance(value, Parts) and len(value.items) == count:
        return value.items
    whole, items = collected(scope, value), [scope.code.variable() for _ in range(count)]
    copies = "".join(f" {name} = out[{index}];" for index, name in enumerate(items))
    scope.code.do(f"{{ V out[{max(count, 1)}]; py_unpack({whole.c}, {count}, out, {int(is_call)});{copies} }}")
    return [Word(name, str if whole.kind is str else object) for name in items]


def unpacked_around(scope: Scope, value: Value, before: int, after: int) -> list[Value]:
    """For `first, *rest, last = value`."""
    code = scope.code
    whole = code.let(f"py_builtin_list({collected(scope, value).c})", list).c
    code.do(f"if (LENGTH({whole}) < {before + after}) py_raise(VALUE_ERROR)")
    return [
        *(code.let(f"ITEMS({whole})[{index}]") for index in range(before)),
        code.let(f"py_slice({whole}, INT({before}), {scope.word(Const(-after or None)).c})", list),
        *(code.let(f"ITEMS({whole})[LENGTH({whole}) - {after - index}]") for index in range(after)),
    ]
