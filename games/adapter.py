"""The one adapter that makes any `State` a `Position`, so that the search can use a user's code."""

from __future__ import annotations

import dataclasses
import hashlib
import marshal
import math
import numbers
import operator
import zlib
from collections.abc import Callable, Sequence
from typing import Final

from .builtin import BuiltinState
from .errors import BrokenGame
from .position import MoveList, Position
from .scales import from_estimate, to_estimate, to_margin
from .state import State
from .vector import Payoffs, VectorPosition

Evaluation = Callable[[State, int], float]

_LARGEST: Final = 1e300
_DOUBT_NODES: Final = 50_000


class AdaptedPosition(VectorPosition):
    """Alpha-beta asks every estimate for one seat, the searcher's, since a user's need not be symmetric.

    A move's low 16 bits are a checksum of its text, and the rest tell apart the texts that share one.
    """

    def __init__(self, state: State, evaluation: Evaluation, seat: int) -> None:
        super().__init__(1)
        self.players = state.players
        self.can_repeat = isinstance(state, BuiltinState) and state.position().can_repeat
        self._evaluation = evaluation
        self._seat = seat
        self._seats = range(state.players)
        self._salt = str(seat).encode()[:16]
        self._identify = _search_key if self.can_repeat else _identifier(type(state))
        self._states = [state]
        self._moves: list[Sequence[str] | None] = [None]
        # These are shared with every copy.
        self._codes: dict[str, int] = {}
        self._texts: dict[int, str] = {}
        self._leads: dict[int, float | None] = {}  # by the size of each margin met; None if it stood for several
        self._take_turn(state.turn)

    def _take_turn(self, turn: int) -> None:
        """The compiled search indexes its arrays with it. Once play is over, nobody's turn matters."""
        if turn in self._seats:
            self.turn = turn
        elif self.finished():
            self.turn = 0
        else:
            raise BrokenGame(f"turn must be a seat, from 0 to {self.players - 1}, and it was {turn!r:.60}")

    def _legal(self) -> Sequence[str]:
        moves = self._moves[-1]
        if moves is None:
            moves = self._moves[-1] = self._states[-1].moves()
            if not isinstance(moves, list | tuple):
                moves = self._moves[-1] = list(moves)
        return moves

    def generate(self, out: MoveList) -> None:
        moves = self._legal()
        out.reserve(len(moves))
        listed, codes = out.moves, self._codes
        for index, move in enumerate(moves):
            listed[index] = codes.get(move) or self._name(move)
        out.count = len(moves)

    def _name(self, move: str) -> int:
        if not isinstance(move, str):
            raise BrokenGame(f"moves() must give texts, and it gave {move!r:.60}; use str()")
        code = 1 << 16 | zlib.crc32(move.encode(errors="replace")) & 0xFFFF
        while code in self._texts:
            code += 1 << 16
        self._codes[move], self._texts[code] = code, move
        return code

    def move_text(self, move: int) -> str:
        return self._texts[move]

    def push(self, move: int) -> None:
        state = self._states[-1].play(self._texts[move])
        if not isinstance(state, State):
            raise BrokenGame(f"play() must return the new state, and it returned {state!r:.60}")
        self._states.append(state)
        self._moves.append(None)
        self._take_turn(state.turn)

    def pop(self) -> None:
        self._states.pop()
        self._moves.pop()
        self.turn = self._states[-1].turn

    def copy(self) -> Position:
        other = AdaptedPosition(self._states[-1], self._evaluation, self._seat)
        other._moves[0] = self._moves[-1]
        other._codes, other._texts, other._leads = self._codes, self._texts, self._leads
        return other

    def finished(self) -> bool:
        return not self._legal() or self._states[-1].drawn()

    def drawn(self) -> bool:
        return self._states[-1].drawn()

    def repeats(self) -> bool:
        """Such a draw depends on the moves before, which `key` leaves out, so it must not count as proved."""
        return self.drawn()

    def key(self) -> int:
        return int.from_bytes(
            hashlib.blake2b(self._identify(self._states[-1]), digest_size=8, salt=self._salt).digest()
        )

    def utility(self, seat: int) -> float:
        return checked_utility(self._states[-1], seat)

    def utilities(self, out: Payoffs) -> None:
        for seat in range(self.players):
            out.values[seat] = self.utility(seat)

    def margin(self) -> int:
        return self.final_lead(self.turn)

    def final_lead(self, seat: int) -> int:
        """Half the difference, which in a zero-sum game for two is the seat's utility."""
        rival = max(self.utility(other) for other in range(self.players) if other != seat)
        lead = (self.utility(seat) - rival) / 2
        margin = to_margin(lead)
        if margin and self._leads.setdefault(abs(margin), abs(lead)) != abs(lead):
            self._leads[abs(margin)] = None
        return margin

    def lead_of(self, margin: int) -> float | None:
        """The number behind a margin that the search met; None if it could not tell several apart."""
        size = self._leads[abs(margin)] if margin else 0
        return -size if size and margin < 0 else size

    def doubt_nodes(self) -> float:
        """A user's game does not say whether a bigger win lies deeper, so the endings met so far have to."""
        state = self._states[0]
        if isinstance(state, BuiltinState):
            return math.inf if state.position().by_margin else 0
        return math.inf if len(self._leads) > 1 or None in self._leads.values() else _DOUBT_NODES

    def _estimate(self, seat: int) -> float:
        number = self._evaluation(self._states[-1], seat)
        if not _is_number(number):
            raise NotANumber(f"evaluate must return a number, and it returned {number!r:.60}")
        return number

    def estimates(self, out: Payoffs) -> None:
        for seat in range(self.players):
            out.values[seat] = max(-_LARGEST, min(self._estimate(seat), _LARGEST))

    def estimated_lead(self, seat: int) -> int:
        return to_estimate(self._estimate(seat))

    def evaluate(self) -> int:
        estimate = to_estimate(self._estimate(self._seat))
        return estimate if self.turn == self._seat else -estimate

    def shown_score(self, estimate: int) -> float:
        return from_estimate(estimate)


class NotANumber(TypeError):
    """The fault of whoever wrote the evaluation: a bot's author, or a game's."""


def position_of(state: State, evaluation: Evaluation | None = None) -> Position:
    """The fast face of `state`, for a search by the seat to move, with its own evaluation or another."""
    if evaluation is None and isinstance(state, BuiltinState):
        return state.position()
    return AdaptedPosition(state, evaluation or type(state).evaluate, state.turn)


def vector_position_of(state: State, evaluation: Evaluation | None = None) -> VectorPosition:
    """The same for max^n. A built-in game for two is adapted, since its own key need not tell the seats apart."""
    position = position_of(state, evaluation or (type(state).evaluate if state.players == 2 else None))
    assert isinstance(position, VectorPosition)
    return position


def checked_utility(state: State, seat: int) -> float:
    number = state.utility(seat)
    if not _is_number(number) or abs(number) > _LARGEST:
        raise BrokenGame(f"utility must return a finite number, and it returned {number!r:.60}")
    return number


def _is_number(value: object) -> bool:
    return (type(value) is int or type(value) is float or isinstance(value, numbers.Real)) and value == value


def _search_key(state: State) -> bytes:
    """Such a game's own search key also tells apart positions that are about to be drawn by a counter."""
    assert isinstance(state, BuiltinState)
    return state.position().key().to_bytes(8)


def _identifier(rules: type[State]) -> Callable[[State], bytes]:
    """The search's keys are never stored, so it can do with something far quicker than the default `key`."""
    if rules.key is not State.key or not dataclasses.is_dataclass(rules):
        return rules.key
    fields = operator.attrgetter("turn", *(each.name for each in dataclasses.fields(rules) if each.compare))

    def identify(state: State) -> bytes:
        try:
            return marshal.dumps(fields(state), 2)  # later versions also record which objects are shared
        except ValueError:  # a field is of a class of the author's own
            return state.key()

    return identify
