"""Reads a Python function: its syntax tree, its parameters and the names that it binds."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from .errors import Unsupported

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
FunctionNode = ast.FunctionDef | ast.Lambda

SOURCE = ".0"  # the parameter by which a comprehension is given its first iterable


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...] = ()
    keyword_only: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    rest: str | None = None  # *args
    rest_keywords: str | None = None  # **kwargs
    positional_only: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.positional, *self.keyword_only, *filter(None, (self.rest, self.rest_keywords)))


@dataclass(frozen=True)
class Definition:
    """A function, a lambda or a comprehension. The last is read as the generator that it stands for."""

    node: FunctionNode | Comprehension
    file: str
    home: int  # the constant that is the outermost function around it, whose globals it sees
    is_library: bool

    def nested(self, node: FunctionNode | Comprehension) -> Definition:
        return _interned(Definition(node, self.file, self.home, self.is_library))

    @cached_property
    def body(self) -> list[ast.stmt]:
        node = self.node
        if isinstance(node, ast.FunctionDef):
            return node.body
        if isinstance(node, ast.Lambda):
            return [ast.copy_location(ast.Return(node.body), node)]
        item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
        body: ast.stmt = ast.Expr(ast.Yield(item))
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                body = ast.If(test, [body], [])
            source = ast.Name(SOURCE, ast.Load()) if clause is node.generators[0] else clause.iter
            body = ast.For(clause.target, source, [body], [])
        return [ast.fix_missing_locations(ast.copy_location(body, node))]

    @cached_property
    def signature(self) -> Signature:
        if isinstance(self.node, Comprehension):
            return Signature((SOURCE,))
        given = self.node.args
        return Signature(
            tuple(each.arg for each in (*given.posonlyargs, *given.args)),
            tuple(each.arg for each in given.kwonlyargs),
            tuple(self.defaults),
            given.vararg.arg if given.vararg else None,
            given.kwarg.arg if given.kwarg else None,
            tuple(each.arg for each in given.posonlyargs),
        )

    @cached_property
    def annotations(self) -> dict[str, str]:
        """Of the parameters, where they are sure to hold: in the library, and for a comprehension."""
        if isinstance(self.node, Comprehension):
            return {SOURCE: "Items"}
        given = [*self.node.args.posonlyargs, *self.node.args.args] if self.is_library else []
        return {each.arg: each.annotation.id for each in given if isinstance(each.annotation, ast.Name)}

    @cached_property
    def returns_only_at_its_end(self) -> bool:
        return [node for node in self._own_nodes if isinstance(node, ast.Return)] == self.body[-1:]

    @cached_property
    def defaults(self) -> dict[str, ast.expr]:
        if isinstance(self.node, Comprehension):
            return {}
        given = self.node.args
        positional = [*given.posonlyargs, *given.args]
        pairs = zip(positional[len(positional) - len(given.defaults) :], given.defaults, strict=True)
        keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
        return {name.arg: default for name, default in (*pairs, *keywords) if default is not None}

    @cached_property
    def bindings(self) -> list[str]:
        """A name for each place at which its body binds one."""
        return [name for node in self._own_nodes if (name := _name_bound_by(node))]

    @cached_property
    def assigned(self) -> list[str]:
        """The local names that its body binds. A walrus in a comprehension binds one of the function around that."""
        nodes = self._own_nodes
        walruses = [each.target.id for each in _outside_functions(self.body) if isinstance(each, ast.NamedExpr)]
        outer = [name for node in nodes if isinstance(node, ast.Nonlocal | ast.Global) for name in node.names]
        if isinstance(self.node, Comprehension):
            outer = walruses
        return [name for name in dict.fromkeys([*self.bindings, *walruses]) if name not in outer]

    @cached_property
    def reassigned(self) -> set[str]:
        """The names that may get a new value after the call has begun."""
        shared = (node.names for node in self._all_nodes if isinstance(node, ast.Nonlocal))
        return {*self.assigned, *(name for names in shared for name in names)}

    @cached_property
    def outer_names(self) -> list[str]:
        """The names that it may take from the functions around it."""
        used = dict.fromkeys(node.id for node in self._all_nodes if isinstance(node, ast.Name))
        return [name for name in used if name not in (*self.assigned, *self.signature.names, SOURCE)]

    @cached_property
    def yields(self) -> int:
        return sum(isinstance(node, ast.Yield | ast.YieldFrom) for node in self._own_nodes)

    @cached_property
    def has_try(self) -> bool:
        return any(isinstance(node, ast.Try | ast.With) for node in self._own_nodes)

    @cached_property
    def size(self) -> int:
        return sum(isinstance(node, ast.expr | ast.stmt) for node in self._all_nodes)

    def binds_otherwise(self, name: str) -> bool:
        """Whether a name that `except` binds may get a value in another way too."""
        others = (node for node in self._all_nodes if not isinstance(node, ast.ExceptHandler))
        return name not in self.assigned or name in (*self.signature.names, *map(_name_bound_by, others))

    def only_loops_over(self, name: str) -> bool:
        """Whether all that it does with a parameter is to go through it, once."""
        uses = sum(isinstance(node, ast.Name) and node.id == name for node in self._all_nodes)
        loops = (each for each in self.body if isinstance(each, ast.For))
        return uses == 1 and any(isinstance(each.iter, ast.Name) and each.iter.id == name for each in loops)

    @cached_property
    def _own_nodes(self) -> list[ast.AST]:
        return list(_outside_functions(self.body, also_comprehensions=True))

    @cached_property
    def _all_nodes(self) -> list[ast.AST]:
        return [node for statement in self.body for node in ast.walk(statement)]


@lru_cache(maxsize=4096)
def definition_of(function: FunctionType, home: int, is_library: bool) -> Definition:
    code = function.__code__
    lines = tuple(linecache.getlines(code.co_filename, function.__globals__))
    found = [node for node in _functions_in(lines).get(code.co_firstlineno, []) if _is_source_of(node, code)]
    if not found:
        raise Unsupported(f"the source of {code.co_name}() cannot be read")
    outermost = max(found, key=lambda node: (node.lineno, node.col_offset))  # of nested lambdas, the last that fits
    return _interned(Definition(outermost, Path(code.co_filename).name, home, is_library))


@lru_cache(maxsize=4096)
def _interned(definition: Definition) -> Definition:
    """Equal definitions share what has been worked out about them."""
    return definition


@lru_cache(maxsize=32)
def _functions_in(lines: tuple[str, ...]) -> dict[int, list[FunctionNode]]:
    """By their first line, which may be a decorator's."""
    found: dict[int, list[FunctionNode]] = {}
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, FunctionNode):
            found.setdefault([*getattr(node, "decorator_list", ()), node][0].lineno, []).append(node)
    return found


def _is_source_of(node: FunctionNode, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        return node.name == code.co_name
    if code.co_name != "<lambda>":
        return False
    # Several lambdas may share a line. Each instruction says which part of the source it came from.
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    spans: list[Any] = [each for each in code.co_positions() if each[2] or each[3]]
    return bool(spans) and all(start <= (line, at) and (last, to) <= end for line, last, at, to in spans)


def _outside_functions(nodes: list[ast.stmt], also_comprehensions: bool = False) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [*reversed(nodes)]
    while waiting:
        yield (node := waiting.pop())
        if not (isinstance(node, FunctionNode) or (also_comprehensions and isinstance(node, Comprehension))):
            waiting += reversed([*ast.iter_child_nodes(node)])


def _name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()):
            return name
        case ast.FunctionDef() | ast.ClassDef() | ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return node.name
        case ast.alias(name, alias):
            return alias or name.partition(".")[0]
    return None
