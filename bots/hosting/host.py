"""Plays a bot's matches over one connection: takes challenges, hands turns to its processes, and sends their moves."""

import asyncio
import logging
import os
import signal
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TypedDict, Unpack

from ...games import Game, load_game
from ...games.catalog import without_seed
from ...protocol import Client, ConnectionLost, Disconnected, Refused, events, requests
from ...protocol.names import HOUSE_PREFIX
from ..book.client import BookClient
from ..spec import BotSpec
from ..turn import Forfeit, Turn
from .hosted_match import HostedMatch
from .pool import ThinkerPool

log = logging.getLogger(__name__)

_WAITING_SHARE = 0.1  # of its clock: how long a turn may wait for the book, or for another match's turn
_LOGGED_CHARACTERS = 2000
_PRINTED_IN_A_TURN = 2000  # characters that are kept, from the end
_NO_MORE_PRINTS = "\n[nothing more of this match's output is kept]"
_CATCHING_UP_S = 1  # a turn begins a little later here than on the server, and so does its end


class HelloFields(TypedDict, total=False):
    name: str
    token: str | None
    admin_token: str | None
    games: list[str]
    capacity: int
    ladder: str | None
    worker: str | None


class Host:
    def __init__(self, spec: BotSpec, version: str, pool: ThinkerPool, client: Client, book: BookClient | None) -> None:
        self.keeps_prints = False  # whether the server is sent what the bot prints
        self.version = version
        self.client = client
        self._spec = spec
        self._pool = pool
        self._book = book
        self._matches: dict[str, HostedMatch] = {}
        self._turns: dict[str, asyncio.Task[None]] = {}  # the latest of each match
        self._suspended: set[str] = set()  # the matches whose clocks have run while this process could not
        self._offered = 0  # challenges that have yet to begin or to be dropped
        self._tasks = asyncio.TaskGroup()

    async def run(self, take_challenges: bool = True, games: Sequence[Game] = ()) -> None:
        """Play until cancelled. Raises `Refused` if the server turns the bot away, or has other rules for `games`."""
        try:
            async with self._tasks:
                async for event in self.client:
                    match event:
                        case events.Challenged() if take_challenges:
                            self._offered += 1
                            self._pool.grow_to(len(self._matches) + self._offered)
                            self._tasks.create_task(self._answer_challenge(event))
                        case events.Declined():
                            self._offered = max(0, self._offered - 1)
                        case events.Overdue():
                            self._tasks.create_task(self._explain_delay(event))
                        case events.Welcome():
                            self.require_rules(games)
                        case events.State():
                            self._on_state(event)
                        case events.Moved() if hosted := self._matches.get(event.match):
                            hosted.moves[event.ply - 1 :] = [event.move]
                            self._begin_turn_if_due(hosted, event)
                        case events.Ended():
                            self._leave(event.match, event.detail)
                        case Disconnected():
                            self._offered = 0
                            log.warning("%s lost the server, and keeps trying to reconnect", self.client.welcome.name)
        except* Refused as refusals:
            raise refusals.exceptions[0] from None

    def note_suspension(self) -> None:
        """A scheduler has stopped this process for a while. The bot is not to blame for a flag in a running match."""
        self._suspended.update(self._matches)

    def require_rules(self, games: Sequence[Game]) -> None:
        for game in games:
            if why := other_rules(game, self.client.welcome):
                raise Refused("bad_protocol", why)

    def _why_unable(self, game: str, start: str | None = None) -> str | None:
        return self._spec.unsuited(game, start) or other_rules(load_game(game), self.client.welcome)

    async def _answer_challenge(self, challenge: events.Challenged) -> None:
        """The server keeps count of the connection's capacity, and refuses an `accept` past it."""
        if why := self._why_unable(challenge.game, challenge.start):
            log.warning("Declined a challenge from %s: %s", challenge.by, why)
            await self._send(requests.Decline(challenge=challenge.challenge))
        else:
            answer = requests.Accept if await self._pool.ready() else requests.Decline
            await self._send(answer(challenge=challenge.challenge))

    def _on_state(self, state: events.State) -> None:
        hosted = self._matches.get(state.match)
        if state.reason is not None:
            self._leave(state.match, state.detail)
        elif state.seat is None:
            self._tasks.create_task(self._send(requests.Unwatch(match=state.match)))
            if hosted is not None:
                hosted.book_entries.clear()  # the match goes on, so they must not be shown
            self._leave(state.match, "another connection plays it now")
        elif hosted is not None and (
            state.takebacks != hosted.state.takebacks or state.moves[: len(hosted.moves)] != hosted.moves
        ):
            self._leave(state.match, "it has gone back to an earlier move")
            self._on_state(state)
        elif hosted is not None:
            hosted.moves = list(state.moves)
            self._begin_turn_if_due(hosted, state)
        elif why := self._why_unable(state.game):
            log.warning("%s cannot go on with match %s: %s", self._spec.name, state.match, why)
        else:
            log.info("Match %s, %s: %s", state.match, state.game, " against ".join(state.players))
            self._offered = max(0, self._offered - 1)
            hosted = self._matches[state.match] = HostedMatch(self._spec, state, state.seat)
            self._begin_turn_if_due(hosted, state)

    def _begin_turn_if_due(self, hosted: HostedMatch, event: events.State | events.Moved) -> None:
        if event.turn == hosted.seat and event.ply > hosted.asked_at_ply:
            hosted.asked_at_ply, hosted.heard_s, hosted.answered_s = event.ply, time.perf_counter(), None
            self._turns[event.match] = self._tasks.create_task(self._take_turn(hosted, event))
        elif self._spec.ponder and event.turn not in (None, hosted.seat):
            self._pool.ponder(event.match, hosted.turn(event, waited_ms=0, sharing=1))

    async def _take_turn(self, hosted: HostedMatch, event: events.State | events.Moved) -> None:
        patience_ms = event.clocks_ms[hosted.seat] * _WAITING_SHARE if event.clocks_ms else None
        book, entry = self._book, None
        if book is not None:
            entry = await book.look_up(hosted.state.game, hosted.state.start, hosted.moves[: event.ply], patience_ms)

        def make_turn(sharing: int) -> Turn:
            turn = hosted.turn(event, hosted.thought_ms(), sharing)
            return turn if book is None else book.with_entry(turn, entry)

        try:
            answer = await self._pool.think(event.match, make_turn, patience_ms)
        except Forfeit as forfeit:
            hosted.answered_s = time.perf_counter()
            await self._give_up(event.match, forfeit)
        else:
            hosted.answered_s, printed = time.perf_counter(), self._take_prints(hosted)
            if answer.book_entry is not None:
                hosted.book_entries[event.ply] = answer.book_entry
            await self.client.move(
                requests.Move(
                    match=event.match,
                    ply=event.ply,
                    move=answer.move,
                    info=answer.info,
                    printed=printed,
                    takebacks=hosted.state.takebacks,
                )
            )
            self._pool.after_move(event.match)

    def _take_prints(self, hosted: HostedMatch) -> str | None:
        if not self.keeps_prints or hosted.print_room <= 0:
            return None
        text = self._pool.take_prints(hosted.state.match, _PRINTED_IN_A_TURN)
        hosted.print_room -= len(text)
        return (text + (_NO_MORE_PRINTS if hosted.print_room <= 0 else "")) or None

    async def _explain_delay(self, overdue: events.Overdue) -> None:
        """Say whether the bot used up its time, by this machine's clock, and where it is. Its flag has fallen."""
        hosted, turn = self._matches.get(overdue.match), self._turns.get(overdue.match)
        if hosted is None or turn is None:
            return await self._send(requests.LastWords(match=overdue.match, overran=False))
        await asyncio.wait([turn], timeout=min(_CATCHING_UP_S, (overdue.limit_ms + 2 - hosted.thought_ms()) / 1000))
        overran, place = hosted.thought_ms() >= overdue.limit_ms and overdue.match not in self._suspended, None
        log = self._pool.take_prints(overdue.match, _PRINTED_IN_A_TURN)
        if overran and hosted.answered_s is None:
            turn.cancel()
            await asyncio.wait([turn])
            place = await self._pool.whereabouts(overdue.match)
        line, stack = (place.line, place.stack) if place else (None, "")
        await self._send(
            requests.LastWords(match=overdue.match, overran=overran, line=line, log=self._for_its_author(log + stack))
        )

    async def _give_up(self, match: str, forfeit: Forfeit) -> None:
        if forfeit.reason == "resigned":
            return await self._send(requests.Resign(match=match))
        detail, output = map(self._for_its_author, (forfeit.detail, forfeit.log))
        verb = "could not go on with" if forfeit.reason == "aborted" else "forfeited"
        log.warning("%s %s match %s: %s", self._spec.name, verb, match, detail)
        if output:
            log.info("Its last output:\n%s", output[-_LOGGED_CHARACTERS:].rstrip())
        if forfeit.reason == "aborted":
            with suppress(ConnectionLost, Refused):  # in a rated match, only the organiser's bots are believed
                await self.client.request(requests.Abort(match=match, detail=detail, log=output))
                return
        reason = "crashed" if forfeit.reason == "aborted" else forfeit.reason
        killed = forfeit.was_killed or None
        await self._send(requests.Resign(match=match, reason=reason, detail=detail, log=output, killed=killed))

    def _for_its_author(self, text: str) -> str:
        """Where a worker has put a submission means nothing to whoever handed it in."""
        text = text.replace(f"{self._spec.root}{os.sep}", "") if self.keeps_prints else text
        return text.encode(errors="replace").decode()

    def _leave(self, match: str, why: str | None) -> None:
        if hosted := self._matches.pop(match, None):
            log.info("Match %s: %s", match, why)
            if turn := self._turns.pop(match, None):
                turn.cancel()
            self._suspended.discard(match)
            self._pool.after_match(match)
            if self._book is not None:  # Only now, or the explorer would show an opponent what this bot thinks.
                self._tasks.create_task(self._store_entries(self._book, hosted))

    async def _store_entries(self, book: BookClient, hosted: HostedMatch) -> None:
        for ply, entry in hosted.book_entries.items():
            with suppress(Refused):
                await book.store(hosted.state.game, hosted.state.start, hosted.moves[:ply], entry)

    async def _send(self, request: requests.Request) -> None:
        """A refusal means that the match or the challenge has moved on, and the news of that is on its way."""
        with suppress(ConnectionLost, Refused):
            await self.client.request(request)


@asynccontextmanager
async def connect_bot(
    spec: BotSpec, pool: ThinkerPool, url: str, known_as: str | None = None, **hello: Unpack[HelloFields]
) -> AsyncIterator[Host]:
    """Start the bot's processes, and only then say hello. Raises `Forfeit`, `Unreachable` or `Refused`.

    A bot on a worker is `known_as` the version that it had where it came from.
    """
    version, learned = spec.version(), pool.learned
    by_game = {game: learned.version(version, game) for game in learned.by_game}
    if hello.get("ladder"):  # an entrant has one version
        version, by_game = known_as or learned.version(version), {}
    async with (
        pool,
        Client(url, bot=True, takebacks=True, version=version, game_versions=by_game or None, **hello) as client,
    ):
        may_store = hello.get("admin_token") is not None or client.welcome.name.startswith(HOUSE_PREFIX)
        book = BookClient(client, may_store, learned) if spec.book and not hello.get("ladder") else None
        host = Host(spec, version, pool, client, book)
        if hello.get("worker"):  # its bot is confined, and so cannot send this signal to excuse itself
            signal.signal(signal.SIGCONT, lambda *_: host.note_suspension())
        yield host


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
