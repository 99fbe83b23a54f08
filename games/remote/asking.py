"""Puts a question about a state to a rules process, and checks the answer, since a user's code may have written it."""

import asyncio
import json
import threading
import time
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from typing import Annotated, Any, NamedTuple

from pydantic import ConfigDict, Field, FiniteFloat, TypeAdapter, ValidationError

from ..errors import BrokenGame, GameError, RulesStopped
from ..state import MOST_SEATS, Span
from ..user.source import Source
from . import messages
from .pool import Request, RulesPool
from .waiting import waiting

Arguments = tuple[object, ...]

_CALLS_BESIDES_MOVES = 3
_REMEMBERED_STOPS, _REMEMBERED_S = 1000, 60

_ShortText = Annotated[str, Field(max_length=10_000)]
_Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})*$")]
_Utility = Annotated[int, Field(gt=-(1 << 53), lt=1 << 53)] | FiniteFloat
_Weight = Annotated[FiniteFloat, Field(gt=0)]


class Facts(NamedTuple):
    """What comes with every state, so that a referee need ask nothing more."""

    turn: Annotated[int, Field(ge=0)]
    moves: tuple[str, ...]
    chances: dict[str, _Weight]  # empty unless a roll is due, and then there are no moves
    seat_names: tuple[_ShortText, ...] | None  # None if they are the usual ones
    utilities: tuple[_Utility, ...] | None  # None until the game is over
    ending: _ShortText
    key: _Hex | None  # None unless the game has a rule on repetition


class Traits(NamedTuple):
    """What holds for a whole game."""

    players: Annotated[int, Field(ge=1, le=MOST_SEATS)]
    zero_sum: bool
    has_chance: bool
    repetition: Annotated[int, Field(ge=0)]
    cooperative: bool | None
    opening_plies: int | None


_ANSWERS: dict[str, Any] = {
    "error": tuple[str, _ShortText, str],
    "defaults": dict[str, bool | int | float | str | tuple[int, ...] | None],
    "traits": Traits,
    "facts": Facts,
    "play": Facts,
    "can_win": list[bool],
    "view": dict[str, Any],
    "diagram": list[Span],
    "turned_diagram": list[Span],
    "key": _Hex,
    "keys": list[_Hex],
    "read_position": tuple[str | None, tuple[str, ...]],
    "measure": float | None,
    "format_move": _ShortText,
    "parse_move": str,
    "split_moves": list[str],
    "implied_move": str | None,
    "position_in": str,
    "is_layout": bool,
    "to_text": str,
    "__str__": str,
}


class Route(NamedTuple):
    """How a state is reached. Routes share their beginnings, so one more move costs the same in any match."""

    token: str  # a digest of all the rest, by which a process knows the state
    game: str
    layout: str | None
    before: "Route | None" = None
    move: str = ""

    @classmethod
    def start(cls, game: str, layout: str | None = None) -> "Route":
        return cls(_digest(json.dumps([game, layout])), game, layout)

    def then(self, move: str) -> "Route":
        return Route(_digest(self.token + move), self.game, self.layout, self, move)

    def moves(self) -> list[str]:
        route, moves = self, []
        while route.before is not None:
            moves.append(route.move)
            route = route.before
        return moves[::-1]


class Asker:
    """Both ways to ask raise `GameError`: the one that the rules gave, or `RulesStopped`."""

    def __init__(self, source: Source) -> None:
        self._name = source.name
        self._pool = RulesPool(source)
        # The questions that have lately cost a process, each with when it may be asked again, and its error.
        self._stops: dict[str, tuple[float, str]] = {}

    def ask(self, route: Route, question: str, *arguments: object, calls: int = 0) -> Any:
        """Block until the answer comes. Never call it on a server's event loop."""
        text = _text(route, question, arguments)
        line = self._recent_stop(text) or self._wait(text, route, route.before is None, calls)
        if line == messages.FORGOTTEN:
            line = self._wait(text, route, True, calls)
        return self._read(question, text, line)

    async def ask_async(self, route: Route, question: str, *arguments: object) -> Any:
        text = _text(route, question, arguments)
        line = self._recent_stop(text) or await self._reply(text, route, route.before is None)
        if line == messages.FORGOTTEN:
            line = await self._reply(text, route, True)
        return self._read(question, text, line)

    def _wait(self, text: str, route: Route, with_route: bool, calls: int) -> str:
        done, replies = threading.Event(), list[tuple[str, float]]()

        def on_reply(line: str, took_s: float) -> None:
            replies.append((line, took_s))
            done.set()

        whole, plies = _completed(text, route if with_route else None)
        self._pool.submit(Request(whole, calls + plies + _CALLS_BESIDES_MOVES, on_reply))
        waiting.until(done)
        waiting.spent_s += replies[0][1]
        return replies[0][0]

    def _reply(self, text: str, route: Route, with_route: bool) -> asyncio.Future[str]:
        loop = asyncio.get_running_loop()
        reply = loop.create_future()

        def on_reply(line: str, _: float) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(_settle, reply, line)

        whole, plies = _completed(text, route if with_route else None)
        self._pool.submit(Request(whole, plies + _CALLS_BESIDES_MOVES, on_reply))
        return reply

    def _recent_stop(self, text: str) -> str | None:
        """So that one bad position cannot keep every process busy."""
        stop = self._stops.get(text)
        return stop[1] if stop is not None and time.monotonic() < stop[0] else None

    def _read(self, question: str, text: str, line: str) -> Any:
        try:
            if line[0] == messages.ANSWER:
                return _checker(question).validate_json(line[1:])
            name, message, traceback = _checker("error").validate_json(line[1:])
        except ValidationError:
            raise self.unfit(question) from None
        kind: type[GameError] = messages.ERRORS.get(name, BrokenGame)
        if kind is RulesStopped and self._recent_stop(text) is None:
            if len(self._stops) >= _REMEMBERED_STOPS:
                self._stops.clear()
            self._stops[text] = (time.monotonic() + _REMEMBERED_S, line)
        raise kind(message, traceback) if issubclass(kind, BrokenGame) else kind(message)

    def unfit(self, question: str) -> BrokenGame:
        return BrokenGame(
            f"the rules of {self._name} failed: their answer to `{question}` is of the wrong kind or size"
        )


def _text(route: Route, question: str, arguments: Arguments) -> str:
    """A request, as far as its route."""
    return f'["{question}",{json.dumps(arguments)},"{route.token}",'


def _completed(text: str, route: Route | None) -> tuple[str, int]:
    """Return the whole request, and the number of moves in its route."""
    if route is None:
        return f"{text}null]", 0
    moves = route.moves()
    return f"{text}{json.dumps([route.game, route.layout, moves])}]", len(moves)


def _settle(reply: asyncio.Future[str], line: str) -> None:
    if not reply.done():
        reply.set_result(line)


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


@cache
def _checker(question: str) -> TypeAdapter[Any]:
    return TypeAdapter(_ANSWERS[question], config=ConfigDict(strict=True))
