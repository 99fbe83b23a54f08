"""Compares translated rules with Python's along random matches, before they are first used."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ..contract import chances_of, moves_and_end, played, position_key, turn_of, utilities_of
from ..fast.position import MoveList
from ..fast.vector import Roll
from ..random_play import random_move
from ..state import State, list_moves, repetition_of
from ..user.adapter import Evaluation
from .bridge.position import NativePosition
from .errors import HandedBack, NotTranslated

_MATCHES = 50
_LONGEST = 300  # plies
_COMPARING_S = 0.25
_TRYING_S = 0.05  # for many more matches of the translated rules alone, to find what they hand back


@dataclass
class Comparison:
    make_position: Callable[[State], NativePosition]
    evaluation: Evaluation
    evaluation_failure: HandedBack | None = None  # the rules may be fit for use although the evaluation is not
    _identities: dict[bytes, int] = field(default_factory=dict)  # by key
    _keys: dict[int, bytes] = field(default_factory=dict)

    def run(self, start: State) -> None:
        """Raises `HandedBack`, or `NotTranslated` if the two differ or Python's own rules fail."""
        if repetition_of(start) and type(start).key is not State.key:
            raise NotTranslated("`repetition` goes by the game's own key(), which is not translated")
        rng = random.Random(0)
        for play, seconds in ((self._compare_match, _COMPARING_S), (self._try_match, _TRYING_S)):
            deadline_s = time.thread_time() + seconds
            for _ in range(_MATCHES):
                play(start, rng, deadline_s)

    def _compare_match(self, state: State, rng: random.Random, deadline_s: float) -> None:
        position, line, listed = self.make_position(state), list[str](), MoveList(1)
        while len(line) < _LONGEST and time.thread_time() < deadline_s:
            where = f"after {list_moves(line)}" if line else "at the start"
            try:
                moves, is_over = moves_and_end(state)
                expected = _facts_in_python(state)
                move = None if is_over else random_move(state, moves, rng)
                after = state if move is None else played(state, move)
            except (Exception, SystemExit) as error:
                raise NotTranslated(f"{where}, the rules fail in Python: {type(error).__name__}") from None
            position.generate(listed)
            for name, found in _facts_of(position, listed).items():
                if found != expected[name]:
                    raise NotTranslated(f"{where}, the translation and Python disagree on {name}")
            if repetition_of(state) and not self._identities_agree(position.identity(), position_key(state, state)):
                raise NotTranslated(f"{where}, the translation and Python disagree on which positions are the same")
            if move is None:
                return
            self._compare_estimates(position, state, where)
            position.push(listed.moves[list(moves).index(move)])
            state, line = after, [*line, move]

    def _identities_agree(self, identity: int, key: bytes) -> bool:
        return (self._identities.setdefault(key, identity), self._keys.setdefault(identity, key)) == (identity, key)

    def _compare_estimates(self, position: NativePosition, state: State, where: str) -> None:
        seat = turn_of(state)
        try:
            if self.evaluation_failure is None and position.estimated_value(seat) != self._estimate(state, seat):
                raise HandedBack(f"{where}, the translation and Python disagree on the evaluation", "evaluate")
        except HandedBack as failure:
            self.evaluation_failure = failure

    def _estimate(self, state: State, seat: int) -> float | None:
        try:
            return max(-1e300, min(float(self.evaluation(state, seat)), 1e300))
        except (Exception, SystemExit):
            return None

    def _try_match(self, start: State, rng: random.Random, deadline_s: float) -> None:
        position, listed = self.make_position(start), MoveList(1)
        for _ in range(_LONGEST):
            if time.thread_time() > deadline_s:
                return
            position.key()
            if position.finished():
                position.utility(0)
                return
            try:
                if self.evaluation_failure is None:
                    position.estimated_value(rng.randrange(position.players))
            except HandedBack as failure:
                self.evaluation_failure = failure
            position.generate(listed)
            position.push(listed.moves[rng.randrange(listed.count)])


def _facts_in_python(state: State) -> dict[str, object]:
    (moves, is_over), weights = moves_and_end(state), chances_of(state).values()
    return {
        "the moves": list(moves),
        "the turn": turn_of(state),
        "the chances": [max(weight / sum(weights), 1e-300) for weight in weights],
        "the result": list(utilities_of(state)) if is_over else None,
    }


def _facts_of(position: NativePosition, listed: MoveList) -> dict[str, object]:
    roll = Roll()
    return {
        "the moves": [position.move_text(move) for move in listed.to_list()],
        "the turn": position.turn,
        "the chances": list(roll.probabilities)[: roll.outcomes.count] if position.find_roll(roll) else [],
        "the result": [position.utility(seat) for seat in range(position.players)] if position.finished() else None,
    }
