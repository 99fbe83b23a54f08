"""The openings that follow from a ladder's seed. Its organiser chooses them, or else a worker does."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

from ..bots.analysis.openings import openings, seeds
from ..games import Game
from ..games.catalog import takes_seed
from ..protocol import requests

_BATCH_MOVES = 50_000


def chosen_after(made: Sequence[requests.Opening], game: Game, seed: int) -> Iterator[requests.Opening]:
    """Give those that follow the ones already `made`, without end."""
    if takes_seed(game):
        return (requests.Opening(seed=each) for each in islice(seeds(seed), len(made), None))
    return (requests.Opening(moves=list(line)) for line in openings(game, seed, [tuple(each.moves) for each in made]))


def take_batch(series: Iterator[requests.Opening], most: int, most_s: float) -> list[requests.Opening]:
    """Take as many as fit in one message and in about this long, however slow the rules."""
    batch: list[requests.Opening] = []
    moves, deadline_s = 0, time.monotonic() + most_s
    for opening in islice(series, most):
        batch.append(opening)
        moves += len(opening.moves)
        if moves >= _BATCH_MOVES or time.monotonic() > deadline_s:
            break
    return batch
