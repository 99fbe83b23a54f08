"""The openings that an organiser sends to its ladder: a file's, or ones that follow from the seed."""

import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from ...bots.analysis.openings import may_begin, openings, seeds
from ...games import Game, GameError
from ...games.catalog import takes_seed
from ...protocol import requests
from ...records.openings import LARGEST_FILE_BYTES, read_openings
from .. import options
from ..errors import as_wrong_usage
from ..terminal.output import note

BATCH = 200  # openings
_BATCH_MOVES = 50_000
_BATCH_S = 0.5  # so that play begins soon, however slow the rules
_STANDING_OPENINGS = 200


class OpeningSupply:
    """Gives the openings in batches. `resume` and `next_batch` run the game's rules, so they are for the background."""

    def __init__(self, game: Game, request: requests.OpenLadder, file: Path | None) -> None:
        self.wanted = request.pairs or _STANDING_OPENINGS
        self.is_searched = file is None and not takes_seed(game)
        self._game = game
        self._seed = request.seed
        self._from_file = None if file is None else self._read(file, warn_if_short=request.pairs is not None)
        self._taken = 0
        self._rest = self._after([])

    def _read(self, file: Path, warn_if_short: bool) -> list[requests.Opening]:
        data = options.read_file(file, LARGEST_FILE_BYTES)
        note(f"Reading the openings in {file}.")
        with as_wrong_usage(GameError, str(file)):
            setups = read_openings(self._game, data, self.wanted)
        if warn_if_short and len(setups) < self.wanted:
            note(f"{file} has only {len(setups):,} openings, so after that many pairs they are used again.")
        return [requests.Opening(start=each.start, moves=list(each.moves)) for each in setups]

    def has_boards(self) -> bool:
        """Whether any opening sets up a position, rather than reaching it by moves."""
        return any(each.start is not None for each in self._from_file or [])

    def _after(self, made: list[requests.Opening]) -> Iterator[requests.Opening]:
        """Give the openings that follow those `made`, without end. A file's begin again when they run out."""
        if self._from_file is not None:
            return islice(cycle(self._from_file), len(made), None)
        if takes_seed(self._game):
            return (requests.Opening(seed=seed) for seed in islice(seeds(self._seed), len(made), None))
        lines = openings(self._game, self._seed, [tuple(each.moves) for each in made])
        return (requests.Opening(moves=list(line)) for line in lines)

    def resume(self, stored: list[requests.Opening]) -> int:
        """Skip those that the ladder has, and return how many. If one is not ours, ours comes next, to be refused."""
        if not self.is_searched:
            differing = (at for at, (its, ours) in enumerate(zip(stored, self._after([]), strict=False)) if its != ours)
            stored = stored[: next(differing, None)]
        elif stored and not (stored[0].start is None and may_begin(self._game, self._seed, tuple(stored[0].moves))):
            stored = []
        self._taken, self._rest = len(stored), self._after(stored)
        return self._taken

    def next_batch(self) -> list[requests.Opening]:
        """Choose the next few openings, or none once the ladder has all that it needs."""
        batch: list[requests.Opening] = []
        moves, deadline_s = 0, time.monotonic() + _BATCH_S
        for opening in islice(self._rest, max(0, min(BATCH, self.wanted - self._taken))):
            batch.append(opening)
            moves += len(opening.moves)
            if moves >= _BATCH_MOVES or time.monotonic() > deadline_s:
                break
        self._taken += len(batch)
        return batch
