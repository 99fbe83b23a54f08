"""Imports files of matches: reads them, stores what is new in batches, and keeps the totals."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial

from ...games import Game
from ...records.imported import ReadMatch, Refusal
from ...records.reading import read_matches
from ..location import Location
from ..statistics.counting import BATCH_PLIES, catch_up
from ..write.side_writer import SideWriter, open_side_writer
from .importer import Importer

OnProgress = Callable[[str, int, int | None], None]  # is told what is being done, how much of it, and the total

STANDARD_INPUT = "-"
_REMARKS_TOLD = 50  # of the refusals, and of the warnings
_STORED_TOGETHER_MATCHES, _STORED_TOGETHER_PLIES = 200, 10_000
_COUNTED_TOGETHER_PLIES = BATCH_PLIES - 2 * _STORED_TOGETHER_PLIES  # so that they fit one batch of the statistics


@dataclass(frozen=True)
class RefusedMatch:
    file: str
    line: int | None  # None if the file could not be read
    reason: str


@dataclass(frozen=True)
class FileWarning:
    file: str
    lines: list[int]  # of the matches for which it holds
    reason: str


@dataclass
class ImportTotals:
    imported: int = 0
    duplicates: int = 0
    variations_left_out: int = 0
    refused: list[RefusedMatch] = field(default_factory=list)
    corrected: int = 0  # the duplicates whose stored text was in the wrong encoding
    warnings: list[FileWarning] = field(default_factory=list)


@dataclass
class FileImport:
    """One run of an import. Its `totals` say what was done, even if it fails or is interrupted."""

    totals: ImportTotals
    tell: Callable[[str], None]  # is given each sentence for the user, which may quote the files
    on_progress: OnProgress
    name_key: Callable[[str], str]
    game: Game | None = None  # of the files that do not say
    encoding: str | None = None  # None to find each file's from its content
    _uncounted_plies: int = 0
    _warnings: dict[tuple[str, str], FileWarning] = field(default_factory=dict)  # by file and reason

    def run(self, database: Location, files: Sequence[str]) -> None:
        """Create the database if need be, import the files, and count their positions. Raises `StorageError`."""
        waiting = partial(self.tell, "Waiting for another import to end.")
        with open_side_writer(database, create=True) as writer, writer.alone("import", waiting):
            importer = Importer(writer, self.name_key)
            for name in files:
                self._import_file(writer, importer, name)
            self.on_progress("Counting positions", 0, None)
            catch_up(writer)

    def _import_file(self, writer: SideWriter, importer: Importer, name: str) -> None:
        guesses: set[str] = set()
        try:
            with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb") as file:  # noqa: PTH123
                size = os.fstat(file.fileno()).st_size if file.seekable() else None
                self.on_progress(name, 0, size)
                for batch in self._batches(name, read_matches(file, name, self.game, self.encoding, guesses.add)):
                    self._store(importer, name, batch, guesses)
                    if self._uncounted_plies > _COUNTED_TOGETHER_PLIES:
                        catch_up(writer)
                        self._uncounted_plies = 0
                    self.on_progress(f"{name}: {self.totals.imported:,} imported", file.tell() if size else 0, size)
        except OSError as error:
            self._refuse(name, None, f"cannot read it: {error.strerror}")
        if guesses:
            guess = " and ".join(sorted(guesses))
            self.tell(f"{name} was read as {guess}. If its names look wrong, import it again with --encoding.")

    def _batches(self, name: str, found: Iterator[ReadMatch | Refusal]) -> Iterator[list[ReadMatch]]:
        batch: list[ReadMatch] = []
        plies = 0
        for each in found:
            if isinstance(each, Refusal):
                self._refuse(name, each.line, each.reason)
                continue
            if each.warning is not None:
                self._warn(name, each.line, each.warning)
            self.totals.variations_left_out += each.variations
            batch.append(each)
            plies += len(each.record.moves)
            if plies >= _STORED_TOGETHER_PLIES or len(batch) >= _STORED_TOGETHER_MATCHES:
                yield batch
                batch, plies = [], 0
        if batch:
            yield batch

    def _store(self, importer: Importer, name: str, batch: list[ReadMatch], guesses: set[str]) -> None:
        stored = importer.store([each.record for each in batch], self.encoding, guesses)
        self.totals.imported += stored.imported
        self.totals.duplicates += stored.duplicates
        self.totals.corrected += stored.corrected
        for index, match in stored.clashes:
            self._refuse(name, batch[index].line, f"a different match with the id {match} is stored already")
        if stored.imported:
            self._uncounted_plies += sum(len(each.record.moves) + 1 for each in batch)

    def _refuse(self, name: str, line: int | None, reason: str) -> None:
        self.totals.refused.append(RefusedMatch(name, line, reason))
        self._remark(name, line, reason, len(self.totals.refused))

    def _warn(self, name: str, line: int, reason: str) -> None:
        """Give a warning once for a file, however many matches it holds for."""
        if (name, reason) not in self._warnings:
            self._warnings[name, reason] = FileWarning(name, [], reason)
            self.totals.warnings.append(self._warnings[name, reason])
            self._remark(name, line, reason, len(self._warnings))
        self._warnings[name, reason].lines.append(line)

    def _remark(self, name: str, line: int | None, reason: str, count: int) -> None:
        if count <= _REMARKS_TOLD:
            self.tell(f"{name}, line {line}: {reason}" if line else f"{name}: {reason}")
        elif count == _REMARKS_TOLD + 1:
            self.tell("There are more; --json lists them all.")
