"""The openings that an organiser sends to its ladder: a file's, or ones that follow from the seed."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from ...bots.analysis.openings import may_begin
from ...games import Game, GameError
from ...games.catalog import takes_seed
from ...ladder.state import STANDING_OPENINGS
from ...protocol import requests
from ...records.openings import LARGEST_FILE_BYTES, read_openings
from .. import options
from ..chosen_openings import chosen_after, take_batch
from ..errors import as_wrong_usage
from ..terminal.output import note

BATCH = 200  # openings
_BATCH_S = 0.5  # so that play begins soon, however slow the rules


class OpeningSupply:
    """Gives the openings in batches. `resume` and `next_batch` run the game's rules, so they are for the background."""

    def __init__(self, game: Game, request: requests.OpenLadder, file: Path | None, shuffled: bool = False) -> None:
        self.wanted = request.pairs or STANDING_OPENINGS
        self.is_searched = file is None and not takes_seed(game)
        self._game = game
        self._seed = request.seed
        self._shuffled = shuffled
        self._from_file = None if file is None else self._read(file, warn_if_short=request.pairs is not None)
        self._taken = 0
        self._rest = self._after([])

    def _read(self, file: Path, warn_if_short: bool) -> list[requests.Opening]:
        data = options.read_file(file, LARGEST_FILE_BYTES)
        note(f"Reading the openings in {file}.")
        with as_wrong_usage(GameError, str(file)):
            setups = read_openings(self._game, data, self.wanted, self._seed if self._shuffled else None)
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
        return chosen_after(made, self._game, self._seed)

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
        batch = take_batch(self._rest, max(0, min(BATCH, self.wanted - self._taken)), _BATCH_S)
        self._taken += len(batch)
        return batch
