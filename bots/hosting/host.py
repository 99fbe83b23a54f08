"""Plays a bot's matches over one connection: takes challenges, hands turns to its thinkers, sends their moves."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...games import Game, load_game
from ...games.catalog import without_seed
from ...games.fast.builtin_state import BuiltinState
from ...protocol import Budget, Client, ConnectionLost, Disconnected, MoveTime, Refused, events, requests
from ...protocol.names import HOUSE_PREFIX
from .. import timing
from ..book.client import BookClient
from ..engines import make_engine
from ..spec import ENGINES, BotSpec
from ..turn import Forfeit, Thinker, Turn
from .pool import WorkerPool
from .worker_handle import WorkerHandle

log = logging.getLogger(__name__)


def make_crew(
    spec: BotSpec,
    size: int,
    on_output: Callable[[bytes], None] | None = None,
    engine_log: Path | None = None,
    may_be_broken: bool = False,
) -> WorkerPool:
    def thinker() -> Thinker:
        return make_engine(spec, engine_log) if spec.kind in ENGINES else WorkerHandle(spec, on_output)

    return WorkerPool([thinker() for _ in range(size)], may_be_broken)


@asynccontextmanager
async def connect_bot(spec: BotSpec, pool: WorkerPool, url: str, **hello: Any) -> AsyncIterator[Host]:
    """Start the thinkers, and only then say hello. Raises `Forfeit`, `Unreachable` or `Refused`."""
    version = spec.version()
    async with pool, Client(url, bot=True, version=version, **hello) as client:
        trusted = hello.get("admin_token") is not None
        trusted |= client.welcome.name.startswith(HOUSE_PREFIX)
        book = BookClient(client, trusted) if spec.book and not hello.get("ladder") else None
        yield Host(spec, version, pool, client, book)


def offers_of(game: Game, welcome: events.Welcome, any_options: bool = False) -> list[events.GameOnOffer]:
    if any_options:
        return [each for each in welcome.games if each.game.partition(",")[0].casefold() == game.name.casefold()]
    return [each for each in welcome.games if without_seed(each.game) == without_seed(game.id)]


def other_rules(game: Game, welcome: events.Welcome) -> str | None:
    """What to tell someone whose copy of the rules is not the server's."""
    theirs = {each.rules_version for each in offers_of(game, welcome, any_options=True)} - {game.rules_version}
    if not theirs:
        return None
    differs = f"the server has other rules for {game.name}: version {min(theirs)}, and here it is {game.rules_version}"
    if game.path is None:
        return f"{differs}. Install the server's release of plyhall"
    return f"{differs}. One copy of {game.path.name} is older: get the server's, or restart the server with this one"


def _plies_at_most(match: events.State) -> int:
    """0 if it is not known. A user's rules are never asked, since they may be slow, and every match shares the loop."""
    game = load_game(match.game)
    start = None if game.file else game.start(match.start)
    return start.position().plies_left() if isinstance(start, BuiltinState) else 0


@dataclass
class Seated:
    """What the host knows of one of its matches."""

    state: events.State
    seat: int
    moves: list[str]
    plies_at_most: int
    asked_at_ply: int = -1
    turn: asyncio.Task[None] | None = None
    findings: dict[int, dict[str, Any]] = field(default_factory=dict)  # by ply


class Host:
    def __init__(
        self, spec: BotSpec, version: str, pool: WorkerPool, client: Client, book: BookClient | None = None
    ) -> None:
        self._book = book
        self.version = version
        self.client = client
        self._spec = spec
        self._pool = pool
        self._matches: dict[str, Seated] = {}
        self._tasks = asyncio.TaskGroup()

    async def run(self, take_challenges: bool = True, games: Sequence[Game] = ()) -> None:
        """Play until cancelled. Raises `Refused` if the server turns the bot away, or has other rules for `games`."""
        try:
            async with self._tasks:
                async for event in self.client:
                    match event:
                        case events.Challenged() if take_challenges:
                            self._tasks.create_task(self._answer_challenge(event))
                        case events.Welcome():
                            self.require_rules(games)
                        case events.State():
                            self._on_state(event)
                        case events.Moved() if seated := self._matches.get(event.match):
                            seated.moves[event.ply - 1 :] = [event.move]
                            self._consider(seated, event)
                        case events.Ended():
                            self._leave(event.match, event.detail)
                        case Disconnected():
                            log.warning("%s lost the server, and keeps trying to reconnect", self.client.welcome.name)
        except* Refused as refusals:
            raise refusals.exceptions[0] from None

    def require_rules(self, games: Sequence[Game]) -> None:
        for game in games:
            if why := other_rules(game, self.client.welcome):
                raise Refused("bad_protocol", why)

    def _unable(self, game: str, start: str | None = None) -> str | None:
        return self._spec.unsuited(game, start) or other_rules(load_game(game), self.client.welcome)

    async def _answer_challenge(self, challenge: events.Challenged) -> None:
        """The server keeps count of the connection's capacity, and refuses an `accept` past it."""
        if (why := self._unable(challenge.game, challenge.start)) is not None:
            log.warning("Declined a challenge from %s: %s", challenge.by, why)
            return await self._send(requests.Decline(challenge=challenge.challenge))
        await self._pool.ready()
        await self._send(requests.Accept(challenge=challenge.challenge))

    def _on_state(self, state: events.State) -> None:
        if state.reason is not None:
            return self._leave(state.match, state.detail)
        if state.seat is None:
            self._tasks.create_task(self._send(requests.Unwatch(match=state.match)))
            if seated := self._matches.get(state.match):
                seated.findings.clear()
            return self._leave(state.match, "another connection plays it now")
        if state.match not in self._matches:
            if (why := self._unable(state.game)) is not None:
                return log.warning("%s cannot go on with match %s: %s", self._spec.name, state.match, why)
            log.info("Match %s, %s: %s", state.match, state.game, " against ".join(state.players))
            self._matches[state.match] = Seated(state, state.seat, [], _plies_at_most(state))
        seated = self._matches[state.match]
        seated.moves = list(state.moves)
        self._consider(seated, state)

    def _consider(self, seated: Seated, news: events.State | events.Moved) -> None:
        if news.turn == seated.seat and news.ply > seated.asked_at_ply:
            seated.asked_at_ply = news.ply
            seated.turn = self._tasks.create_task(self._take_turn(seated, news, time.perf_counter()))

    def _leave(self, match: str, why: str | None) -> None:
        if (seated := self._matches.pop(match, None)) is not None:
            log.info("Match %s: %s", match, why)
            if seated.turn is not None:
                seated.turn.cancel()
            self._pool.tidy(match, over=True)
            if self._book is not None and seated.findings:
                # Only now, or the explorer would show an opponent what this bot thinks.
                self._tasks.create_task(self._hand_in(self._book, seated))

    async def _hand_in(self, book: BookClient, seated: Seated) -> None:
        for ply, finding in seated.findings.items():
            with suppress(Refused):
                await book.store(seated.state.game, seated.state.start, seated.moves[:ply], finding)

    async def _take_turn(self, seated: Seated, news: events.State | events.Moved, heard_s: float) -> None:
        patience_ms = news.clocks_ms[seated.seat] / 10 if news.clocks_ms else None
        book, finding = self._book, None
        if book is not None:
            finding = await book.look_up(seated.state.game, seated.state.start, seated.moves[: news.ply], patience_ms)

        def make_turn(sharing: int) -> Turn:
            turn = self._turn(seated, news, (time.perf_counter() - heard_s) * 1000, sharing)
            return turn if book is None else book.with_finding(turn, finding)

        try:
            answer = await self._pool.think(news.match, make_turn, patience_ms)
        except Forfeit as forfeit:
            await self._give_up(news.match, forfeit)
        else:
            if answer.finding is not None:
                seated.findings[news.ply] = answer.finding
            await self.client.move(requests.Move(match=news.match, ply=news.ply, move=answer.move, info=answer.info))
            self._pool.tidy(news.match, over=False)

    async def _give_up(self, match: str, forfeit: Forfeit) -> None:
        if forfeit.reason == "resigned":
            return await self._send(requests.Resign(match=match))
        detail, output = (text.encode(errors="replace").decode() for text in (str(forfeit), forfeit.log))
        verb = "could not go on with" if forfeit.reason == "aborted" else "forfeited"
        log.warning("%s %s match %s: %s", self._spec.name, verb, match, detail)
        if output:
            log.info("Its last output:\n%s", output[-2000:].rstrip())
        if forfeit.reason == "aborted":
            with suppress(ConnectionLost, Refused):  # in a rated match, only the organiser's bots are believed
                await self.client.request(requests.Abort(match=match, detail=detail, log=output))
                return
        reason = "crashed" if forfeit.reason == "aborted" else forfeit.reason
        await self._send(requests.Resign(match=match, reason=reason, detail=detail, log=output))

    def _turn(self, seated: Seated, news: events.State | events.Moved, waited_ms: float, sharing: int) -> Turn:
        spec, control = self._spec, seated.state.time
        left_ms = max(0, news.clocks_ms[seated.seat] - waited_ms) if news.clocks_ms else 0
        budgets: dict[str, Any] = {}
        allowance = None
        if isinstance(control, MoveTime):
            allowance = timing.for_one_move(left_ms)
        elif isinstance(control, Budget):
            allowance = timing.from_budget(left_ms, control.increment_ms, seated.plies_at_most - news.ply)
            clocks_ms = [round(left_ms) if seat == seated.seat else ms for seat, ms in enumerate(news.clocks_ms or ())]
            budgets = {"clocks_ms": clocks_ms, "increment_ms": control.increment_ms}
        elif spec.ms is not None or not spec.limits_itself:
            allowance = timing.fixed(spec.ms or timing.UNTIMED_MS)
        if allowance is not None:
            longest_ms = min(allowance.hard_ms, spec.ms or allowance.hard_ms) / sharing
            forced = len(news.legal) == 1 and not isinstance(control, MoveTime)
            budgets |= vars(allowance.at_most(longest_ms / 20 if forced else longest_ms))
        state = seated.state
        if news.clocks_ms and spec.path is None and load_game(state.game).file:
            # One call to a user's rules may outlast the clock, and that is no fault of a built-in bot.
            budgets["fallback_ms"] = timing.for_one_move(left_ms).cutoff_ms
        return Turn(state.match, state.game, state.start, seated.moves[: news.ply], news.legal, seated.seat, **budgets)

    async def _send(self, request: requests.Request) -> None:
        """A refusal means that the match or the challenge has moved on, and the news of that is on its way."""
        with suppress(ConnectionLost, Refused):
            await self.client.request(request)
