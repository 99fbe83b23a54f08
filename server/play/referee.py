"""Runs one match: commit, then tell.

`match` is always the last committed value, and every answer and broadcast is built from it. A command
waits its turn behind the pending commit, but keeps the time at which it was read from the socket.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any

from ...games import BrokenGame
from ...protocol import events, requests
from ...protocol.codec import encode, pack
from ...protocol.errors import Refused
from ...protocol.info import Info
from ...storage.rows import NewMatch
from ..net.connection import Connection, Identity, Reply
from ..net.socket import framed
from ..services import Services
from . import announcements
from .match import LONG_ABSENCE_MS, SHORT_ABSENCE_MS, Match, Presence
from .match_lock import MatchLock
from .views import Views

log = logging.getLogger(__name__)

_GIVEN_MOVES_A_COMMIT = 300  # every other match's move in that commit waits for them


class Referee:
    def __init__(self, match: Match, services: Services, on_end: Callable[[Referee], None]) -> None:
        self.match = match
        self.announced = False  # until then it is not on disk, and nobody may hear of it
        self.notice: str | None = None  # for a finished match that other rules are showing
        self.identities = [Identity(seat.player_key, match.terms.ladder_key) for seat in match.seats]
        self.links: list[set[Connection]] = [set() for _ in match.seats]
        self.watchers: set[Connection] = set()
        self._services = services
        self._time = services.time
        self._on_end = on_end
        self._views = Views(match.terms)
        self._turnstile = MatchLock()
        self._away_since_ms = dict.fromkeys(range(len(match.seats)), self._time.now_ms())
        self._awaited: set[int] = set()  # seats whose clocks wait for them to connect
        self._awaited_until_ms = 0

    async def open(
        self, queue: AbstractAsyncContextManager[object], invitation: str | None, reply: Reply | None
    ) -> None:
        """Store a new match, and tell its players. Those who took a seat by invitation may be away, and are awaited."""
        match, terms = self.match, self.match.terms
        row = NewMatch(
            id=match.id,
            game=terms.game.id,
            rules_version=terms.game.rules_version,
            time=terms.time.written() if terms.time else None,
            margin_ms=terms.margin_ms,
            rulings=vars(terms.rulings),
            rated=terms.rated,
            public=terms.public,
            ladder_key=terms.ladder_key,
            fixture=terms.fixture,
            seed=terms.seed,
            start=terms.start,
        )
        async with self._turnstile, queue:  # in this order, so that an abort waits until there is a match to end
            journal, given, step = self._services.journal, terms.opening, _GIVEN_MOVES_A_COMMIT
            await journal.add_match(row, match.seats, given[:step], invitation, len(given[step:]))
            for ply in range(step, len(given), step):
                await journal.add_given_moves(match.id, ply, given[ply : ply + step])
            while self.views_are_behind and any(each.views for connections in self.links for each in connections):
                await self.prepare_views()
            if invitation is not None:
                absent = {seat for seat, links in enumerate(self.links) if not links}
                self._await(absent, SHORT_ABSENCE_MS if self._holds_up_a_bot() else LONG_ABSENCE_MS)
            if reply is not None:
                reply.ok()
            self._announce()
            for seat, connections in enumerate(self.links):
                states = {views: encode(self.state(seat, views)) for views in {each.views for each in connections}}
                for connection in connections:
                    connection.peer.write_one(states[connection.views])

    def reopen(self, wait_ms: int) -> None:
        """Go on with a stored match. Each seat's clock waits for it to connect, for at most `wait_ms`."""
        self._await(set(range(len(self.links))), wait_ms)
        self._announce()

    def _await(self, seats: set[int], wait_ms: int) -> None:
        self._awaited, self._awaited_until_ms = seats, self._time.now_ms() + wait_ms

    def _announce(self) -> None:
        self.announced = True
        self._begin_turn(self.match)
        if self._services.feed is not None:
            self._services.feed.match_began(self.match.id, lambda: encode(self.state(None)))

    @property
    def views_are_behind(self) -> bool:
        return self._views.is_behind(self.match.ply)

    async def prepare_views(self) -> None:
        while self.views_are_behind:
            await self._views.catch_up(self.match)

    def state(self, seat: int | None, views: bool = False) -> events.State:
        """For `views`, they must not be behind."""
        state = announcements.state(self.match, seat, self._time.now_ms())
        news: dict[str, Any] = {"notice": self.notice} if self.notice else {}
        if views:
            news |= {"view": self._view(), "written": self._views.written[:], "movers": self._views.movers[:]}
        return state.model_copy(update=news) if news else state

    def _view(self) -> dict[str, Any]:
        view = self._views.view_of(self.match)
        if (fault := self._views.fault) is not None and self.match.result is None:
            self._services.tasks.start(self._break_off(fault))
        return view

    async def _break_off(self, fault: BrokenGame) -> None:
        async with self._turnstile:
            if self.announced and self.match.result is None:
                await self._end(self.match.break_off(str(fault), fault.traceback))

    def seat_of(self, connection: Connection) -> int | None:
        return self.identities.index(connection.identity) if connection.identity in self.identities else None

    def link(self, seat: int, connection: Connection) -> None:
        self.links[seat].add(connection)
        connection.playing.add(self.match.id)
        self._away_since_ms.pop(seat, None)
        if seat in self._awaited:
            self._awaited.remove(seat)
            if seat == self.match.turn:
                self.match = self.match.begin_turn(min(self.match.turn_started_ms, self._time.now_ms()))
        self._set_alarm()

    def unlink(self, connection: Connection) -> None:
        connection.playing.discard(self.match.id)
        for seat, connections in enumerate(self.links):
            if connections == {connection}:
                self._away_since_ms[seat] = self._time.now_ms()
            connections.discard(connection)
        self._set_alarm()

    async def watch(self, connection: Connection, reply: Reply) -> None:
        if connection.views:
            await self.prepare_views()
        seat = self.seat_of(connection)
        if self.match.result is None and (seat is None or connection not in self.links[seat]):
            seat = None  # a bot's other connection must not think that the match is its own
            if connection.present:
                self.watchers.add(connection)
                connection.watching.add(self.match.id)
        reply.send(self.state(seat, connection.views))

    def unwatch(self, connection: Connection) -> None:
        self.watchers.discard(connection)
        connection.watching.discard(self.match.id)

    def awaits(self, connection: Connection, ply: int, move: str) -> bool:
        """Whether this is a legal move, in turn."""
        match = self.match
        if not self.announced or match.turn is None or ply != match.ply:
            return False
        return self.identities[match.turn] == connection.identity and move in match.legal

    def move_at_once(self, ply: int, move: str, info: Info | None, read_ms: int, reply: Reply) -> bool:
        """The usual way of a move that it `awaits`, with no task. False if it must go by `move` after all."""
        if self._turnstile.taken:
            return False
        before = self.match
        after = before.move(before.state.turn, ply, move, now_ms=read_ms, lag_ms=reply.peer.lag_ms, info=info)
        if after.last_ply is None or after.ply == ply:
            return False
        ending = None if after.result is None else after.ending()
        done = partial(self._stored_at_once, after, reply)
        self._services.journal.add_move_then(after.id, ply, move, after.last_ply, ending, done)
        self._turnstile.taken = True
        return True

    def _stored_at_once(self, after: Match, reply: Reply, error: Exception | None) -> None:
        try:
            if not self._time.stopped:
                self._moved(after, reply) if error is None else reply.refuse(error)
        finally:
            self._turnstile.leave()

    async def move(self, connection: Connection, request: requests.Move, read_ms: int, reply: Reply) -> None:
        seat = self._require_seat(connection)
        async with self._turnstile:
            if not self.match.is_resend(seat, request.ply, request.move):
                return await self._play(seat, request, read_ms, reply)
        if connection.views:
            await self.prepare_views()
        reply.send(self.state(seat, connection.views))

    async def _play(self, seat: int, request: requests.Move, read_ms: int, reply: Reply) -> None:
        before = self.match
        after = before.move(
            seat, request.ply, request.move, now_ms=read_ms, lag_ms=reply.peer.lag_ms, info=request.info
        )
        if after.ply == before.ply:
            await self._end(after)
            why = "came too late" if after.fault is None else "was not played"
            raise Refused("match_over", f"the move {why}. {after.result and after.result.detail}")
        assert after.last_ply is not None
        await self._services.journal.add_move(after.id, before.ply, request.move, after.last_ply, after.ending())
        self._moved(after, reply)

    def _moved(self, after: Match, reply: Reply) -> None:
        self._services.metrics.moves += 1
        reply.ok()
        now_ms = self._begin_turn(after)
        fields = announcements.moved(self.match, now_ms)
        self._tell(message := pack(fields), fields)
        if self._services.feed is not None:
            self._services.feed.match_event(after.id, message, last=False)
        if after.result is not None:
            self._close()

    async def resign(self, connection: Connection, request: requests.Resign, reply: Reply) -> None:
        seat = self._require_seat(connection)
        async with self._turnstile:
            await self._end(self.match.resign(seat, request.reason or "resigned", request.detail), reply, request.log)

    async def draw(self, connection: Connection, request: requests.Draw, reply: Reply) -> None:
        seat = self._require_seat(connection)
        async with self._turnstile:
            before, after = self.match, self.match.offer_draw(seat, request.ply)
            if after.result is not None:
                return await self._end(after, reply)
            self.match = after
            reply.ok()
            if seat not in before.draw_offers:
                self._tell(encode(events.DrawOffered(match=after.id, ply=after.ply, seat=seat)))

    async def call_off(self, connection: Connection, request: requests.Abort, reply: Reply) -> None:
        seat = self._require_seat(connection)
        async with self._turnstile:
            if request.detail is None:
                return await self._end(self.match.call_off(seat), reply)
            await self._end(self.match.report_fault(seat, connection.trusted, request.detail, request.log or ""), reply)

    async def abort(self, why: str) -> None:
        async with self._turnstile:
            if self.announced and self.match.result is None:
                await self._end(self.match.abort(why))

    def _require_seat(self, connection: Connection) -> int:
        if (seat := self.seat_of(connection)) is None:
            raise Refused("unauthorized", f"{connection.name} has no seat in this match")
        return seat

    def _begin_turn(self, match: Match) -> int:
        """Returns the time."""
        now_ms = self._time.now_ms()
        waits = self._awaited and match.turn in self._awaited
        self.match = match.begin_turn(max(now_ms, self._awaited_until_ms) if waits else now_ms)
        self._set_alarm()
        return now_ms

    def _mover_link(self) -> Presence:
        seat, lag_ms = self.match.turn or 0, 0
        for each in self.links[seat]:
            if each.peer.lag_ms > lag_ms:
                lag_ms = each.peer.lag_ms
        return Presence(lag_ms, self._away_since_ms.get(seat), self._holds_up_a_bot(seat))

    def _holds_up_a_bot(self, mover: int | None = None) -> bool:
        for seat, each in enumerate(self.match.seats):
            if each.bot and seat != mover and any(connection.is_players_bot for connection in self.links[seat]):
                return True
        return False

    def _set_alarm(self) -> None:
        deadline_ms = self.match.deadline_ms(self._mover_link()) if self.announced else None
        if deadline_ms is None:
            self._time.clear_alarm(self)
        else:
            self._time.set_alarm(self, deadline_ms + 1, self._ring)

    def _ring(self) -> None:
        self._services.tasks.start(self._expire(self._time.now_ms()))

    async def _expire(self, rang_ms: int) -> None:
        async with self._turnstile:
            match = self.match
            after = match.expire(rang_ms, self._mover_link())
            if after is match:
                return self._set_alarm()
            abandoned = after.result is not None and after.result.reason == "abandoned"
            if match.state.turn in self._awaited and (abandoned or match.terms.ladder_key is not None):
                # It was the server that left, and this player did nothing wrong. A ladder plays the fixture again.
                after = match.abort(f"{match.seats[match.state.turn].name} did not come back after a restart")
            await self._end(after)

    async def _end(self, after: Match, reply: Reply | None = None, bot_log: str | None = None) -> None:
        ending = after.ending(bot_log)
        assert ending is not None
        await self._services.journal.end_match(after.id, ending)
        self.match = after
        if after.fault is not None:
            log.info("Match %s. %s", after.id, f"{ending.result.detail}\n{after.fault}".rstrip())
        if reply is not None:
            reply.ok()
        self._close()

    def _close(self) -> None:
        self._time.clear_alarm(self)
        ended = announcements.ended(self.match)
        self._services.metrics.endings[ended.reason] += 1
        self._tell(message := encode(ended))
        if self._services.feed is not None:
            self._services.feed.match_event(self.match.id, message, last=True)
        self.dismiss()
        self._on_end(self)

    def dismiss(self) -> None:
        for connection in self.watchers.union(*self.links):
            connection.playing.discard(self.match.id)
            connection.watching.discard(self.match.id)

    def _tell(self, message: bytes, moved: dict[str, Any] | None = None) -> None:
        """Those who want views get one with the fields of a `moved`."""
        frame, pictured = framed(message), None
        for connection in self.watchers.union(*self.links):
            if moved is None or not connection.views:
                connection.peer.write(frame)
                continue
            if pictured is None:
                view, written = self._view(), self._views.written
                pictured = framed(pack(moved | {"view": view, "written": written[-1] if written else moved["move"]}))
            connection.peer.write(pictured)
