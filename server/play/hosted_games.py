"""The games that a server loaded at its start, or that an organiser has uploaded. The wire can name no others."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from ...games import Game, GameError, IllegalMove, State, builtin_names, load_game
from ...games.catalog import game_id, without_seed
from ...games.contract import open_moves
from ...games.errors import BadPosition, quoted
from ...protocol import events
from ...protocol.errors import Refused
from ...protocol.maps import Preview
from ...storage.background import give_way, in_background
from . import replay
from .terms import Beginning
from .views import preview


class HostedGames:
    """A game with a `seed` option is hosted with every seed."""

    def __init__(self, games: Iterable[Game]) -> None:
        self._recalled: set[str] = set()  # the ids, without seeds, of the games of stored matches that were looked at
        self._host(games)

    def _host(self, games: Iterable[Game]) -> None:
        self._games = {game.id: game for game in games}
        self._families = set(map(without_seed, self._games))  # their ids without seeds
        self._previews: dict[str, Preview] | None = None
        # It takes random play to find this out. A game remembers the answer, so it is asked before any clock runs.
        self._with_rivals = {game.id for game in self._games.values() if game.has_rivals}
        self.listing = [
            events.GameOnOffer(game=game.id, seats=game.seats, rules_version=game.rules_version)
            for game in self._games.values()
        ]

    def named(self, name: str) -> list[Game]:
        """Return those of this name, with any options."""
        return [game for game in self._games.values() if game.name.casefold() == name.casefold()]

    def from_files(self) -> list[Game]:
        return [game for game in self._games.values() if game.file is not None]

    def add(self, games: Sequence[Game]) -> None:
        """Host these, which share a name, in place of any that have it. Each must know already if it `has_rivals`."""
        replaced = self.named(games[0].name)
        self._host([*(game for game in self._games.values() if game not in replaced), *games])

    async def previews(self) -> dict[str, Preview]:
        while self._previews is None:
            previews = await in_background(_previews_of, games := self._games)
            self._previews = previews if games is self._games else None
        return self._previews

    def find(self, spec: str, or_recalled: bool = False) -> Game:
        """Return a hosted game, with any seed. Raises `Refused`."""
        identity = self._identify(spec)
        if game := self._games.get(identity):
            return game
        family = without_seed(identity)
        if family in self._families or (or_recalled and family in self._recalled):
            return load_game(identity)
        raise Refused("not_found", f"this server has no game {quoted(spec, 80)}. It has: {'; '.join(self._games)}")

    def offers(self, spec: str) -> bool:
        """Say whether it is one of the games that were loaded, with the very options."""
        return self._identify(spec) in self._games

    def may_be_rated(self, game: Game) -> bool:
        """Its seats must be rivals. A seed that the organiser did not name is a start of the player's own choice."""
        return game.id in self._with_rivals

    def recall(self, identity: str) -> Game:
        """Return the game of a stored match, whose options may no longer be on offer. Raises `GameError`.

        It may wait for a user's rules, as `find` and `find_stored` may for a game that is not itself on offer.
        """
        game = self._games.get(identity) or load_game(identity)
        self._recalled.add(without_seed(game.id))
        _ = game.has_rivals  # here, in the background, and not when its match ends
        return game

    def find_stored(self, spec: str) -> Game:
        """As `find`, but also accept a built-in game with options that are not on offer, which imports may have.

        Never a user's game with options of the asker's choice, since those could make its code as slow as they like.
        """
        identity = self._identify(spec)
        if identity.partition(",")[0] not in builtin_names():
            return self.find(spec, or_recalled=True)
        try:
            return load_game(identity)
        except GameError as error:
            raise Refused("not_found", str(error)) from None

    def ids(self, specs: Sequence[str]) -> frozenset[str]:
        """Return the games that a client says it plays, without seeds. A bare name stands for any options."""
        names = {spec.casefold() for spec in specs}
        named = (game.id for game in self._games.values() if game.name.casefold() in names)
        return frozenset(map(without_seed, (*named, *map(self._identify, specs)))) & self._families

    def _identify(self, spec: str) -> str:
        """Return the id of a game as a client names it, which is empty if there is no such game."""
        try:
            return spec if spec in self._games else game_id(spec)
        except GameError:
            return ""


def _previews_of(games: dict[str, Game]) -> dict[str, Preview]:
    return {identity: preview(game) for identity, game in games.items()}


def follow(game: Game, start: str | None, moves: Sequence[str]) -> replay.Reached:
    """Follow a line that a client gave. Raises `Refused` and `BrokenGame`."""
    with _refusing():
        return replay.reach(game, start, moves, give_way)


def require_playable(game: Game, start: str | None, moves: Sequence[str]) -> Beginning:
    """Return where a match with this opening would begin. Raises `Refused` and `BrokenGame`."""
    with _refusing(), game.guard(BadPosition, IllegalMove, Refused):
        return Beginning.along(_open_states(game, start, moves))


def _open_states(game: Game, start: str | None, moves: Sequence[str]) -> Iterator[State]:
    for ply, state in enumerate(replay.states(game, start, moves, give_way)):
        if open_moves(state):
            yield state
        elif ply < len(moves):  # a match ends at a draw, though a stored line may go past one
            raise IllegalMove(f"move {ply + 1}: {state.illegal(moves[ply])}")
        else:
            raise Refused("bad_message", "the game is already over in that position")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except BadPosition as error:
        raise Refused("bad_message", f"`start`: {error}") from None
    except IllegalMove as error:
        raise Refused("illegal_move", str(error)) from None
