"""Matches the arguments of a call with the parameters of what it calls."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..constants import Const
from ..errors import Unsupported
from ..reading import Signature
from . import displays
from .code import Meeting
from .values import ABSENT, Value, Word

if TYPE_CHECKING:
    from .scopes import Scope


@dataclass(frozen=True)
class Spread:
    """`*items`, where their number is known only at run time."""

    items: Word


@dataclass(frozen=True)
class Arguments:
    positional: tuple[Value | Spread, ...] = ()
    keywords: Mapping[str, Value] = field(default_factory=dict)
    more_keywords: Word | None = None  # `**mapping`, as a dict of this call's own

    def after(self, first: Value) -> Arguments:
        return replace(self, positional=(first, *self.positional))

    @property
    def plain(self) -> tuple[Value, ...] | None:
        """The positional arguments, if their number is known."""
        plain = tuple(each for each in self.positional if not isinstance(each, Spread))
        return plain if len(plain) == len(self.positional) else None

    def exactly(self, count: int) -> tuple[Value, ...]:
        if self.plain is None or len(self.plain) != count or self.keywords or self.more_keywords:
            raise Unsupported("a call with these arguments is not translated")
        return self.plain


Bound = dict[str, Value]
Default = Callable[[str], Value]


def bind(
    scope: Scope, signature: Signature, arguments: Arguments, default: Default, then: Callable[[Bound], Value]
) -> Value:
    """Give `then` a value for each parameter. Where a spread may have several lengths, it is called for each."""
    given, fixed = arguments.positional, len(signature.positional)
    spreads = [index for index, each in enumerate(given) if isinstance(each, Spread)]
    if not spreads or (signature.rest and spreads[0] >= fixed):
        return then(_matched(scope, signature, arguments, default))
    named = [name for name in signature.positional if name not in arguments.keywords]
    fewest = 0 if arguments.more_keywords else sum(name not in signature.optional for name in named)
    if len(spreads) == 1 and fewest == len(named) and not signature.rest:
        at, spread = spreads[0], given[spreads[0]]
        assert isinstance(spread, Spread)
        if (count := fewest - len(given) + 1) < 0:
            raise Unsupported("the call has too many arguments")
        items = displays.unpacked(scope, spread.items, count, is_call=True)
        return bind(
            scope, signature, replace(arguments, positional=(*given[:at], *items, *given[at + 1 :])), default, then
        )

    whole, meeting = displays.sequence(scope, list, given), Meeting(scope.code)
    for count in range(fewest, len(named) + 1):
        other = scope.code.label()
        is_open = bool(signature.rest) and count == len(named)
        scope.code.jump(other, f"LENGTH({whole.c}) {'<' if is_open else '!='} {count}")
        taken: list[Value | Spread] = [scope.code.let(f"ITEMS({whole.c})[{index}]") for index in range(count)]
        if is_open:
            taken.append(Spread(scope.code.let(f"py_slice({whole.c}, INT({count}), PY_NONE)", list)))
        meeting.arrive(
            scope.word(then(_matched(scope, signature, replace(arguments, positional=tuple(taken)), default)))
        )
        scope.code.place(other)
    scope.code.stop("py_wrong_kind()")
    return meeting.result()


def _matched(scope: Scope, signature: Signature, arguments: Arguments, default: Default) -> Bound:
    fixed, named = len(signature.positional), (*signature.positional, *signature.keyword_only)
    first, rest = arguments.positional[:fixed], arguments.positional[fixed:]
    bound: Bound = dict(zip(signature.positional, Arguments(first).exactly(len(first)), strict=False))
    others = {name: value for name, value in arguments.keywords.items() if name not in named}
    if (rest and not signature.rest) or (others and not signature.rest_keywords) or bound.keys() & arguments.keywords:
        raise Unsupported("a call with these arguments is not translated")
    more = arguments.more_keywords
    if arguments.keywords.keys() & signature.positional_only or (
        more and (signature.rest_keywords or set(signature.positional_only) - bound.keys())
    ):
        raise Unsupported("a call with these keywords is not translated")
    bound |= {name: value for name, value in arguments.keywords.items() if name in named}

    for name in (name for name in named if name not in bound):
        if name not in signature.optional and more is None:
            raise Unsupported(f"the call lacks the argument {name}")
        bound[name] = default(name) if name in signature.optional else ABSENT
        if more is not None:
            bound[name] = _taken_from(scope, more, name, bound[name], name in signature.optional)
    if signature.rest:
        plain = Arguments(rest).plain
        bound[signature.rest] = displays.sequence(scope, tuple, rest) if plain is None else displays.parts(scope, plain)
    if signature.rest_keywords:
        bound[signature.rest_keywords] = displays.mapping(scope, [(Const(name), others[name]) for name in others])
    elif more is not None:
        scope.code.do(f"if (LENGTH({more.c})) py_wrong_kind()")
    return {name: bound[name] for name in signature.names}


def _taken_from(scope: Scope, keywords: Word, name: str, otherwise: Value, is_optional: bool) -> Word:
    taken = f"py_dict_remove({keywords.c}, {scope.word(Const(name)).c})"
    word = scope.code.let(taken if is_optional else f"py_bound({taken})")
    if is_optional:
        scope.code.do(f"if ({word.c} == ABSENT) {word.c} = {scope.word(otherwise).c}")
    return word
