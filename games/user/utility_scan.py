"""Reads a game's greatest utility off its source, where the source leaves no doubt.

Most games end in `return -1 if seat == self.turn else 1`. Their authors need not also declare `max_utility`.
"""

import ast
import linecache
import math
import sys
from functools import lru_cache

from ..keys import LIBRARIES


def scanned_max_utility(rules: type) -> float:
    """Scan the file in which `rules` is defined."""
    path = getattr(sys.modules.get(rules.__module__), "__file__", None)
    return max_utility_in("".join(linecache.getlines(path or "")))


@lru_cache(maxsize=64)
def max_utility_in(source: str) -> float:
    """Return infinity, unless the file holds every `utility` of the game, and each returns only literals."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # the file has changed since it was run
        return math.inf
    methods = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == "utility"]
    if any(method.decorator_list for method in methods) or any(map(_may_bring_a_utility, nodes)):
        return math.inf
    returned = (node.value for method in methods for node in ast.walk(method) if isinstance(node, ast.Return))
    return max(map(_greatest, returned), default=math.inf)


def _may_bring_a_utility(node: ast.AST) -> bool:
    """Whether the node imports another file of the author's, or assigns the name `utility`."""
    match node:
        case ast.Import(names):
            return any(each.name.partition(".")[0] not in LIBRARIES for each in names)
        case ast.ImportFrom(module):
            return (module or "").partition(".")[0] not in LIBRARIES
        case ast.Name("utility", ast.Store()) | ast.Attribute(_, "utility", ast.Store()) | ast.Constant("utility"):
            return True
    return False


def _greatest(expression: ast.expr | None) -> float:
    match expression:
        case ast.Constant(int() | float() as number):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.UnaryOp(ast.UAdd(), operand):
            return _greatest(operand)
        case ast.IfExp(_, one, other):
            return max(_greatest(one), _greatest(other))
    return math.inf
