"""Keeps the latest weights of each game in the user's cache, so that training can go on even if they were not kept."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...games import Game
from ...games.catalog import without_seed
from ...games.learning.file import BadWeights, read_weights, write_weights
from ...games.learning.weights import Weights
from ...games.native import cache


def save(game: Game, weights: Weights) -> bool:
    """Returns whether there is a cache that could take them."""
    with suppress(OSError):
        if path := _path_for(game):
            write_weights(path, weights)
            return True
    return False


def most_trained(game: Game, files: Iterable[Path]) -> Weights | None:
    """Of the checkpoint, and of whatever these files hold for the game."""
    found = (readable(game, path) for path in (*files, _path_for(game)) if path)
    return max(filter(None, found), key=lambda each: each.seconds, default=None)


def readable(game: Game, path: Path) -> Weights | None:
    with suppress(BadWeights):
        return read_weights(path, game)
    return None


def _path_for(game: Game) -> Path | None:
    """Another file with the same text has a checkpoint of its own."""
    name = hashlib.sha256(repr((game.path, without_seed(game.id), game.rules_version)).encode()).hexdigest()[:40]
    return (folder := cache.folder()) and folder / f"{name}.weights"
