"""Runs one match: commit, then tell.

`match` is always the last committed value, and every answer and broadcast is built from it. A command takes the lock,
asks the pure match for the next value, has the journal store that, and only then tells anyone. A move that waits for
the lock keeps the time at which it was read from the socket.

A user's rules are in another process. The referee awaits what the match will need of them before it asks the match,
and awaits the next view before it begins the next turn. So the wait lies between two turns, and is on nobody's clock.

The referee makes each roll as a command of its own, so a resignation need not wait for the end of a run of rolls.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import assert_never

from ...games.remote.state import RemoteState
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...records.playing import Printed
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ..net.connection import Connection, Identity, Reply
from . import announcements, blame, takeback
from .attendance import Attendance
from .audience import Audience
from .match import Match
from .restoring import new_match_row
from .services import Services
from .views import Views

log = logging.getLogger(__name__)

_OPENING_MOVES_PER_COMMIT = 300  # every other match's move in that commit waits for them
_ROLL_AGAIN_S = 1  # after the database has refused an outcome


class Referee:
    def __init__(self, match: Match, services: Services, archive: Archive, on_end: Callable[[Referee], None]) -> None:
        self.match = match
        self.announced = False  # until then it is not on disk, and nobody may hear of it
        self.notice: str | None = None  # the warning for a finished match that is replayed under changed rules
        self.identities = [Identity.of(seat, match.terms.ladder_key) for seat in match.seats]
        self._attendance = Attendance(match.seats, services.time.now_ms())
        self.players = self._attendance.players
        self._audience = Audience(self.players)
        self._services = services
        self._archive = archive
        self._time = services.time
        self._on_end = on_end
        self._views = Views(match.terms)
        self._is_remote = isinstance(match.state, RemoteState)
        self._lock = asyncio.Lock()
        self._takebacks = takeback.Takebacks()

    # Commands

    def is_legal_in_turn(self, connection: Connection, request: requests.AnyRequest) -> bool:
        """No limit on requests applies to a legal move that is made in turn."""
        match, turn = self.match, self.match.turn
        if not isinstance(request, requests.Move) or turn is None or request.ply != match.ply:
            return False
        return self.identities[turn] == connection.identity and request.move in match.legal

    async def answer(self, connection: Connection, request: requests.AnyRequest, read_ms: int, reply: Reply) -> None:
        """Answer a `PlayRequest`. Raises `Refused` or `NotAllowed`."""
        assert isinstance(request, requests.PlayRequest)
        if (seat := self.seat_of(connection)) is None:
            raise Refused("unauthorized", f"{connection.name} has no seat in this match")
        async with self._lock:
            match request:
                case requests.Move():
                    takeback.require_none_since(self.match, request.takebacks)
                    if not self.match.is_resend(seat, request.ply, request.move):
                        return await self._move(seat, request, read_ms, reply)
                case requests.Draw():
                    return await self._offer_draw(seat, request.ply, reply)
                case requests.Takeback():
                    return await self._offer_takeback(seat, request.to, reply)
                case requests.DeclineTakeback():
                    self._takebacks.decline(self.match, seat)
                    reply.ok()
                    self._audience.tell(events.TakebackDeclined(match=self.match.id, seat=seat))
                    return
                case requests.Resign():
                    after = self.match.resign(seat, request.reason or "resigned", request.detail)
                    if request.killed and connection.identity.worker is not None:
                        after = await blame.judge_kill(self.match, after, connection)
                    return await self._end(after, reply, request.log)
                case requests.Abort():
                    if request.detail is None:
                        return await self._end(self.match.call_off(seat), reply)
                    after = self.match.report_fault(seat, connection.trusted, request.detail, request.log or "")
                    return await self._end(after, reply)
                case _:
                    assert_never(request)
        # A stored move that is sent again is answered with the state. That may take a while, and needs no lock.
        if connection.views:
            await self.prepare_views()
        reply.send(self.state(seat, connection.views))

    async def _move(self, seat: int, request: requests.Move, read_ms: int, reply: Reply) -> None:
        ply, move, lag_ms = request.ply, request.move, reply.socket.lag_ms
        match = await self._ready_for(seat, ply, move, read_ms, lag_ms) if self._is_remote else self.match
        after = match.move(seat, ply, move, now_ms=read_ms, lag_ms=lag_ms, info=request.info)
        if after.result is not None and after.ply == ply:
            await self._end_turn_unplayed(after)
            why = "came too late" if after.fault is None else "was not played"
            raise Refused("match_over", f"the move {why}. {after.result.detail}")
        is_kept = request.printed and match.seats[seat].worker is not None
        await self._commit_ply(after, reply, Printed(seat, request.printed or "") if is_kept else None)

    async def _commit_ply(self, after: Match, reply: Reply | None = None, printed: Printed | None = None) -> None:
        """Store the move or the outcome that led to `after`, begin what follows it, and tell everyone."""
        assert after.last_ply is not None
        journal, ply = self._services.journal, after.ply - 1
        await journal.add_move(after.id, ply, after.moves[-1], after.last_ply, after.ending(), printed)
        self._services.metrics.moves += 1
        while self._is_remote and self._is_viewed() and self._views.is_behind(after.ply):
            await self._views.catch_up(after)
        if reply is not None:
            reply.ok()
        now_ms = self._time.now_ms()
        self._begin_turn(after, now_ms)
        self._takebacks.lapse()
        self._tell_move(announcements.moved(self.match, now_ms))
        if after.result is not None:
            self._close()

    async def _ready_for(self, seat: int, ply: int, move: str, read_ms: int, lag_ms: int) -> Match:
        """Return the match, with a state that knows what `Match.move` may ask of the rules."""
        match = self.match
        state = match.state
        assert isinstance(state, RemoteState)
        if match.is_late(read_ms, lag_ms):
            state = await state.knowing_who_can_win()
        elif (match.turn, match.ply) == (seat, ply) and move in match.legal:
            state = await state.knowing_move(move)
        return self.match._replace(state=state)

    async def _roll_until_stored(self) -> None:
        """No deadline would end a match whose roll has failed, so it is tried again. The outcome stays the same."""
        while True:
            try:
                return await self._roll()
            except Exception:
                log.exception("Match %s waits, since its roll could not be stored", self.match.id)
                await asyncio.sleep(_ROLL_AGAIN_S)

    async def _roll(self) -> None:
        async with self._lock:
            match = self.match
            if match.rolling is None:  # it has ended or gone back meanwhile
                return
            if isinstance(match.state, RemoteState):
                match = match._replace(state=await match.state.knowing_move(match.outcome()))
            after = match.roll()
            await (self._end(after) if after.ply == match.ply else self._commit_ply(after))

    async def _offer_draw(self, seat: int, ply: int, reply: Reply) -> None:
        """An offer is not stored, so there is nothing to commit unless it ends the match."""
        before, after = self.match, self.match.offer_draw(seat, ply)
        if after.result is not None:
            return await self._end(after, reply)
        self.match = after
        reply.ok()
        if seat not in before.draw_offers:
            self._audience.tell(events.DrawOffered(match=after.id, ply=after.ply, seat=seat))

    async def _offer_takeback(self, seat: int, to: int, reply: Reply) -> None:
        match = self.match
        offer = self._takebacks.agree(match, self.players, seat, to)
        if len(offer.agreed) < len(match.seats):
            reply.ok()
            self._audience.tell(events.TakebackOffered(match=match.id, offer=offer))
            return
        stored = await self._archive.match(match.id, reports=False)
        assert stored is not None
        after, views = await in_background(takeback.rewound, match, to, stored.plies), Views(match.terms)
        await self._services.journal.take_back(match.id, to, after.takebacks)
        while self._is_viewed() and views.is_behind(after.ply):
            await views.catch_up(after)
        self._views = views
        self._takebacks.lapse()
        reply.ok()
        self._begin_turn(after, self._time.now_ms())
        self._tell_state()

    def standing_still(self) -> AbstractAsyncContextManager[None]:
        """Within it, nothing about the match is changed or stored."""
        return self._lock

    def rename(self, old: Identity, new: Identity, name: str) -> None:
        """Give a guest's seat to the name that the guest has taken. Call it within `standing_still`."""
        seat = self.identities.index(old)
        for connection in list(self.players[seat]):
            self.detach(connection)
        self.identities[seat], seats = new, list(self.match.seats)
        seats[seat] = replace(seats[seat], player_key=new.key, name=name)
        self.match = self.match._replace(seats=tuple(seats))
        self._services.tasks.start(self._tell_new_name())  # apart, since drawing the match may take long

    async def _tell_new_name(self) -> None:
        async with self._lock:
            if self.match.result is None:
                await self._prepare_wanted_views()
                self._tell_state()

    async def abort(self, why: str, traceback: str | None = None) -> None:
        async with self._lock:
            if self.announced and self.match.result is None:
                await self._end(self.match.abort(why, traceback))

    # Beginning and ending

    async def open(
        self, queue: AbstractAsyncContextManager[object], invitation: str | None, reply: Reply | None
    ) -> None:
        """Store a new match, and tell its players. Those who took a seat by invitation may be away, and are awaited."""
        async with self._lock, queue:  # in this order, so that an abort waits until there is a match to end
            await self._store_new(invitation)
            await self._prepare_wanted_views()
            if invitation is not None:
                self._attendance.await_the_absent(self._time.now_ms())
            if reply is not None:
                reply.ok()
            self._announce()
            self._audience.tell_state(self.state)

    async def _store_new(self, invitation: str | None) -> None:
        journal, match, given, step = self._services.journal, self.match, self.match.moves, _OPENING_MOVES_PER_COMMIT
        rolls = set(match.rolled_plies())
        await journal.add_match(new_match_row(match), match.seats, given[:step], invitation, len(given[step:]), rolls)
        for ply in range(step, len(given), step):
            await journal.add_given_moves(match.id, ply, given[ply : ply + step], rolls)

    def reopen(self, wait_ms: int) -> None:
        """Go on with a stored match. Each seat's clock waits for it to connect, for at most `wait_ms`."""
        self._attendance.await_the_absent(self._time.now_ms(), wait_ms)
        self._announce()

    def _announce(self) -> None:
        self.announced = True
        self._begin_turn(self.match, self._time.now_ms())
        self._publish_state()

    async def _end_turn_unplayed(self, after: Match) -> None:
        seat, bot_log = self.match.state.turn, None
        if after.result is not None and after.result.at_fault == seat and after.seats[seat].worker is not None:
            after, bot_log = await blame.judge_delay(self.match, after, next(iter(self.players[seat]), None))
        await self._end(after, bot_log=bot_log)

    async def _end(self, after: Match, reply: Reply | None = None, bot_log: str | None = None) -> None:
        """Commit and tell an end that comes with no move."""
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
        message = self._audience.tell(ended)
        if self._services.feed is not None:
            self._services.feed.match_event(ended.match, message, last=True)
        self.dismiss()

    def dismiss(self) -> None:
        """Let everyone go, since the match is over or could not be stored."""
        for connection in self._audience.everyone():
            connection.playing.discard(self.match.id)
            connection.watching.discard(self.match.id)
        self._on_end(self)

    # The clock's alarm

    def _begin_turn(self, match: Match, now_ms: int) -> None:
        is_awaited = match.turn in self._attendance.awaited
        self.match = match.begin_turn(max(now_ms, self._attendance.awaited_until_ms) if is_awaited else now_ms)
        if (soonest_ms := self.match.soonest_deadline_ms()) is not None:
            self._time.set_alarm(self, soonest_ms, self._on_deadline)  # few ring, and `_expire` sets those again
        else:
            self._set_alarm()
            if match.rolling is not None:
                self._services.tasks.start(self._roll_until_stored())

    def _set_alarm(self) -> None:
        deadline_ms = self.match.deadline_ms(self._attendance.of_mover(self.match)) if self.announced else None
        if deadline_ms is None:
            self._time.clear_alarm(self)
        else:
            self._time.set_alarm(self, deadline_ms + 1, self._on_deadline)

    def _on_deadline(self) -> None:
        self._services.tasks.start(self._expire(self._time.now_ms()))

    async def _expire(self, rang_ms: int) -> None:
        async with self._lock:
            match, mover = self.match, self._attendance.of_mover(self.match)
            if isinstance(match.state, RemoteState) and match.is_late(rang_ms, mover.lag_ms):
                match = match._replace(state=await match.state.knowing_who_can_win())
            after = match.expire(rang_ms, mover)
            if after is match:  # a move was read in time, or the deadline has moved
                return self._set_alarm()
            abandoned = after.result is not None and after.result.reason == "abandoned"
            if not mover.has_arrived and (abandoned or match.terms.in_ladder):
                # It was the server that left, and this player did nothing wrong. A ladder plays the fixture again.
                after = match.abort(f"{match.seats[match.state.turn].name} did not come back after a restart")
            await self._end_turn_unplayed(after)

    # Players and watchers

    def attach(self, seat: int, connection: Connection) -> None:
        """Make it one of the connections that play the seat."""
        if seat in self._attendance.awaited and seat == self.match.turn:
            self.match = self.match.begin_turn(min(self.match.turn_started_ms, self._time.now_ms()))
        self._attendance.arrive(seat, connection)
        connection.playing.add(self.match.id)
        self._set_alarm()

    def detach(self, connection: Connection) -> None:
        connection.playing.discard(self.match.id)
        self._attendance.leave(connection, self._time.now_ms())
        self._set_alarm()

    async def watch(self, connection: Connection, reply: Reply) -> None:
        if connection.views:
            await self.prepare_views()
        seat = self.seat_of(connection)
        if self.match.result is None and (seat is None or connection not in self.players[seat]):
            seat = None  # a bot's other connection must not think that the match is its own
            if connection.present:
                self._audience.watchers.add(connection)
                connection.watching.add(self.match.id)
        reply.send(self.state(seat, connection.views))

    def unwatch(self, connection: Connection) -> None:
        self._audience.watchers.discard(connection)
        connection.watching.discard(self.match.id)

    def seat_of(self, connection: Connection) -> int | None:
        return self.identities.index(connection.identity) if connection.identity in self.identities else None

    def _is_viewed(self) -> bool:
        """One who is about to watch counts too, or a quick match could keep ahead of their view for ever."""
        return self._views.is_catching_up or self._audience.wants_views()

    # Telling

    def _tell_move(self, moved: dict[str, object]) -> None:
        message = self._audience.tell_move(moved, self._view_fields)
        if self._services.feed is not None:
            self._services.feed.match_event(self.match.id, message, last=False)

    def _view_fields(self) -> dict[str, object]:
        return {"view": self._view(), "written": (self._views.written or self.match.moves)[-1]}

    def _tell_state(self) -> None:
        """Every client takes a whole state in place of what it knew, so this serves for any news but a move."""
        self._audience.tell_state(self.state)
        self._publish_state()

    def _publish_state(self) -> None:
        if self._services.feed is not None:
            self._services.feed.match_began(self.match.id, lambda: self.state(None))

    def state(self, seat: int | None, views: bool = False) -> events.State:
        """With `views`, call it only while they are not behind."""
        state = announcements.state(self.match, seat, self._time.now_ms(), self.notice, self._takebacks)
        if not views:
            return state
        view = self._view()
        return state.model_copy(
            update={"view": view, "written": self._views.written[:], "movers": self._views.movers[:]}
        )

    @property
    def views_are_behind(self) -> bool:
        return self._views.is_behind(self.match.ply)

    async def prepare_views(self) -> None:
        while self.views_are_behind:
            await self._views.catch_up(self.match)

    async def _prepare_wanted_views(self) -> None:
        while self.views_are_behind and self._audience.wants_views():
            await self.prepare_views()

    def _view(self) -> events.View:
        """A fault in the game's drawing ends the match, as any other fault in its code does."""
        view = self._views.view_of(self.match)
        if (fault := self._views.fault) is not None and self.match.result is None:
            self._services.tasks.start(self.abort(str(fault), fault.traceback))
        return view
