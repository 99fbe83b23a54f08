"""The games that a server loaded at its start. The wire can name no others."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from ..games import Game, GameError, State, builtin_names, load_game
from ..games.catalog import game_id, without_seed
from ..games.contract import is_legal, open_moves, played
from ..games.errors import BadPosition, quoted
from ..protocol import events
from ..protocol.errors import Refused
from .pictures import preview


class Shelf:
    """A game with a `seed` option is on it with every seed."""

    def __init__(self, games: Iterable[Game]) -> None:
        self._games = {game.id: game for game in games}
        self._families = set(map(without_seed, self._games))
        self._recalled: set[str] = set()
        for game in self._games.values():
            game.has_rivals  # noqa: B018  # it takes random play to find out, so not while a clock runs
        self.listing = [
            events.GameOnOffer(game=game.id, seats=game.seats, rules_version=game.rules_version)
            for game in self._games.values()
        ]

    @cached_property
    def previews(self) -> dict[str, dict[str, Any]]:
        return {game.id: preview(game) for game in self._games.values()}

    def find(self, spec: str, or_recalled: bool = False) -> Game:
        identity = self._identify(spec)
        if game := self._games.get(identity):
            return game
        family = without_seed(identity)
        if family in self._families or (or_recalled and family in self._recalled):
            return load_game(identity)
        raise Refused("not_found", f"this server has no game {quoted(spec, 80)}. It has: {'; '.join(self._games)}")

    def may_rate(self, game: Game) -> bool:
        """A seed that the organiser did not name is a start of the player's own choice."""
        return game.id in self._games and game.has_rivals

    def recall(self, identity: str) -> Game:
        """The game of a stored match, whose options may no longer be on offer. Raises `GameError`."""
        game = self._games.get(identity) or load_game(identity)
        self._recalled.add(without_seed(game.id))
        return game

    def find_stored(self, spec: str) -> Game:
        """Also a built-in game with options that are not on offer, which imports may have.

        Never a user's game with options of the asker's choice, since its code has no limit on time.
        """
        identity = self._identify(spec)
        if identity.partition(",")[0] not in builtin_names():
            return self.find(spec, or_recalled=True)
        try:
            return load_game(identity)
        except GameError as error:
            raise Refused("not_found", str(error)) from None

    def ids(self, specs: Sequence[str]) -> frozenset[str]:
        """The games that a client says it plays, without seeds. A bare name stands for the game with any options."""
        names = {spec.casefold() for spec in specs}
        named = (game.id for game in self._games.values() if game.name.casefold() in names)
        return frozenset(map(without_seed, (*named, *map(self._identify, specs)))) & self._families

    def _identify(self, spec: str) -> str:
        try:
            return spec if spec in self._games else game_id(spec)
        except GameError:
            return ""


def states_along(game: Game, start: str | None, moves: Sequence[str]) -> list[State]:
    """The start, and the state after each move. Raises `Refused` and `BrokenGame`.

    Like a real game of chess, it goes on past a draw that nobody claimed.
    """
    with game.guard(Refused):
        try:
            states = [game.start(start)]
        except BadPosition as error:
            raise Refused("bad_message", f"`start`: {error}") from None
        for move in moves:
            state = states[-1]
            if not is_legal(state, move):
                raise Refused("illegal_move", f"move {len(states)}: {state.illegal(move)}")
            states.append(played(state, move))
    return states


def require_playable(game: Game, start: str | None, moves: Sequence[str]) -> None:
    if game.file is None and start is None and not moves:
        return
    with game.guard(Refused):
        for ply, state in enumerate(states_along(game, start, moves)):
            if ply < len(moves) and state.drawn():
                raise Refused("illegal_move", f"move {ply + 1}: {state.illegal(moves[ply])}")
        if not open_moves(state):
            raise Refused("bad_message", "the game is already over in that position")
