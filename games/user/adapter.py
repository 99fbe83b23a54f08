"""The one adapter that makes any `State` a `Position`, so that the search can use a user's code.

It reads the rules through `contract`, as the referee does, and adds a memory of their answers.
"""

import dataclasses
import hashlib
import math
import numbers
import operator
import time
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Final

from .. import contract
from ..fast import bits
from ..fast.builtin_state import BuiltinState
from ..fast.position import MoveList, Position
from ..fast.vector import Payoffs, Roll, VectorPosition
from ..state import State
from . import hashing
from .hashing import NotPlain
from .rule_cache import RuleCache
from .scoring.margins import MarginScale
from .scoring.position import UsersPosition
from .scoring.score_scale import to_estimate

Evaluation = Callable[[State, int], float]

_LARGEST: Final = 1e300
_MOMENT_S: Final = 0.001

# What may be asked about a state. A move, which is less than these, asks what it leads to.
TURN: Final = 1 << 32
OVER: Final = 2 << 32
MOVES: Final = 3 << 32
KEY: Final = 4 << 32
ESTIMATE: Final = 5 << 32
MARGIN: Final = 6 << 32
VALUE: Final = 7 << 32  # plus the seat

_whole_to_estimate: Final = lru_cache(4096)(to_estimate)


class Frame:
    """One place on the line being searched. Its state is made only if the rules have to be asked something."""

    def __init__(self) -> None:
        self.state: Any = None
        self.legal: Sequence[str] | None = None
        self.over = False  # known once `legal` is
        self.id = self.move = self.turn = 0


class AdaptedPosition(UsersPosition):
    """Answers are cached under a state's *id*. That is a hash of its fields, if they are plain and all count.
    Otherwise it is a hash of the moves that led to it, since an author's own `key` may leave out what matters here.
    """

    def __init__(
        self, state: State, evaluation: Evaluation, seat: int, scale: MarginScale, cache: RuleCache | None = None
    ) -> None:
        UsersPosition.__init__(self, state, seat, scale)
        self.can_repeat = contract.can_repeat(state)
        self.may_be_slow = True
        self._evaluation = evaluation
        self._rules = type(state)
        self._fields = _fields_of(self._rules)
        # These are shared with every copy.
        self._cache = cache or RuleCache()
        self._codes: dict[str, int] = {}
        self._texts: dict[int, str] = {}
        # How long the rules take to list moves, and the most for each listing that the search can afford.
        self._listings, self._listing_s, self._affordable_s = 0, 0.0, math.inf
        self._due_s = 0.0
        self._scratch = MoveList(1)
        self._here = Frame()
        self._frames = [self._here]
        self._height = 0
        self._here.state, self._here.id = state, self._id_of(state, 0)
        self.turn = self._here.turn = contract.turn_of(state)

    def _state(self, height: int) -> Any:
        made = height
        frame = self._frames[made]
        while frame.state is None:
            made -= 1
            frame = self._frames[made]
        while made < height:
            made, before = made + 1, frame.state
            frame = self._frames[made]
            frame.state = contract.played(before, self._texts[frame.move])
        return frame.state

    def _id_of(self, state: State, by_path: int) -> int:
        """Return an odd id if it can be made from the fields, and otherwise an even one from the path."""
        if self._fields is not None and type(state) is self._rules:
            try:
                state_id = hashing.hash_of(self._fields(state))
                return state_id | 1
            except NotPlain:
                pass
        return by_path - (by_path & 1)

    def _question(self, topic: int) -> int:
        return bits.mix(self._here.id ^ (topic << 1))

    def _found_score(self) -> int:
        size = self._cache.found >> 1
        return -size if self._cache.found & 1 else size

    def _keep_score(self, topic: int, score: int) -> None:
        size = max(score, -score)
        self._cache.keep(self._question(topic), (size << 1) | (score < 0))

    def _legal(self) -> Sequence[str]:
        frame = self._here
        if frame.legal is None:
            state, started_s = self._state(self._height), time.perf_counter()
            frame.legal, frame.over = contract.moves_and_end(state)
            self._listings += 1
            self._listing_s += time.perf_counter() - started_s
        return frame.legal

    def generate(self, out: MoveList) -> None:
        if not self._cache.recall_moves(self._question(MOVES), out):
            moves = self._legal()
            out.reserve(len(moves))
            for index in range(len(moves)):
                move = moves[index]
                out.moves[index] = self._codes.get(move) or self._code_for(move)
            out.count = len(moves)
            self._cache.keep_moves(self._question(MOVES), out)

    def find_roll(self, out: Roll) -> bool:
        chances = contract.chances_of(self._state(self._height))
        if not chances:
            return False
        total = sum(chances.values())
        out.reserve(len(chances))
        for index, outcome in enumerate(chances):
            out.outcomes.moves[index] = self._codes.get(outcome) or self._code_for(outcome)
            out.probabilities[index] = max(chances[outcome] / total, 1 / _LARGEST)
        out.outcomes.count = len(chances)
        return True

    def _code_for(self, move: str) -> int:
        code = (1 << 16) | (zlib.crc32(move.encode(errors="replace")) & 0xFFFF)
        while code in self._texts:
            code += 1 << 16
        self._codes[move], self._texts[code] = code, move
        return code

    def number_moves_as(self, earlier: UsersPosition) -> None:
        assert isinstance(earlier, AdaptedPosition)
        self._codes, self._texts = earlier._numbering()

    def _numbering(self) -> tuple[dict[str, int], dict[int, str]]:
        return self._codes, self._texts

    def move_text(self, move: int) -> str:
        return self._texts[move]

    def state(self) -> State:
        state: State = self._state(self._height)
        return state

    def line(self) -> list[str]:
        """Return the moves that have been pushed."""
        return [self._texts[frame.move] for frame in self._frames[1 : self._height + 1]]

    def push(self, move: int) -> None:
        by_path = self._question(move)
        self._height += 1
        if self._height == len(self._frames):
            self._frames.append(Frame())
        frame = self._here = self._frames[self._height]
        frame.move, frame.state, frame.legal = move, None, None
        if self._cache.recall(by_path):
            frame.id = self._cache.found
        else:
            frame.id = self._id_of(self._state(self._height), by_path)
            self._cache.keep(by_path, frame.id)
        if frame.state is None and self._cache.recall(self._question(TURN)):
            frame.turn = self._cache.found
        else:
            frame.turn = contract.turn_of(self._state(self._height))
            self._cache.keep(self._question(TURN), frame.turn)
        self.turn = frame.turn
        self._count_push()

    def pop(self) -> None:
        self._count_pop()
        self._height -= 1
        self._here = self._frames[self._height]
        self.turn = self._here.turn

    def copy(self) -> Position:
        other = AdaptedPosition(self._state(self._height), self._evaluation, self._seat, self._scale, self._cache)
        other._here.id, other._here.legal, other._here.over = self._here.id, self._here.legal, self._here.over
        other._start, other._rules, other._fields, other._salt = self._start, self._rules, self._fields, self._salt
        other._codes, other._texts = self._codes, self._texts
        self._pass_counts_to_copy(other)
        return other

    def finished(self) -> bool:
        if self._is_drawn_by_repetition():
            return True
        if self._cache.recall(self._question(OVER)):
            return self._cache.found != 0
        self._legal()
        self.generate(self._scratch)  # which keeps the moves for the next depth
        self._cache.keep(self._question(OVER), self._here.over)
        return self._here.over

    def plan_for(self, ms: float) -> None:
        """Rules count as slow if listing the moves of all the root's children takes over a quarter of the time."""
        self._affordable_s = max(ms / 4000 / max(self.count_moves(self._scratch), 1), _MOMENT_S)
        self._listings, self._listing_s = 0, 0.0  # the root's was the first call, which may be slow for that alone

    def _rules_are_slow(self) -> bool:
        return self._listing_s > self._affordable_s * max(self._listings, 1)

    def seen_finished(self) -> bool:
        """Where listing moves is too slow, an ending at the horizon is only estimated. The next depth will see it."""
        if self._rules_are_slow() and not self._cache.recall(self._question(OVER)):
            return self._is_drawn_by_repetition()
        return self.finished()

    def rank(self, out: MoveList, depth: int) -> None:
        """Slow rules may leave time for few of the root's moves, so those that looked best at depth 1 come first."""
        by_estimate = self._height == 0 and depth > 1 and self._rules_are_slow()
        for index in range(out.count):
            out.hints[index] = 0
            if by_estimate:
                self.push(out.moves[index])
                if self._cache.recall(self._question(ESTIMATE)):
                    out.hints[index] = self._found_score()
                self.pop()

    def overdue(self) -> bool:
        now_s = time.perf_counter()
        if now_s < self._due_s:
            return False
        self._due_s = now_s + _MOMENT_S
        return True

    def drawn(self) -> bool:
        return self._is_drawn_by_repetition() or bool(self._state(self._height).drawn())

    def identity(self) -> int:
        if self._here.id & 1:
            return self._here.id
        if self._cache.recall(self._question(KEY)):
            return self._cache.found
        digest = self._digest(self._state(self._height))
        self._cache.keep(self._question(KEY), digest)
        return digest

    def identity_of(self, state: State) -> int:
        return self._id_of(state, 0) or self._digest(state)

    def _digest(self, state: State) -> int:
        if self.can_repeat and isinstance(state, BuiltinState):
            return state.position().key()  # which also tells apart positions that a counter is about to draw
        return int.from_bytes(hashlib.blake2b(contract.position_key(state, self._start), digest_size=8).digest())

    def _utilities(self) -> tuple[float, ...]:
        if self._is_drawn_by_repetition():
            return (0,) * self.players
        return contract.utilities_of(self._state(self._height))

    def utility(self, seat: int) -> float:
        return self._utilities()[seat]

    def utilities(self, out: Payoffs) -> None:
        for seat, utility in enumerate(self._utilities()):
            out.values[seat] = utility

    def final_value(self, seat: int) -> float:
        return self.utility(seat)

    def margin(self) -> int:
        if self._is_drawn_by_repetition():
            return 0
        topic = MARGIN ^ self._salt
        if self._cache.recall(self._question(topic)):
            return self._found_score()
        margin = self.final_lead(self.turn)
        self._keep_score(topic, margin)
        return margin

    def final_lead(self, seat: int) -> int:
        return self.margin_for(self._utilities(), seat)

    def _estimate(self, seat: int) -> float:
        try:
            number = self._evaluation(self._state(self._height), seat)
            if not _is_number(number):
                raise NotANumber(f"evaluate must return a number, and it returned {number!r:.60}")
        except Exception:
            if not self.finished():
                raise
            return self.utility(seat)  # `seen_finished` missed this ending, and an evaluation need not expect one
        return number

    def estimates(self, out: Payoffs) -> None:
        for seat in range(self.players):
            out.values[seat] = self.estimated_value(seat)

    def estimated_value(self, seat: int) -> float:
        question = self._question(VALUE + seat)
        if not self._cache.recall(question):
            self._cache.keep_number(question, max(-_LARGEST, min(self._estimate(seat), _LARGEST)))
        return self._cache.found_number(question)

    def estimated_lead(self, seat: int) -> int:
        number = self._estimate(seat)
        return _whole_to_estimate(number) if type(number) is int else to_estimate(number)

    def evaluate(self) -> int:
        if self._cache.recall(self._question(ESTIMATE)):
            estimate = self._found_score()
        else:
            estimate = self.estimated_lead(self._seat)
            self._keep_score(ESTIMATE, estimate)
        return estimate if self.turn == self._seat else -estimate


class NotANumber(TypeError):
    """The fault of whoever wrote the evaluation: a bot's author, or a game's."""


def position_of(state: State, evaluation: Evaluation | None = None, scale: MarginScale | None = None) -> Position:
    """Return `state` as a `Position`, for a search by the seat to move, with its own evaluation or another.

    Searches that share a table must share a `scale`.
    """
    if evaluation is None and isinstance(state, BuiltinState):
        return state.position()
    return AdaptedPosition(state, evaluation or type(state).evaluate, contract.turn_of(state), scale or MarginScale())


def vector_position_of(
    state: State, evaluation: Evaluation | None = None, scale: MarginScale | None = None
) -> VectorPosition:
    """Do the same for max^n. A built-in game for two is adapted, since its own key need not tell the seats apart."""
    position = position_of(state, evaluation or (type(state).evaluate if state.players == 2 else None), scale)
    assert isinstance(position, VectorPosition)
    return position


def _is_number(value: object) -> bool:
    """The plain types are tested first, for speed. NaN is the one number that differs from itself."""
    return (type(value) is int or type(value) is float or isinstance(value, numbers.Real)) and value == value


def _fields_of(rules: type[State]) -> Callable[[State], Any] | None:
    """Return a function that reads all that a state holds, if its class allows one."""
    settings = vars(rules).get("__dataclass_params__")  # not inherited, since a plain subclass may hold more
    if rules.key is not State.key or not (settings and settings.frozen and dataclasses.is_dataclass(rules)):
        return None
    fields = dataclasses.fields(rules)
    if not all(each.compare for each in fields):
        return None
    return operator.attrgetter("turn", *[each.name for each in fields])
