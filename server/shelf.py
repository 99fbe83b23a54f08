"""The games that a server loaded at its start. The wire can name no others."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from ..games import Game, GameError, State, load_game
from ..games.errors import quoted
from ..protocol import events
from ..protocol.errors import Refused
from .pictures import preview


class Shelf:
    def __init__(self, games: Iterable[Game]) -> None:
        self._games = {game.id: game for game in games}

    def listing(self) -> list[events.GameOnOffer]:
        return [
            events.GameOnOffer(game=game.id, seats=game.seats, rules_version=game.rules_version)
            for game in self._games.values()
        ]

    @cached_property
    def previews(self) -> dict[str, dict[str, Any]]:
        return {game.id: preview(game) for game in self._games.values()}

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


def states_along(game: Game, start: str | None, moves: Sequence[str]) -> list[State]:
    """The start, and the state after each move. Raises `Refused`."""
    try:
        states = [game.start(start)]
    except GameError as error:
        raise Refused("bad_message", f"`start`: {error}") from None
    for move in moves:
        state = states[-1]
        if state.is_over() or move not in state.moves():
            raise Refused("illegal_move", f"move {len(states)}: {state.illegal(move)}")
        states.append(state.play(move))
    return states


def require_playable(game: Game, start: str | None, moves: Sequence[str]) -> None:
    if states_along(game, start, moves)[-1].is_over():
        raise Refused("bad_message", "the game is already over in that position")
