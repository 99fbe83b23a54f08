"""Writes trained weights to a file that another training may be writing too."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from ...games.learning.file import held_in, write_weights
from ...games.learning.weights import Weights
from ...games.native import cache


def publish(path: Path, weights: Weights, known: Sequence[Weights] | None = None) -> bool:
    """Returns False, and writes nothing, if they would replace any that are not among the `known`. Raises `OSError`."""
    from filelock import FileLock  # slow to import

    with FileLock(folder / "weights.lock") if (folder := cache.folder()) else nullcontext():
        if known is not None and any(weights.replaces(each) and each not in known for each in held_in(path)):
            return False
        write_weights(path, weights)
        return True
