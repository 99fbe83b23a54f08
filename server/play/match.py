"""A match as a pure value: a command and the time go in, and the next value comes out.

There is no socket, database or sleep here. A command that is not allowed raises `Refused`.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...games import BrokenGame, Game, IllegalMove, State
from ...games.contract import is_legal, open_moves, played
from ...protocol.errors import Refused
from ...protocol.info import Info
from ...protocol.limits import LOG_BYTES, MOVES
from ...protocol.timecontrol import TimeControl
from ...records import PlyRecord, Reason, Result
from ...records.results import by_rules, storable
from ...storage.rows import Ending, Ply, Seat
from . import results
from .clock import DEFAULT_MARGIN_MS, Clock
from .replay import after_opening

AGREED_PLIES = 6
FIRST_MOVE_MS = 60_000
# How long the seat to move may stay disconnected: where it is a bot or holds one up, and otherwise.
SHORT_ABSENCE_MS = 60_000
LONG_ABSENCE_MS = 24 * 3_600_000
HUNG_MS = 60_000  # for a move in a ladder with no clock, which one bot must not hold up for ever
BOT_PATIENCE_MS = 30 * 60_000  # for a move that another player's bot waits for, outside a ladder

_RESIGNATIONS = {"resigned": "resigned", "illegal": "made an illegal move", "crashed": "crashed"}


@dataclass(frozen=True)
class Rulings:
    """How a ladder may end a match early."""

    win_score: float | None = None  # a win, once both bots have agreed on so large a lead for `AGREED_PLIES`
    most_plies: int | None = None  # a draw at this length

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Rulings:
        return cls(stored.get("win_score"), stored.get("most_plies"))


@dataclass(frozen=True)
class Terms:
    """What is agreed before a match begins."""

    game: Game
    time: TimeControl | None
    rated: bool = False
    start: str | None = None
    opening: tuple[str, ...] = ()
    margin_ms: int = DEFAULT_MARGIN_MS
    ladder_key: str | None = None
    fixture: int | None = None
    seed: int | None = None
    rulings: Rulings = Rulings()
    public: bool = False  # whether the bots' reports may be shown while it runs
    begins: State | None = field(default=None, compare=False)  # where the opening leads, if that is known

    def __post_init__(self) -> None:
        """A position that a player chose is never rated, whatever was asked or stored."""
        if self.ladder_key is None and (self.start is not None or self.opening):
            object.__setattr__(self, "rated", False)


@dataclass(slots=True)
class Link:
    """The mover's connection, as the server has measured it."""

    lag_ms: int = 0
    away_since_ms: int | None = None
    holds_up_a_bot: bool = False  # whether another player's bot is here, and waits for the move


@dataclass(slots=True)
class Match:
    """It is never changed. It is not frozen only because that makes it several times as slow to build."""

    id: str
    terms: Terms
    seats: tuple[Seat, ...]
    state: State
    moves: tuple[str, ...]
    movers: tuple[int, ...]  # the seat behind each move after the opening
    clock: Clock | None
    legal: list[str]
    most_plies: int  # it is drawn at this length
    last_ply: Ply | None = None
    leaders: tuple[int | None, ...] = ()  # whom each of the last few reports gave a winning lead
    turn_started_ms: int = 0  # it lies ahead while the clock waits for a mover to reconnect
    draw_offers: frozenset[int] = frozenset()
    result: Result | None = None
    fault: str | None = None  # the author's traceback, if the game's own code ended it

    ply: int = field(init=False)
    turn: int | None = field(init=False)
    # Whether this turn counts against a clock. A person's first does not: they may not be looking yet.
    charging: bool = field(init=False)

    def __post_init__(self) -> None:
        self.ply = len(self.moves)
        seat = self.turn = self.state.turn if self.result is None else None
        self.charging = seat is not None and self.clock is not None and (seat in self.movers or self.seats[seat].bot)

    @classmethod
    def create(cls, match_id: str, terms: Terms, seats: tuple[Seat, ...], most_plies: int = MOVES) -> Match:
        """Raises `GameError`."""
        state = terms.begins
        if state is None:
            state = after_opening(terms.game, terms.start, terms.opening, past_draws=True)
        with terms.game.guard():
            legal = open_moves(state)
        clock = None if terms.time is None else Clock.fresh(terms.time, terms.margin_ms, len(seats))
        most_plies = min(most_plies, terms.rulings.most_plies or most_plies)
        return cls(match_id, terms, seats, state, terms.opening, (), clock, legal, most_plies)

    def restore(self, moves: list[str], plies: Sequence[PlyRecord], result: Result | None) -> Match:
        """A new match, brought to where its record ends. The time of an unfinished turn is forgiven.

        Raises `GameError` if the rules no longer allow it.
        """
        state, clock, legal, movers = self.state, self.clock, self.legal, []
        with self.terms.game.guard(IllegalMove):
            for move, ply in zip(moves[self.ply :], plies[self.ply :], strict=True):
                if move not in legal and not is_legal(state, move):
                    raise state.illegal(move)
                if clock is not None and clock.increment_ms is not None and ply.clock_ms is not None:
                    clock = clock.with_left(state.turn, ply.clock_ms)
                movers.append(state.turn)
                state = played(state, move)
                legal = open_moves(state)
        if result is None and not legal:
            raise IllegalMove("the game is over, though its match was not")
        if clock is not None and result is not None and result.reason == "time" and legal:
            clock = clock.with_left(state.turn, 0)
        return replace(
            self, state=state, moves=tuple(moves), movers=tuple(movers), clock=clock, legal=legal, result=result
        )

    @property
    def rated(self) -> bool:
        """Outside a ladder players choose their opponents, so a result counts only if every seat has moved."""
        if self.result is None or self.terms.ladder_key is not None:
            return self.terms.rated
        return self.terms.rated and len(set(self.movers)) == len(self.seats)

    @property
    def _counts(self) -> bool:
        """Whether a result is at stake. An unrated ladder ranks its entrants too."""
        return self.terms.rated or self.terms.ladder_key is not None

    def elapsed_ms(self, now_ms: int) -> int:
        return now_ms - self.turn_started_ms if now_ms > self.turn_started_ms else 0

    def clocks_ms(self, now_ms: int) -> list[int] | None:
        if self.clock is None:
            return None
        return self.clock.faces_ms(self.turn if self.charging else None, now_ms - self.turn_started_ms)

    def begin_turn(self, at_ms: int) -> Match:
        # Here and in `_play` every field is written out, since `replace` would be a tenth of the cost of a move.
        return Match(
            self.id, self.terms, self.seats, self.state, self.moves, self.movers, self.clock, self.legal,
            self.most_plies, self.last_ply, self.leaders, at_ms, self.draw_offers, self.result, self.fault,
        )  # fmt: skip

    def is_resend(self, seat: int, ply: int, move: str) -> bool:
        """Whether `seat` has made this very move already."""
        since_opening = ply - len(self.terms.opening)
        return 0 <= since_opening < len(self.movers) and (self.movers[since_opening], self.moves[ply]) == (seat, move)

    def move(self, seat: int, ply: int, move: str, info: Info | None, now_ms: int, lag_ms: int) -> Match:
        """A move that comes too late, or at which the rules fail, is not played: the match ends without it."""
        if ply != self.ply or seat != self.turn:
            self._require_current(ply)
            raise Refused("not_your_turn", f"it is {self.seats[self.state.turn].name}'s turn")
        if (deadline_ms := self._turn_deadline_ms(lag_ms)) is not None and now_ms > deadline_ms:
            return self.expire(now_ms, Link(lag_ms))
        if move not in self.legal:
            raise Refused("illegal_move", str(self.state.illegal(move)))
        if self.terms.game.file is None:
            return self._play(seat, move, info, now_ms, lag_ms)
        try:
            with self.terms.game.guard():
                return self._play(seat, move, info, now_ms, lag_ms)
        except BrokenGame as fault:
            return self.break_off(f"at the move {move!r}, {fault}", fault.traceback)

    def _play(self, seat: int, move: str, info: Info | None, now_ms: int, lag_ms: int) -> Match:
        clock, think_ms, refund_ms, left_ms = self.clock, self.elapsed_ms(now_ms), 0, None
        if clock is not None and self.charging:
            refund_ms = min(clock.refund_ms(lag_ms), think_ms)
            think_ms -= refund_ms
            clock, left_ms = clock.charge(seat, think_ms)
        elif clock is not None:
            left_ms = clock.left_ms[seat]
        state, leaders = played(self.state, move), self.leaders
        if self.terms.rulings.win_score is not None:
            leaders = (*leaders, self._leader(seat, info))[-AGREED_PLIES:]
        legal, offers = open_moves(state), self.draw_offers and self.draw_offers & {seat}
        after = Match(
            self.id, self.terms, self.seats, state, (*self.moves, move), (*self.movers, seat), clock, legal,
            self.most_plies, Ply(think_ms, refund_ms, left_ms, info), leaders, 0, offers,
            None if legal else by_rules(state, self.terms.game.has_rivals),
        )  # fmt: skip
        if legal and (leaders or after.ply >= self.most_plies):
            return replace(after, result=after._ruling())
        return after

    def _leader(self, seat: int, info: Info | None) -> int | None:
        enough, score = self.terms.rulings.win_score, (info or {}).get("score")
        if enough is None or len(self.seats) != 2 or not isinstance(score, int | float) or abs(score) < enough:
            return None
        if (info or {}).get("bound") == ("upper" if score > 0 else "lower"):
            return None  # "at most a lead" says nothing of who leads
        return seat if score > 0 else 1 - seat

    def _ruling(self) -> Result | None:
        leader = self.leaders[-1] if self.leaders else None
        if (
            leader is not None
            and self.leaders.count(leader) == AGREED_PLIES
            and len({*self.movers[-AGREED_PLIES:]}) > 1
        ):
            return results.adjudicated_win(self.state, leader)
        return results.adjudicated_draw(self.state, self.ply) if self.ply >= self.most_plies else None

    def ending(self, log: str | None = None) -> Ending | None:
        """What is stored at the end."""
        if self.result is None:
            return None
        line = hashlib.blake2b(" ".join((self.terms.start or "", *self.moves)).encode(), digest_size=8).hexdigest()
        return Ending(self.result, self.rated, line, self.fault or log)

    def resign(self, seat: int, reason: Reason = "resigned", detail: str | None = None) -> Match:
        self._require_current(self.ply)
        words = f"{self.seats[seat].name} {_RESIGNATIONS[reason]}" + (f": {detail}" if detail else "")
        return replace(self, result=results.forfeit(len(self.seats), seat, reason, words))

    def offer_draw(self, seat: int, ply: int) -> Match:
        """It is a draw once every seat's offer stands. An offer lapses when another seat moves."""
        self._require_current(ply)
        if len(self.seats) == 1:
            raise Refused("bad_message", "there is nobody to draw with; resign instead")
        offers = self.draw_offers | {seat}
        agreed = len(offers) == len(self.seats)
        return replace(self, draw_offers=offers, result=results.agreed(len(offers)) if agreed else None)

    def may_abort(self, seat: int) -> bool:
        """A person may call off a friendly match against bots, since that wrongs nobody. It is how undo works."""
        people = [index for index, each in enumerate(self.seats) if not each.bot]
        return people == [seat] and not self._counts

    def call_off(self, seat: int) -> Match:
        self._require_current(self.ply)
        if not self.may_abort(seat):
            raise Refused("unauthorized", "only an unrated match against bots can be called off; resign instead")
        return self.abort(f"{self.seats[seat].name} called it off")

    def abort(self, why: str) -> Match:
        return self if self.result else replace(self, result=results.aborted(why))

    def break_off(self, why: str, traceback: str) -> Match:
        """Abort it for a fault in the game's own code."""
        return self if self.result else replace(self.abort(why), fault=storable(traceback[-LOG_BYTES:]))

    def report_fault(self, seat: int, trusted: bool, detail: str, traceback: str) -> Match:
        """A bot's search meets a fault in the rules before the referee can. A stranger's word spoils no rated match."""
        self._require_current(self.ply)
        if self.terms.game.file is None or not self.seats[seat].bot or (self._counts and not trusted):
            raise Refused("unauthorized", "this match cannot be aborted on a bot's word; resign instead")
        return self.break_off(f"while {self.seats[seat].name} was thinking, {detail}", traceback)

    def deadline_ms(self, link: Link) -> int | None:
        """The last moment at which the mover may still move, if there is one."""
        if self.turn is None:
            return None
        turn_ms, waiting_ms = self._turn_deadline_ms(link.lag_ms), self._waiting_deadline_ms(link)
        return waiting_ms if turn_ms is None else turn_ms if waiting_ms is None else min(turn_ms, waiting_ms)

    def _turn_deadline_ms(self, lag_ms: int) -> int | None:
        """By the match's own terms."""
        if self.clock is None:
            return None if self.terms.ladder_key is None else self.turn_started_ms + HUNG_MS
        allowed_ms = self.clock.allowance_ms(self.state.turn, lag_ms) if self.charging else FIRST_MOVE_MS
        return self.turn_started_ms + allowed_ms

    def _waiting_deadline_ms(self, link: Link) -> int | None:
        """By how long the other seats are made to wait. A bot has room for few matches, so it waits little."""
        if self.terms.ladder_key is not None:
            return None
        if link.away_since_ms is None:
            return self.turn_started_ms + BOT_PATIENCE_MS if link.holds_up_a_bot else None
        if self.clock is not None and not link.holds_up_a_bot:
            return None
        short = link.holds_up_a_bot or self.seats[self.state.turn].bot
        return max(link.away_since_ms, self.turn_started_ms) + (SHORT_ABSENCE_MS if short else LONG_ABSENCE_MS)

    def expire(self, now_ms: int, link: Link) -> Match:
        """End the match if its deadline has passed."""
        deadline_ms = self.deadline_ms(link)
        if deadline_ms is None or now_ms <= deadline_ms:
            return self
        seat, in_ladder = self.state.turn, self.terms.ladder_key is not None
        name = self.seats[seat].name
        if self.clock is not None and self.charging and deadline_ms == self._turn_deadline_ms(link.lag_ms):
            return self._flag(self.clock, now_ms, link.lag_ms)
        if seat not in self.movers and not in_ladder:
            return self.abort(f"{name} never made a first move")
        if link.away_since_ms is not None:
            return replace(self, result=results.forfeit(len(self.seats), seat, "abandoned", f"{name} left the match"))
        if not in_ladder:
            why = f"another player's bot waits at most {BOT_PATIENCE_MS // 60_000} minutes for a move"
        elif self.clock is None:
            why = f"even with no clock, a ladder allows {HUNG_MS // 1000} s for a move"
        else:
            why = f"a first move may take {FIRST_MOVE_MS // 1000} s"
        return replace(self, result=results.forfeit(len(self.seats), seat, "time", f"{name} ran out of time: {why}"))

    def _flag(self, clock: Clock, now_ms: int, lag_ms: int) -> Match:
        seat, names = self.state.turn, [each.name for each in self.seats]
        refund_ms, limit_ms = clock.refund_ms(lag_ms), clock.left_ms[seat]
        try:
            with self.terms.game.guard():
                result = results.out_of_time(self.state, names, self.elapsed_ms(now_ms), refund_ms, limit_ms)
        except BrokenGame as fault:
            return self.break_off(str(fault), fault.traceback)
        return replace(self, clock=clock.with_left(seat, 0), result=result)

    def _require_current(self, ply: int) -> None:
        if self.result is not None:
            raise Refused("match_over", f"the match is over. {self.result.detail}")
        if ply != self.ply:
            raise Refused("stale_ply", f"the match is at ply {self.ply}, not {ply}")
