"""Decides what a call calls: a user's function or class, the library, the runtime, or a value that is not known."""

from __future__ import annotations

import ast
from dataclasses import replace
from types import FunctionType
from typing import TYPE_CHECKING

from ....state import State
from ... import library
from ...recipe import is_cached, is_routine
from .. import classes
from ..constants import Const
from ..errors import Unsupported
from ..kinds import Closure
from ..primitives import primitives
from . import arguments, constructors, displays, expressions, functions, objects, special_calls
from .code import c_array, negated
from .values import ABSENT, Span, Stream, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope

# These use up a generator at once and see nothing else meanwhile, so they may as well be given its items in a list.
_COLLECTING = ("builtin_deque", "method_join", "builtin_list", "builtin_tuple")
_MOST_SPREAD = 4  # arguments, in a call of something that is not known at translation


def call_node(scope: Scope, node: ast.Call) -> Value:
    match node.func:
        case ast.Attribute(ast.Call(ast.Name("super"), []), name):
            return objects.call_inherited(scope, name, _arguments(scope, node))
        case ast.Attribute(owner, name):
            receiver, name = expressions.value(scope, owner), expressions.mangled(scope, name)
            if scope.unit.catches_errors and not isinstance(receiver, Const) and not displays.are_simple(node.args):
                receiver = scope.word(receiver)
                objects.require_method(scope, receiver, name)  # before an argument can raise an error that is caught
            return objects.call_method(scope, receiver, name, _arguments(scope, node))
    callee = expressions.value(scope, node.func)
    return call(scope, callee, _arguments(scope, node))


def _arguments(scope: Scope, node: ast.Call) -> arguments.Arguments:
    positional = displays.items_of(scope, node.args)
    values = [(each.arg, expressions.value(scope, each.value)) for each in node.keywords]
    spread = [(None, value) for name, value in values if name is None]
    if len(spread) > 1:
        raise Unsupported("a call with ** twice is not translated")
    keywords = {name: value for name, value in values if name is not None}
    scope.node = node
    return arguments.Arguments(positional, keywords, displays.mapping(scope, spread) if spread else None)


def call(scope: Scope, callee: Value, given: arguments.Arguments) -> Value:
    if isinstance(callee, Const) and is_routine(callee.value):
        return _call_constant(scope, callee, given)
    function = scope.word(callee)
    if isinstance(function.kind, Closure):
        return functions.call_closure(scope, function, given)
    if given.keywords or given.more_keywords:
        raise Unsupported("keyword arguments to a function that is held in a variable are not translated")
    for count in range(_MOST_SPREAD + 1) if given.plain is None else [len(given.plain)]:
        scope.unit.facts.note("counts of arguments", count)
    if given.plain is None:
        whole = displays.sequence(scope, list, given.positional).c
        return scope.code.let(f"py_call({function.c}, LENGTH({whole}), ITEMS({whole}))")
    return scope.code.let(f"py_call({function.c}, {c_array([scope.word(each) for each in given.plain])})")


def is_readable(function: FunctionType) -> bool:
    """Whether its own source is to be translated."""
    module = function.__globals__.get("__name__", "")
    return module == State.__module__ or classes.is_translated(module)


def _call_constant(scope: Scope, callee: Const, given: arguments.Arguments) -> Value:
    routine = callee.value
    if is_cached(routine):
        inner = scope.unit.constants.at("attribute", callee, "__wrapped__")
        if isinstance(inner.value, FunctionType) and is_readable(inner.value):
            return functions.call_function(scope, inner, given, is_cached=True)
        return call(scope, inner, given)
    if isinstance(routine, FunctionType) and is_readable(routine) and routine.__name__ not in primitives():
        return functions.call_function(scope, callee, given)
    if isinstance(routine, type) and classes.is_users(routine):
        return constructors.construct(scope, callee, given)
    if type(routine) is type(str.upper):
        return _call_unbound(scope, callee, given)
    return call_named(scope, _library_name(routine), given)


def _call_unbound(scope: Scope, method: Const, given: arguments.Arguments) -> Value:
    """As in `str.upper(text)` or `set.union(*sets)`."""
    positional = given.positional
    if not positional or isinstance(positional[0], arguments.Spread):
        whole = displays.sequence(scope, list, positional).c
        scope.code.do(f"if (!LENGTH({whole})) py_wrong_kind()")
        rest = scope.code.let(f"py_slice({whole}, INT(1), PY_NONE)", list)
        positional = (scope.code.let(f"ITEMS({whole})[0]"), arguments.Spread(rest))
    owner = scope.word(arguments.Arguments(positional[:1]).exactly(1)[0])
    is_fit = special_calls.is_instance(scope, owner, Const(method.value.__objclass__))
    scope.code.do(f"if ({negated(is_fit)}) py_wrong_kind()")
    return call_named(scope, f"method_{method.value.__name__}", replace(given, positional=(owner, *positional[1:])))


def _library_name(routine: FunctionType) -> str:
    """Such as `builtin_len`, `math_sqrt` or `itertools_chain_from_iterable`."""
    if library.holds(getattr(routine, "__module__", None)):
        return routine.__name__
    owner = routine if getattr(routine, "__module__", None) else getattr(routine, "__self__", None)
    module = getattr(owner, "__module__", "builtins").lstrip("_").replace("builtins", "builtin")
    return f"{module}_{routine.__qualname__.replace('.', '_').lower()}"


def is_named(name: str) -> bool:
    return name in special_calls.SPECIAL or name in primitives() or name in library.FUNCTIONS


def call_named(scope: Scope, name: str, given: arguments.Arguments) -> Value:
    """Call one of Python's own functions or methods. The library may have a form of it for each count of arguments."""
    if name in special_calls.SPECIAL and (result := special_calls.SPECIAL[name](scope, given)) is not None:
        return result
    if name in primitives():
        return _call_primitive(scope, name, given)
    for form in (f"{name}_{len(given.plain)}" if given.plain is not None else name, name):
        if form in library.FUNCTIONS:
            return functions.call_function(scope, scope.unit.library(form), given)
    module, _, rest = name.partition("_")
    shown = {"builtin": f"{rest}()", "method": f"the method {rest}()"}.get(module, f"{module}.{rest}()")
    raise Unsupported(f"{shown} is not translated")


def _call_primitive(scope: Scope, name: str, given: arguments.Arguments) -> Value:
    primitive = primitives()[name]

    def call(bound: arguments.Bound) -> Value:
        if name in ("builtin_set", "builtin_frozenset") and isinstance(bound["iterable"], Stream | Span):
            members = displays.set_of(scope, bound["iterable"])
            scope.code.do(f"HEAD({members.c})->kind = {'K_SET' if primitive.result is set else 'K_FROZENSET'}")
            return Word(members.c, primitive.result)
        words = [
            displays.collected(scope, each) if name in _COLLECTING else scope.word(each) for each in bound.values()
        ]
        if name in ("builtin_list", "builtin_tuple") and isinstance(bound["iterable"], Stream | Span):
            return words[0] if primitive.result is list else scope.code.let(f"py_freeze({words[0].c})", tuple)
        kind = primitive.result_for([word.kind for word in words])
        return scope.code.let(f"{primitive.c_name}({', '.join(word.c for word in words)})", kind)

    return arguments.bind(scope, primitive.signature, given, lambda _: ABSENT, call)
