"""Builds tuples, lists, sets and dicts, and takes sequences apart."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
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
        else:
            later, whole = nodes[nodes.index(node) + 1 :], collected(scope, value)
            if later:  # which may change it, or be changed as it is gone through
                is_safe = f"IS_PACKED({whole.c}) || IS_SEQUENCE({whole.c})" if are_simple(later) else "0"
                whole = scope.code.let(f"{is_safe} ? {whole.c} : py_builtin_tuple({whole.c})")
            items.append(arguments.Spread(whole))
    return tuple(items)


def are_simple(nodes: Sequence[ast.expr]) -> bool:
    """Whether working them out can neither change anything nor raise an error that is caught."""
    return all(isinstance(each, ast.Name | ast.Constant) for each in nodes)


def parts(scope: Scope, items: Sequence[Value]) -> Parts:
    """A generator is started, since it might otherwise be started once for each use of the tuple."""
    return Parts(tuple(scope.word(each) if isinstance(each, Stream) else each for each in items))


def display(scope: Scope, node: ast.Tuple | ast.List | ast.Set) -> Value:
    if isinstance(node, ast.Set):
        return _set(scope, node)
    items = items_of(scope, node.elts)
    plain = arguments.Arguments(items).plain
    if isinstance(node, ast.Tuple) and plain is not None:
        return parts(scope, plain)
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


def folded_set(scope: Scope, node: ast.Set) -> Const | None:
    """The frozenset that Python's compiler has made of a display of constants. It has an order of its own."""
    assert scope.definition is not None
    if any(isinstance(each, ast.Name | ast.Starred) for each in ast.walk(node)):
        return None
    try:
        return scope.unit.constants.at("folded", scope.definition.home, ast.unparse(node))
    except LookupError:
        return None


def _set(scope: Scope, node: ast.Set) -> Word:
    if len(node.elts) > 2 and (constant := folded_set(scope, node)):
        return scope.code.let(f"py_builtin_set({scope.word(constant).c})", set)
    result = scope.code.let("py_builtin_set(ABSENT)", set)
    for item in node.elts:
        method, given = ("update", item.value) if isinstance(item, ast.Starred) else ("add", item)
        scope.code.do(f"py_method_{method}({result.c}, {expressions.word(scope, given).c})")
    return result


def set_of(scope: Scope, items: Value) -> Word:
    result = scope.code.let("py_builtin_set(ABSENT)", set)
    loops.each(scope, items, lambda item: scope.code.do(f"py_method_add({result.c}, {scope.word(item).c})"))
    return result


def mapping(scope: Scope, pairs: Iterable[tuple[Value | None, Value]]) -> Word:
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
    if isinstance(node, ast.SetComp):
        return set_of(scope, stream)
    result = mapping(scope, [])

    def add(pair: Value) -> None:
        scope.code.do(f"py_dict_put({result.c}, {', '.join(scope.word(each).c for each in unpacked(scope, pair, 2))})")

    loops.each(scope, stream, add)
    return result


def collected(scope: Scope, value: Value, most: int | None = None) -> Word:
    """For a value that is only to be gone through at once: a new list in place of a generator or a range."""
    if not isinstance(value, Stream | Span):
        return scope.word(value)
    result, full = sequence(scope, list, []), scope.code.label()

    def add(item: Value) -> None:
        scope.code.do(f"py_append({result.c}, {scope.word(item).c})")
        scope.code.jump(full, "0" if most is None else f"LENGTH({result.c}) == {most}")

    loops.each(scope, value, add)
    scope.code.place(full)
    return result


def unpacked(scope: Scope, value: Value, count: int, is_call: bool = False) -> Sequence[Value]:
    """With the wrong number of items, an assignment raises ValueError, but a call does not."""
    if isinstance(value, Parts) and len(value.items) == count:
        return value.items
    whole, items = collected(scope, value, most=count + 1), [scope.code.variable() for _ in range(count)]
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
