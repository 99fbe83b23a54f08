"""The games that a server loaded at its start. The wire can name no others."""

from collections.abc import Iterable, Sequence

from ..games import Game, GameError, State, load_game
from ..games.errors import quoted
from ..protocol import events
from ..protocol.errors import Refused


class Shelf:
    def __init__(self, games: Iterable[Game]) -> None:
        self._games = {game.id: game for game in games}

    def listing(self) -> list[events.GameOnOffer]:
        return [
            events.GameOnOffer(game=game.id, seats=game.seats, rules_version=game.rules_version)
            for game in self._games.values()
        ]

    def find(self, spec: str) -> Game:
        if (game := self._find(spec)) is None:
            offered = "; ".join(self._games)
            raise Refused("not_found", f"this server has no game {quoted(spec, 80)}. It has: {offered}")
        return game

    def ids(self, specs: Iterable[str]) -> frozenset[str]:
        """The games that a client says it plays. A bare name stands for the game with any options."""
        named = {game.id for game in self._games.values() if game.name in specs}
        return frozenset(named | {game.id for game in map(self._find, specs) if game})

    def _find(self, spec: str) -> Game | None:
        try:
            return self._games.get(spec) or self._games.get(load_game(spec).id)
        except GameError:
            return None


def position_after(game: Game, start: str | None, moves: Sequence[str]) -> State:
    """Raises `Refused`."""
    try:
        state = game.start(start)
    except GameError as error:
        raise Refused("bad_message", f"`start`: {error}") from None
    for number, move in enumerate(moves, 1):
        if state.is_over() or move not in state.moves():
            raise Refused("illegal_move", f"move {number}: {state.illegal(move)}")
        state = state.play(move)
    return state


def require_playable(game: Game, start: str | None, moves: Sequence[str]) -> None:
    if position_after(game, start, moves).is_over():
        raise Refused("bad_message", "the game is already over in that position")
