"""The one adapter that makes any `State` a `Position`, so that the search can use a user's code."""

from __future__ import annotations

import dataclasses
import hashlib
import math
import numbers
import operator
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Final

from . import bits, fingerprints
from .answers import Answers
from .builtin import BuiltinState
from .errors import BrokenGame
from .fingerprints import NotPlain
from .position import MoveList, Position
from .scales import from_estimate, to_estimate, to_margin
from .state import State
from .vector import Payoffs, VectorPosition

Evaluation = Callable[[State, int], float]

_LARGEST: Final = 1e300
_DOUBT_NODES: Final = 50_000

# What may be asked about a state. A move, which is less than these, asks what it leads to.
TURN: Final = 1 << 32
OVER: Final = 2 << 32
MOVES: Final = 3 << 32
KEY: Final = 4 << 32
ESTIMATE: Final = 5 << 32
MARGIN: Final = 6 << 32

_whole_to_estimate: Final = lru_cache(4096)(to_estimate)


class Step:
    """One place on the line being searched. Its state is made only if the rules have to be asked something."""

    def __init__(self) -> None:
        self.state: Any = None
        self.legal: Sequence[str] | None = None
        self.name = self.move = self.turn = 0


class AdaptedPosition(VectorPosition):
    """Alpha-beta asks every estimate for one seat, the searcher's, since a user's need not be symmetric.

    A move's low 16 bits are a checksum of its text, and the rest tell apart the texts that share one.

    Answers are remembered under a state's *name*. That comes from its fields, if they are plain and all count.
    Otherwise it comes from the moves that led to it, since a `key` of the author's own may leave out what matters here.
    """

    def __init__(self, state: State, evaluation: Evaluation, seat: int, answers: Answers | None = None) -> None:
        VectorPosition.__init__(self, 1)
        self.players = state.players
        self.can_repeat = isinstance(state, BuiltinState) and state.position().can_repeat
        self._evaluation = evaluation
        self._seat = seat
        self._rules = type(state)
        self._fields = _fields_of(self._rules)
        self._identify = _search_key if self.can_repeat else _own_key
        # These are shared with every copy.
        self._answers = answers or Answers()
        self._codes: dict[str, int] = {}
        self._texts: dict[int, str] = {}
        self._leads: dict[int, float | None] = {}  # by the size of each margin met; None if it stood for several
        self._scratch = MoveList(1)
        self._here = Step()
        self._steps = [self._here]
        self._height = 0
        self._here.state, self._here.name = state, self._name_of(state, 0)
        self.turn = self._here.turn = self._read_turn()

    def _state(self, height: int) -> Any:
        step = self._steps[height]
        if step.state is None:
            state = self._state(height - 1).play(self._texts[step.move])
            if not isinstance(state, State):
                raise BrokenGame(f"play() must return the new state, and it returned {state!r:.60}")
            step.state = state
        return step.state

    def _name_of(self, state: State, by_path: int) -> int:
        """Odd if it comes from the fields."""
        if self._fields is not None and type(state) is self._rules:
            try:
                name = fingerprints.fingerprint(self._fields(state))
                return name | 1
            except NotPlain:
                pass
        return by_path >> 1 << 1

    def _about(self, topic: int) -> int:
        return bits.mix(self._here.name ^ topic << 1)

    def _found_score(self) -> int:
        size = self._answers.found >> 1
        return -size if self._answers.found & 1 else size

    def _keep_score(self, topic: int, score: int) -> None:
        size = max(score, -score)
        self._answers.keep(self._about(topic), size << 1 | (score < 0))

    def _read_turn(self) -> int:
        """The compiled search indexes its arrays with it. Once play is over, nobody's turn matters."""
        turn = self._state(self._height).turn
        if (type(turn) is int and 0 <= turn < self.players) or turn in range(self.players):
            return int(turn)
        if not self._legal() or self.drawn():
            return 0
        raise BrokenGame(f"turn must be a seat, from 0 to {self.players - 1}, and it was {turn!r:.60}")

    def _legal(self) -> Sequence[str]:
        if self._here.legal is None:
            moves = self._state(self._height).moves()
            self._here.legal = moves if isinstance(moves, (list, tuple)) else list(moves)
        return self._here.legal

    def generate(self, out: MoveList) -> None:
        if not self._answers.recall_moves(self._about(MOVES), out):
            moves = self._legal()
            out.reserve(len(moves))
            for index in range(len(moves)):
                move = moves[index]
                out.moves[index] = self._codes.get(move) or self._code_for(move)
            out.count = len(moves)
            self._answers.keep_moves(self._about(MOVES), out)

    def _code_for(self, move: str) -> int:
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
        by_path = self._about(move)
        self._height += 1
        if self._height == len(self._steps):
            self._steps.append(Step())
        step = self._here = self._steps[self._height]
        step.move, step.state, step.legal = move, None, None
        if self._answers.recall(by_path):
            step.name = self._answers.found
        else:
            step.name = self._name_of(self._state(self._height), by_path)
            self._answers.keep(by_path, step.name)
        if step.state is None and self._answers.recall(self._about(TURN)):
            step.turn = self._answers.found
        else:
            step.turn = self._read_turn()
            self._answers.keep(self._about(TURN), step.turn)
        self.turn = step.turn

    def pop(self) -> None:
        self._height -= 1
        self._here = self._steps[self._height]
        self.turn = self._here.turn

    def copy(self) -> Position:
        other = AdaptedPosition(self._state(self._height), self._evaluation, self._seat, self._answers)
        other._here.name, other._here.legal = self._here.name, self._here.legal
        other._rules, other._fields = self._rules, self._fields
        other._codes, other._texts, other._leads = self._codes, self._texts, self._leads
        return other

    def finished(self) -> bool:
        if self._answers.recall(self._about(OVER)):
            return self._answers.found != 0
        self.generate(self._scratch)  # which keeps the moves for the next depth
        over = not self._scratch.count or self.drawn()
        self._answers.keep(self._about(OVER), over)
        return over

    def drawn(self) -> bool:
        return bool(self._state(self._height).drawn())

    def repeats(self) -> bool:
        """Such a draw depends on the moves before, which `key` leaves out, so it must not count as proved."""
        return self.drawn()

    def key(self) -> int:
        if self._here.name & 1:
            key = self._here.name
        elif self._answers.recall(self._about(KEY)):
            key = self._answers.found
        else:
            key = int.from_bytes(hashlib.blake2b(self._identify(self._state(self._height)), digest_size=8).digest())
            self._answers.keep(self._about(KEY), key)
        return bits.mix(key ^ bits.mix(self._seat + 1))

    def utility(self, seat: int) -> float:
        return checked_utility(self._state(self._height), seat)

    def utilities(self, out: Payoffs) -> None:
        for seat in range(self.players):
            out.values[seat] = self.utility(seat)

    def margin(self) -> int:
        if self._answers.recall(self._about(MARGIN)):
            return self._found_score()
        margin = self.final_lead(self.turn)
        self._keep_score(MARGIN, margin)
        return margin

    def final_lead(self, seat: int) -> int:
        """Half the difference, which in a zero-sum game for two is the seat's utility."""
        rival = max([self.utility(other) for other in range(self.players) if other != seat])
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
        state = self._state(0)
        if isinstance(state, BuiltinState):
            return math.inf if state.position().by_margin else 0
        return math.inf if len(self._leads) > 1 or None in self._leads.values() else _DOUBT_NODES

    def _estimate(self, seat: int) -> float:
        number = self._evaluation(self._state(self._height), seat)
        if not _is_number(number):
            raise NotANumber(f"evaluate must return a number, and it returned {number!r:.60}")
        return number

    def estimates(self, out: Payoffs) -> None:
        for seat in range(self.players):
            out.values[seat] = max(-_LARGEST, min(self._estimate(seat), _LARGEST))

    def estimated_lead(self, seat: int) -> int:
        number = self._estimate(seat)
        return _whole_to_estimate(number) if type(number) is int else to_estimate(number)

    def evaluate(self) -> int:
        if self._answers.recall(self._about(ESTIMATE)):
            estimate = self._found_score()
        else:
            estimate = self.estimated_lead(self._seat)
            self._keep_score(ESTIMATE, estimate)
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


def _own_key(state: State) -> bytes:
    """A game may have a class for each of its phases, and `key` leaves the class out."""
    return type(state).__name__.encode() + state.key()


def _search_key(state: State) -> bytes:
    """Such a game's own search key also tells apart positions that are about to be drawn by a counter."""
    assert isinstance(state, BuiltinState)
    return state.position().key().to_bytes(8)


def _fields_of(rules: type[State]) -> Callable[[State], Any] | None:
    """A way to read all that a state is, if its class has one."""
    settings = vars(rules).get("__dataclass_params__")  # not inherited, since a plain subclass may hold more
    if rules.key is not State.key or not (settings and settings.frozen and dataclasses.is_dataclass(rules)):
        return None
    fields = dataclasses.fields(rules)
    return (
        operator.attrgetter("turn", *[each.name for each in fields]) if all(each.compare for each in fields) else None
    )
