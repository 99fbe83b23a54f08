"""Speeds up the commonest loop in a board game, which looks for one kind of cell:

    for index, cell in enumerate(self.board):
        if cell == me: ...

The processor cannot foresee that test, and each wrong guess costs as much as ten cells. So the cells that may pass are
found first, with no branches, and the loop then visits only those.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..constants import Const
from . import expressions
from .values import Parts, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope


def write_loop(scope: Scope, node: ast.For, body: Callable[[Value], None]) -> bool:
    """Returns whether the loop was of this form. If not, nothing is written."""
    match node:
        case ast.For(ast.Tuple([ast.Name(index), ast.Name(cell)]), ast.Call(ast.Name("enumerate"), [board], [])):
            sought, function = _sought(node.body, cell), scope.load("enumerate")
        case _:
            return False
    if not (sought and isinstance(function, Const) and function.value is enumerate and index != cell):
        return False
    if not (_is_steady(scope, node, sought) and _are_private(scope, node, {index, cell})):
        return False
    mark = scope.code.mark()
    cells, wanted = expressions.word(scope, board), _if_sure_to_exist(scope, sought)
    if cells.kind is not tuple or wanted is None:
        scope.code.go_back(mark)
        return False
    _write(scope, cells, wanted, body)
    return True


def _sought(body: list[ast.stmt], cell: str) -> ast.expr | None:
    """What `cell` must equal for the body to do anything."""
    match body:
        case [ast.If(ast.Compare(ast.Name(name), [ast.Eq() | ast.Is()], [sought]), _, [])] if name == cell:
            return sought
        case [ast.If(ast.Compare(ast.Name(name), [ast.NotEq() | ast.IsNot()], [sought]), [ast.Continue()], []), *_]:
            return sought if name == cell else None
    return None


def _names_in(node: ast.AST, names: set[str]) -> list[ast.Name]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in names]


def _is_steady(scope: Scope, loop: ast.For, sought: ast.expr) -> bool:
    """Whether it is the same each time round: a literal, or a name that neither the loop nor another function binds."""
    assert scope.definition is not None
    if not isinstance(sought, ast.Name):
        return isinstance(sought, ast.Constant)
    if any(
        isinstance(each, ast.Nonlocal | ast.Match | ast.Yield | ast.YieldFrom)
        for each in ast.walk(scope.definition.node)
    ):
        return False
    is_outer = scope.around is not None and sought.id not in scope.names
    return not is_outer and all(isinstance(each.ctx, ast.Load) for each in _names_in(loop, {sought.id}))


def _are_private(scope: Scope, loop: ast.For, names: set[str]) -> bool:
    """Whether only the loop's own body can see its variables, which are not set for the cells that are passed over."""
    assert scope.definition is not None
    if not isinstance(scope.definition.node, ast.FunctionDef):
        return False
    is_shared = any(
        isinstance(each, ast.Lambda | ast.FunctionDef | ast.GeneratorExp) and _names_in(each, names)
        for each in ast.walk(loop)
    )
    return not (is_shared or loop.orelse) and len(_names_in(loop, names)) == len(
        _names_in(scope.definition.node, names)
    )


def _if_sure_to_exist(scope: Scope, sought: ast.expr) -> Word | None:
    if isinstance(sought, ast.Name) and not scope.has_value(sought.id):
        return None
    return expressions.word(scope, sought)


def _write(scope: Scope, cells: Word, wanted: Word, body: Callable[[Value], None]) -> None:
    code = scope.code
    source, start, left, end = code.let(f"py_iterable({cells.c})").c, code.let("-64").c, code.let("0").c, code.label()
    top = code.place(code.label())
    code.do(
        f"while (!{left} && ({start} += 64) < LENGTH({source})) {left} = py_candidates({source}, {start}, {wanted.c})"
    )
    code.jump(end, f"!{left}")
    index = code.let(f"INT({start} + __builtin_ctzll({left}))", int)
    code.do(f"{left} = (uint64_t){left} & ((uint64_t){left} - 1)")
    body(Parts((index, code.let(f"ITEMS({source})[NUMBER({index.c})]"))))
    code.jump(top)
    code.place(end)
