"""The earlier positions of a bot's matches, which a search needs in a game with `repetition`, and a follower always."""

from dataclasses import dataclass, field

from ..games import State, load_game
from ..games.contract import played
from ..games.fast.position import Position
from ..games.state import repetition_of
from ..games.user.scoring.position import UsersPosition
from .turn import Turn

_REMEMBERED_MATCHES = 64


@dataclass
class _Past:
    states: list[State]  # the start, and the state after each move
    moves: list[str] = field(default_factory=list)
    # Of the first states, by the classes of the position that made them and of its own state.
    identities: dict[tuple[type, type], list[int]] = field(default_factory=dict)

    def follow(self, moves: list[str]) -> None:
        """Keep what this line shares with the last. A review goes backwards, and tries other moves."""
        pairs = zip(self.moves, moves, strict=False)
        shared = next((ply for ply, (old, new) in enumerate(pairs) if old != new), min(len(self.moves), len(moves)))
        del self.moves[shared:], self.states[shared + 1 :]
        for known in self.identities.values():
            del known[shared + 1 :]
        for move in moves[shared:]:
            self.states.append(played(self.states[-1], move))
            self.moves.append(move)


class Pasts:
    """Going through a long match from its start would cost more than a short turn has, so each step is kept."""

    def __init__(self) -> None:
        self._matches: dict[tuple[str, str, str | None], _Past] = {}  # the one used longest ago first

    def clear(self) -> None:
        self._matches.clear()

    def tell(self, position: Position, state: State, turn: Turn) -> None:
        """Have the position of the turn's `state` count repetitions, if its game has that rule."""
        if isinstance(position, UsersPosition) and repetition_of(state):
            position.count_repetitions(self._identities(position, state, turn) if turn.moves else [])

    def state_of(self, turn: Turn) -> State:
        past = self._before(turn)
        return played(past.states[-1], turn.moves[-1]) if turn.moves else past.states[0]

    def _identities(self, position: UsersPosition, state: State, turn: Turn) -> list[int]:
        past = self._before(turn)
        known = past.identities.setdefault((type(position), type(state)), [])
        known += map(position.identity_of, past.states[len(known) :])
        return known

    def _before(self, turn: Turn) -> _Past:
        name = turn.match, turn.game, turn.start
        past = self._matches.pop(name) if name in self._matches else _Past([load_game(turn.game).start(turn.start)])
        self._matches[name] = past
        if len(self._matches) > _REMEMBERED_MATCHES:
            del self._matches[next(iter(self._matches))]
        past.follow(turn.moves[:-1])
        return past
