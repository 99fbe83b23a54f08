"""The names under which a database knows positions. They are stored, so they never change."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from .contract import position_key
from .game import Game
from .state import State


def digest_of(game: Game, state: State) -> bytes:
    """Return 16 bytes that are the same for every order of moves that leads to `state`."""
    return _digests(game, [position_key(state, game.initial)])[0]


def digests_along(game: Game, start: str | None, moves: Sequence[str]) -> list[bytes]:
    """Digest the start, and the state after each move, also past an unclaimed draw. Raises `BadPosition`."""
    return _digests(game, game.keys_along(start, moves))


def _digests(game: Game, keys: Iterable[bytes]) -> list[bytes]:
    rules = f"{game.id}\0{game.rules_version}\0".encode()
    return [blake2b(rules + key, digest_size=16).digest() for key in keys]
