"""plyhall import"""

import gc
import os
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ...games.text import counted
from ...protocol.names import name_key
from ...storage.errors import StorageError
from ...storage.imports.files import STANDARD_INPUT, FileImport, FileWarning, ImportTotals, RefusedMatch
from .. import options
from ..connect.target import read_database
from ..encoding import Encoding, read_encoding
from ..errors import Failure, WrongUsage
from ..terminal.output import note, plain, print_json

_REMARKS_SHOWN = 50  # of the refusals, and of the warnings
_ONLY_IF_ANY = ("corrected", "warnings")  # in --json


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
    _require_a_file(files)
    gc.freeze()
    gc.set_threshold(50_000)  # a batch is many small objects, and none of them is in a cycle
    totals = ImportTotals()
    display = _Display(totals)
    try:
        with display.progress:
            FileImport(totals, display, name_key, rules, encoding).run(database, files)
    except StorageError as error:
        raise Failure(f"{error}. {_summary(totals)} Run it again to go on") from None
    except KeyboardInterrupt:
        note(f"Stopped. {_summary(totals)} Run it again to go on.")
        raise
    if json:
        fields = asdict(totals)
        for remark in (*fields["refused"], *fields["warnings"]):
            remark["file"] = plain(remark["file"])
        print_json({name: value for name, value in fields.items() if value or name not in _ONLY_IF_ANY})
    else:
        print(_summary(totals))
    if totals.refused:
        raise typer.Exit(1)


def _require_a_file(files: list[str]) -> None:
    """Fail before a database is made, if there is nothing at all to read."""
    if any(name == STANDARD_INPUT or (os.path.exists(name) and not os.path.isdir(name)) for name in files):
        return
    if os.path.isdir(files[0]):
        raise WrongUsage(f"{files[0]} is a folder; name the files in it")
    raise Failure(f"there is no file {files[0]}")


class _Display:
    """Shows how an import goes, on standard error."""

    def __init__(self, totals: ImportTotals) -> None:
        console, label = Console(stderr=True), TextColumn("{task.description}", markup=False)
        columns = (label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
        self.progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._task = self.progress.add_task("", visible=False)
        self._totals = totals

    def waiting(self) -> None:
        note("Waiting for another import to end.")

    def reading(self, file: str, done_bytes: int, total_bytes: int | None) -> None:
        if not done_bytes:
            self._start_bar(total_bytes)
        label = f"{plain(file)}: {self._totals.imported:,} imported"
        self.progress.update(self._task, completed=done_bytes, description=label)

    def refused(self, refusal: RefusedMatch) -> None:
        _remark(refusal.file, refusal.line, refusal.reason, len(self._totals.refused))

    def warned(self, warning: FileWarning) -> None:
        _remark(warning.file, warning.lines[0], warning.reason, len(self._totals.warnings))

    def guessed(self, file: str, code_pages: set[str]) -> None:
        guess = " and ".join(sorted(code_pages))
        note(plain(f"{file} was read as {guess}. If its names look wrong, import it again with --encoding."))

    def counting(self) -> None:
        self._start_bar(None, "Counting positions")

    def _start_bar(self, total: int | None, label: str = "") -> None:
        self.progress.remove_task(self._task)
        self._task = self.progress.add_task(label, total=total)


def _remark(file: str, line: int | None, reason: str, count: int) -> None:
    if count <= _REMARKS_SHOWN:
        note(plain(f"{file}, line {line}: {reason}" if line else f"{file}: {reason}"))
    elif count == _REMARKS_SHOWN + 1:
        note("There are more; --json lists them all.")


def _summary(totals: ImportTotals) -> str:
    parts = [f"Imported {counted(totals.imported, 'match', 'matches')}."]
    if totals.duplicates:
        parts.append(f"Skipped {counted(totals.duplicates, 'duplicate')}.")
    if totals.corrected:
        parts.append(f"Corrected the text of {totals.corrected:,}, which had been read in the wrong encoding.")
    if warned := sum(len(each.lines) for each in totals.warnings):
        parts.append(f"The warnings hold for {counted(warned, 'match', 'matches')}; --json gives their lines.")
    if totals.refused:
        parts.append(f"Refused {len(totals.refused):,}.")
    if totals.variations_left_out:
        parts.append(f"Left out {counted(totals.variations_left_out, 'variation')}: only main lines are kept.")
    return " ".join(parts)
