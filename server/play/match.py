"""A match as a pure value: a command and the time go in, and the next value comes out.

There is no socket, database or sleep here. A command that the match cannot take raises `NotAllowed`.

While a roll is due it is no seat's turn: no clock runs, there is no deadline, and no move is legal.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from ...games import BrokenGame, IllegalMove, State
from ...games.contract import chances_of, open_moves, played
from ...games.errors import BadPosition
from ...games.lines import History
from ...records import PlyRecord, Reason, Result
from ...records.playing import Ending, Ply, Report, Seat
from ...records.results import by_rules, storable
from . import results
from .adjudication import Agreement
from .clock import Clock
from .draws import draw
from .terms import Beginning, Rolls, Terms, with_roll

# How long the seat to move may stay disconnected: where it is a bot or holds one up, and otherwise.
SHORT_ABSENCE_MS = 60_000
LONG_ABSENCE_MS = 24 * 3_600_000
HUNG_MS = 60_000  # for a move in a ladder with no clock, which one bot must not hold up for ever
BOT_PATIENCE_MS = 30 * 60_000  # for a move that another player's bot waits for, outside a ladder

_TRACEBACK_CHARACTERS = 8_192
_RESIGNATIONS = {"resigned": "resigned", "illegal": "made an illegal move", "crashed": "crashed"}

Objection = Literal["not_your_turn", "illegal_move", "stale_ply", "match_over", "unauthorized", "bad_message"]


class NotAllowed(Exception):
    def __init__(self, code: Objection, message: str) -> None:
        super().__init__(message)
        self.code = code


class Presence(NamedTuple):
    """What the server knows of the mover's connections, on which the deadline depends."""

    lag_ms: int = 0
    away_since_ms: int | None = None
    holds_up_a_bot: bool = False  # whether another player's bot is here, and waits for the move
    has_arrived: bool = True  # false for one who has not connected since the match began, or the server did


class Match(NamedTuple):
    """It never changes: `_replace`, which is public in a named tuple, makes the next value."""

    id: str
    terms: Terms
    seats: tuple[Seat, ...]
    most_plies: int  # it is drawn at this length
    state: State
    legal: list[str]  # what the seat to move may choose from
    chances: Mapping[str, float]  # of the roll that is due, if one is
    clock: Clock | None
    moves: tuple[str, ...]
    rolls: Rolls
    history: History
    movers: tuple[int | None, ...] = ()  # the seat behind each ply after the opening, or None for a roll
    last_ply: Ply | None = None
    agreement: Agreement = Agreement()
    turn_started_ms: int = 0  # it lies ahead while the clock waits for a mover to reconnect
    draw_offers: frozenset[int] = frozenset()
    takebacks: int = 0  # how often it has gone back
    result: Result | None = None
    fault: str | None = None  # the author's traceback, if the game's own code ended it

    @classmethod
    def create(cls, match_id: str, terms: Terms, seats: tuple[Seat, ...], most_plies: int = sys.maxsize) -> Match:
        """Make a match that stands after its opening. Raises `GameError`."""
        with terms.game.guard(BadPosition):
            state, rolls, history = terms.begins or Beginning.after(terms.game.start(terms.start), terms.opening)
            legal, chances = _open_in(state)
        clock = None if terms.time is None else Clock.set_to(terms.odds or (terms.time,) * len(seats), terms.margin_ms)
        most_plies = min(most_plies, terms.rulings.most_plies or most_plies)
        return cls(match_id, terms, seats, most_plies, state, legal, chances, clock, terms.opening, rolls, history)

    def restore(
        self, moves: Sequence[str], states: Iterable[State], plies: Sequence[PlyRecord], result: Result | None
    ) -> Match:
        """Bring a new match to where its record ends. The time of an unfinished turn is forgiven.

        `states` yields the state after each move since the opening. Raises `GameError` if the rules fail or differ.
        """
        state, clock, rolls, history, agreement = self.state, self.clock, self.rolls, self.history, self.agreement
        movers: list[int | None] = []
        with self.terms.game.guard(IllegalMove):
            for after, ply in zip(states, plies[self.ply :], strict=True):
                if clock is not None and clock.settings[state.turn].keeps_time and ply.clock_ms is not None:
                    clock = clock.with_left(state.turn, ply.clock_ms)
                if is_roll := bool(chances_of(state)):
                    rolls = with_roll(rolls, state.turn, self.ply + len(movers))
                elif self._heeds_scores:
                    agreement = agreement.adding(self.terms.rulings, state.turn, self.ply + len(movers), ply.info or {})
                movers.append(None if is_roll else state.turn)
                history, state = history.adding(after)[0], after
            legal, chances = _open_in(state)
        if result is None and not (legal or chances):
            raise IllegalMove("the game is over, though its match was not")
        if clock is not None and result is not None and result.reason == "time" and legal:
            clock = clock.with_left(state.turn, 0)
        line = self._replace(
            moves=tuple(moves), movers=tuple(movers), rolls=rolls, history=history, agreement=agreement
        )
        return line._replace(state=state, legal=legal, chances=chances, clock=clock, result=result)

    @property
    def ply(self) -> int:
        return len(self.moves)

    @property
    def turn(self) -> int | None:
        """The seat to move, or None while a roll is due and once the match is over."""
        return self.state.turn if self.result is None and self.legal else None

    @property
    def rolling(self) -> int | None:
        """The seat for which a roll is due, if one is."""
        return self.state.turn if self.result is None and self.chances else None

    def rolled_plies(self) -> list[int]:
        return sorted(chain(*self.rolls))

    @property
    def ticking(self) -> bool:
        """Whether this turn is played against a clock."""
        return self.clock is not None and self.result is None and not self.chances

    @property
    def is_free(self) -> bool:
        """A person's first move must be made in time, but gets that time back: they may not have been looking yet."""
        return not self.seats[self.state.turn].bot and self.state.turn not in self.movers

    @property
    def rated(self) -> bool:
        """Outside a ladder players choose their opponents, so a result counts only if every seat has moved.

        It also counts once a roll has been drawn, or else walking away from a bad one would buy another.
        """
        if self.result is None or self.terms.in_ladder:
            return self.terms.rated
        by_roll = None in self.movers and self.result.scores is not None
        return self.terms.rated and (by_roll or len(set(self.movers) - {None}) == len(self.seats))

    def elapsed_ms(self, now_ms: int) -> int:
        return max(now_ms - self.turn_started_ms, 0)

    def clocks_ms(self, now_ms: int) -> list[int] | None:
        if self.clock is None:
            return None
        return self.clock.shown_ms(self.state.turn if self.ticking else None, self.elapsed_ms(now_ms))

    def moves_to_go(self) -> list[int | None] | None:
        """Return how many moves each seat has left of its period, unless no seat has a moves-to-go clock."""
        if self.clock is None or not any(each.moves for each in self.clock.settings):
            return None
        return [each.moves_to_go(self.movers.count(seat)) for seat, each in enumerate(self.clock.settings)]

    def ending(self, log: str | None = None) -> Ending | None:
        """Return what is stored at the end, or None while the match goes on."""
        if self.result is None:
            return None
        # Matches in which rolls were drawn are separate trials, even where they happen to go alike.
        words = (self.terms.start or "", *self.moves, *([self.id] if None in self.movers else []))
        line = hashlib.blake2b(" ".join(words).encode(), digest_size=8).hexdigest()
        return Ending(self.result, self.rated, line, self.fault or log)

    # Moves and rolls

    def begin_turn(self, at_ms: int) -> Match:
        """Start the mover's clock. This is a step of its own, since the commit before it is nobody's time."""
        return self._replace(turn_started_ms=at_ms)

    def is_resend(self, seat: int, ply: int, move: str) -> bool:
        """Say whether `seat` has made this very move already."""
        since_opening = ply - len(self.terms.opening)
        return 0 <= since_opening < len(self.movers) and (self.movers[since_opening], self.moves[ply]) == (seat, move)

    def move(
        self, seat: int, ply: int, move: str, *, now_ms: int, lag_ms: int = 0, info: Report | None = None
    ) -> Match:
        """Play a move. One that comes too late, or at which the rules fail, ends the match and is not played."""
        self._require_current(ply)
        if self.chances:
            raise NotAllowed("not_your_turn", "a roll is due, and the server draws its outcome")
        if seat != self.state.turn:
            raise NotAllowed("not_your_turn", f"it is {self.seats[self.state.turn].name}'s turn")
        if self.is_late(now_ms, lag_ms):
            return self.expire(now_ms, Presence(lag_ms))
        if move not in self.legal:
            raise NotAllowed("illegal_move", str(self.state.illegal(move)))
        clock, how = self._stop_clock(seat, self.elapsed_ms(now_ms), lag_ms, info)
        return self._play(move, seat, how, clock)

    def outcome(self) -> str:
        """Return the outcome of the roll that is due. It is the same however often it is asked for."""
        assert self.terms.secret is not None
        seat = self.state.turn
        return draw(self.terms.secret, seat, len(self.rolls[seat]), self.chances)

    def roll(self) -> Match:
        """Play the outcome of the roll that is due. One at which the rules fail ends the match and is not played."""
        return self._play(self.outcome(), None, Ply(chance=True), self.clock)

    def _play(self, move: str, mover: int | None, how: Ply, clock: Clock | None) -> Match:
        is_roll = mover is None
        try:
            history, state = self.history.adding(played(self.state, move))
            legal, chances = _open_in(state)
            after = self._replace(
                state=state,
                legal=legal,
                chances=chances,
                clock=clock,
                moves=(*self.moves, move),
                rolls=with_roll(self.rolls, self.state.turn, self.ply) if is_roll else self.rolls,
                history=history,
                movers=(*self.movers, mover),
                last_ply=how,
                draw_offers=self.draw_offers if is_roll else self.draw_offers & {mover},
                result=None if legal or chances else by_rules(state, self.terms.game.has_rivals),
            )
            return after._adjudicate(mover, how.info or {}) if after.result is None else after
        except (Exception, SystemExit) as error:
            fault = self.terms.game.fault_from(error)
            return self.abort(f"at the {'outcome' if is_roll else 'move'} {move!r}, {fault}", fault.traceback)

    def _stop_clock(self, seat: int, elapsed_ms: int, lag_ms: int, info: Report | None) -> tuple[Clock | None, Ply]:
        """Charge the mover for the turn, less the refund for lag."""
        if self.clock is None:
            return None, Ply(think_ms=elapsed_ms, lag_ms=0, info=info)
        setting, is_free = self.clock.settings[seat], self.is_free
        refund_ms = 0 if is_free else min(self.clock.refund_ms(seat, lag_ms), elapsed_ms)
        ends_period = setting.moves is not None and setting.moves_to_go(self.movers.count(seat)) == 1
        clock, left_ms = self.clock.charge(seat, None if is_free else elapsed_ms - refund_ms, ends_period)
        return clock, Ply(think_ms=elapsed_ms - refund_ms, lag_ms=refund_ms, clock_ms=left_ms, info=info)

    @property
    def _heeds_scores(self) -> bool:
        return self.terms.rulings.heed_scores and len(self.seats) == 2

    def _adjudicate(self, mover: int | None, report: Report) -> Match:
        """After a ply, end the match if both bots have long agreed on how it stands, or if it has grown too long."""
        match, rulings = self, self.terms.rulings
        if self._heeds_scores and mover is not None:
            match = self._replace(agreement=self.agreement.adding(rulings, mover, self.ply - 1, report))
            if (result := match.agreement.result(rulings, self.state)) is not None:
                return match._replace(result=result)
        if self.ply >= self.most_plies:
            return match._replace(result=results.adjudicated_draw(self.state, self.ply))
        return match

    # Resignations, draws and aborts

    def resign(self, seat: int, reason: Reason = "resigned", detail: str | None = None) -> Match:
        self._require_current(self.ply)
        words = f"{self.seats[seat].name} {_RESIGNATIONS[reason]}" + (f": {detail}" if detail else "")
        return self._replace(result=results.forfeit(len(self.seats), seat, reason, words))

    def offer_draw(self, seat: int, ply: int) -> Match:
        """It is a draw once every seat's offer stands. An offer lapses when another seat moves."""
        self._require_current(ply)
        if len(self.seats) == 1:
            raise NotAllowed("bad_message", "there is nobody to draw with; resign instead")
        offers = self.draw_offers | {seat}
        agreed = len(offers) == len(self.seats)
        return self._replace(draw_offers=offers, result=results.agreed(len(offers)) if agreed else None)

    def may_abort(self, seat: int) -> bool:
        """A person may call off a friendly match against bots, since that wrongs nobody."""
        return self.terms.is_friendly and [index for index, each in enumerate(self.seats) if not each.bot] == [seat]

    def call_off(self, seat: int) -> Match:
        self._require_current(self.ply)
        if not self.may_abort(seat):
            raise NotAllowed("unauthorized", "only an unrated match against bots can be called off; resign instead")
        return self.abort(f"{self.seats[seat].name} called it off")

    def abort(self, why: str, traceback: str | None = None) -> Match:
        """End the match with no result. A `traceback` says that the game's own code has failed."""
        fault = None if traceback is None else storable(traceback[-_TRACEBACK_CHARACTERS:])
        return self if self.result else self._replace(result=results.aborted(why), fault=fault)

    def report_fault(self, seat: int, trusted: bool, detail: str, traceback: str) -> Match:
        """Abort on a bot's report of a fault in the rules, if the bot is trusted or no result is at stake."""
        self._require_current(self.ply)
        believed = self.seats[seat].bot and (trusted or self.terms.is_friendly)
        if self.terms.game.file is None or not believed:
            raise NotAllowed("unauthorized", "this match cannot be aborted on a bot's word; resign instead")
        return self.abort(f"while {self.seats[seat].name} was thinking, {detail}", traceback)

    def _require_current(self, ply: int) -> None:
        if self.result is not None:
            raise NotAllowed("match_over", f"the match is over. {self.result.detail}")
        if ply != self.ply:
            raise NotAllowed("stale_ply", f"the match is at ply {self.ply}, not {ply}")

    # Deadlines

    def deadline_ms(self, mover: Presence) -> int | None:
        """Return the last moment at which the mover may still move, if there is one."""
        if self.turn is None:
            return None
        turn_ms, waiting_ms = self._turn_deadline_ms(mover.lag_ms), self._waiting_deadline_ms(mover)
        if turn_ms is None:
            return waiting_ms
        return turn_ms if waiting_ms is None else min(turn_ms, waiting_ms)

    def soonest_deadline_ms(self) -> int | None:
        """On a clock, return a moment that is no later than the deadline, whatever the mover's `Presence`."""
        if self.clock is None or self.result is not None or self.chances:
            return None
        return self.turn_started_ms + min(self.clock.left_ms[self.state.turn], SHORT_ABSENCE_MS)

    def is_late(self, now_ms: int, lag_ms: int) -> bool:
        """Say whether the mover has had all the time that the match's own terms allow."""
        deadline_ms = self._turn_deadline_ms(lag_ms)
        return deadline_ms is not None and now_ms > deadline_ms and self.turn is not None

    def _turn_deadline_ms(self, lag_ms: int) -> int | None:
        """Return the deadline that the match's own terms set."""
        if self.clock is None:
            return self.turn_started_ms + HUNG_MS if self.terms.in_ladder else None
        return self.turn_started_ms + self.clock.allowance_ms(self.state.turn, lag_ms)

    def _waiting_deadline_ms(self, mover: Presence) -> int | None:
        """Return how long the other seats may be kept waiting. A bot has room for few matches, so it waits little."""
        if self.terms.in_ladder:
            return None
        if mover.away_since_ms is None:
            return self.turn_started_ms + BOT_PATIENCE_MS if mover.holds_up_a_bot else None
        if self.clock is not None and not mover.holds_up_a_bot:
            return None
        short = mover.holds_up_a_bot or self.seats[self.state.turn].bot
        return max(mover.away_since_ms, self.turn_started_ms) + (SHORT_ABSENCE_MS if short else LONG_ABSENCE_MS)

    def expire(self, now_ms: int, mover: Presence) -> Match:
        """End the match if its deadline has passed."""
        deadline_ms = self.deadline_ms(mover)
        if deadline_ms is None or now_ms <= deadline_ms:
            return self
        seat = self.state.turn
        name = self.seats[seat].name
        has_run_out = deadline_ms == self._turn_deadline_ms(mover.lag_ms)
        if self.clock is not None and has_run_out and not self.is_free:
            return self._flag(self.clock, now_ms, mover.lag_ms)
        has_seen_a_roll = self.terms.rated and None in self.movers and mover.has_arrived
        if not (seat in self.movers or self.terms.in_ladder or has_seen_a_roll):
            return self.abort(f"{name} never made a first move")
        if mover.away_since_ms is not None:
            return self._replace(result=results.forfeit(len(self.seats), seat, "abandoned", f"{name} left the match"))
        if self.clock is not None and has_run_out:
            why = "the clock ran out before a first move"
        elif self.terms.in_ladder:
            why = f"even with no clock, a ladder allows {HUNG_MS // 1000} s for a move"
        else:
            why = f"another player's bot waits at most {BOT_PATIENCE_MS // 60_000} minutes for a move"
        return self._replace(result=results.forfeit(len(self.seats), seat, "time", f"{name} ran out of time: {why}"))

    def _flag(self, clock: Clock, now_ms: int, lag_ms: int) -> Match:
        """End the match because the mover's clock has run out."""
        seat = self.state.turn
        detail = (
            f"{self.seats[seat].name} ran out of time: {self.elapsed_ms(now_ms)} ms used, "
            f"{clock.refund_ms(seat, lag_ms)} ms refunded for lag, "
            f"and the limit was {max(clock.left_ms[seat], 0)} ms"
        )
        try:
            with self.terms.game.guard():
                result = results.out_of_time(self.state, detail)
        except BrokenGame as fault:
            return self.abort(str(fault), fault.traceback)
        return self._replace(clock=clock.with_left(seat, 0), result=result)


def _open_in(state: State) -> tuple[list[str], Mapping[str, float]]:
    """Return the moves that a seat may choose from, and the chances of the roll that is due. At most one has any."""
    chances = chances_of(state)
    return [] if chances else open_moves(state), chances
