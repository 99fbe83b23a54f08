"""plyhall import"""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ...games import Game
from ...protocol.names import name_key
from ...records import MatchRecord
from ...records.reading import Read, Refusal, read_matches
from ...storage.errors import StorageError
from ...storage.imports.importer import Importer
from ...storage.statistics.counting import BATCH_PLIES, catch_up
from ...storage.write.side_writer import SideWriter, open_side_writer
from .. import options
from ..connect.target import read_database
from ..encoding import Encoding, read_encoding
from ..errors import Failure, WrongUsage
from ..terminal.output import counted, note, plain, print_json

_STORED_TOGETHER_PLIES = 10_000
_STORED_TOGETHER = 200
_REMARKS_SHOWN = 50
_ONLY_IF_ANY = ("corrected", "warnings")


@dataclass
class Totals:
    imported: int = 0
    duplicates: int = 0
    variations_left_out: int = 0
    refused: list[dict[str, Any]] = field(default_factory=list)
    corrected: int = 0
    warnings: list[dict[str, Any]] = field(default_factory=list)


def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="PGN, JSON Lines or moves; - is standard input.")
    ],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="The game, for files that do not say.")
    ] = None,
    encoding: Encoding = None,
    db: options.Database = None,
    json: options.Json = False,
) -> None:
    """Store outside games. A server may be running. Run it again after a stop, and it skips what is stored."""
    rules = None if game is None else options.read_game(game)
    database, encoding = read_database(db), read_encoding(encoding)
    if not any(name == "-" or (os.path.exists(name) and not os.path.isdir(name)) for name in files):
        raise (WrongUsage if os.path.isdir(files[0]) else Failure)(_unreadable(files[0]))  # and make no database
    gc.freeze()
    gc.set_threshold(50_000)  # a batch is many small objects, and none of them is in a cycle
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    console = Console(stderr=True)
    totals = Totals()
    try:
        with (
            open_side_writer(database, create=True) as writer,
            writer.alone("import", lambda: note("Waiting for another import to end.")),
            Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        ):
            job = Import(writer, rules, encoding, totals, progress)
            for name in files:
                job.read_file(name)
            progress.add_task("Counting positions", total=None)
            catch_up(writer)
    except StorageError as error:
        raise Failure(f"{error}. {_summary(totals)} Run it again to go on") from None
    except KeyboardInterrupt:
        note(f"Stopped. {_summary(totals)} Run it again to go on.")
        raise
    if json:
        print_json({name: value for name, value in asdict(totals).items() if value or name not in _ONLY_IF_ANY})
    else:
        print(_summary(totals))
    if totals.refused:
        raise typer.Exit(1)


class Import:
    def __init__(
        self, writer: SideWriter, game: Game | None, encoding: str | None, totals: Totals, progress: Progress
    ) -> None:
        self._writer = writer
        self._importer = Importer(writer, name_key)
        self._game = game
        self._encoding = encoding
        self._totals = totals
        self._progress = progress
        self._uncounted_plies = 0
        self._warnings: dict[tuple[str, str], dict[str, Any]] = {}

    def read_file(self, name: str) -> None:
        guesses: set[str] = set()
        try:
            with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:  # noqa: PTH123
                size = os.fstat(file.fileno()).st_size if file.seekable() else None
                task = self._progress.add_task(plain(name), total=size)
                for group in self._groups(name, read_matches(file, name, self._game, self._encoding, guesses.add)):
                    self._store(name, group, guesses)
                    label = f"{plain(name)}: {self._totals.imported:,} imported"
                    self._progress.update(task, completed=file.tell() if size else 0, description=label)
                self._progress.remove_task(task)
        except OSError as error:
            self._refuse(name, None, f"cannot read it: {error.strerror}")
        if guesses:
            guess = " and ".join(sorted(guesses))
            note(plain(f"{name} was read as {guess}. If its names look wrong, import it again with --encoding."))

    def _groups(self, name: str, found: Iterator[Read | Refusal]) -> Iterator[list[tuple[int, MatchRecord]]]:
        group: list[tuple[int, MatchRecord]] = []
        plies = 0
        for each in found:
            if isinstance(each, Refusal):
                self._refuse(name, each.line, each.reason)
                continue
            if each.warning is not None:
                self._warn(name, each.line, each.warning)
            group.append((each.line, each.record))
            self._totals.variations_left_out += each.variations
            plies += len(each.record.moves)
            if plies >= _STORED_TOGETHER_PLIES or len(group) >= _STORED_TOGETHER:
                yield group
                group, plies = [], 0
        if group:
            yield group

    def _store(self, name: str, group: list[tuple[int, MatchRecord]], guesses: set[str]) -> None:
        outcome = self._importer.store(group, self._encoding, guesses)
        self._totals.imported += outcome.imported
        self._totals.duplicates += outcome.duplicates
        self._totals.corrected += outcome.corrected
        for line, match in outcome.clashes:
            self._refuse(name, line, f"a different match with the id {match} is stored already")
        if outcome.imported:
            self._uncounted_plies += sum(len(record.moves) + 1 for _, record in group)
        if self._uncounted_plies > BATCH_PLIES - 2 * _STORED_TOGETHER_PLIES:
            catch_up(self._writer)
            self._uncounted_plies = 0

    def _refuse(self, name: str, line: int | None, reason: str) -> None:
        self._totals.refused.append({"file": plain(name), "line": line, "reason": reason})
        _remark(name, line, reason, len(self._totals.refused))

    def _warn(self, name: str, line: int, reason: str) -> None:
        """A reason is shown once for a file, however many matches it holds for."""
        if (name, reason) not in self._warnings:
            self._warnings[name, reason] = {"file": plain(name), "lines": [], "reason": reason}
            self._totals.warnings.append(self._warnings[name, reason])
            _remark(name, line, reason, len(self._warnings))
        self._warnings[name, reason]["lines"].append(line)


def _remark(name: str, line: int | None, reason: str, count: int) -> None:
    if count <= _REMARKS_SHOWN:
        note(plain(f"{name}{f', line {line}' if line else ''}: {reason}"))
    elif count == _REMARKS_SHOWN + 1:
        note("There are more; --json lists them all.")


def _unreadable(name: str) -> str:
    return f"{name} is a folder; name the files in it" if os.path.isdir(name) else f"there is no file {name}"


def _summary(totals: Totals) -> str:
    parts = [f"Imported {counted(totals.imported, 'match', 'matches')}."]
    if totals.duplicates:
        parts.append(f"Skipped {counted(totals.duplicates, 'duplicate')}.")
    if totals.corrected:
        parts.append(f"Corrected the text of {totals.corrected:,}, which had been read in the wrong encoding.")
    if warned := sum(len(each["lines"]) for each in totals.warnings):
        parts.append(f"The warnings hold for {counted(warned, 'match', 'matches')}; --json gives their lines.")
    if totals.refused:
        parts.append(f"Refused {len(totals.refused):,}.")
    if totals.variations_left_out:
        parts.append(f"Left out {counted(totals.variations_left_out, 'variation')}: only main lines are kept.")
    return " ".join(parts)
