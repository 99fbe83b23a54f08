import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ...games.text import counted
from ...protocol.names import name_key
from ...storage.errors import StorageError
from ...storage.imports.files import STANDARD_INPUT, FileImport, ImportTotals, OnProgress
from .. import options
from ..connect.target import read_database
from ..errors import Failure, WrongUsage
from ..terminal.output import note, plain, print_json

_ONLY_IF_ANY = ("corrected", "warnings")  # in --json


def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="PGN, JSON Lines or moves; - is standard input.")
    ],
    game: Annotated[str | None, options.flag("--game", "GAME", "The game, for files that do not say.")] = None,
    encoding: options.Encoding = None,
    db: options.Database = None,
    json: options.Json = False,
) -> None:
    """Store outside games. A server may be running. Run it again after a stop, and it skips what is stored."""
    rules = None if game is None else options.read_game(game)
    database, encoding = read_database(db), options.read_encoding(encoding)
    _require_a_file(files)
    gc.freeze()
    gc.set_threshold(50_000)  # a batch is many small objects, and none of them is in a cycle
    totals = ImportTotals()
    try:
        with _progress_bar() as show:
            FileImport(totals, lambda text: note(plain(text)), show, name_key, rules, encoding).run(database, files)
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


@contextmanager
def _progress_bar() -> Iterator[OnProgress]:
    """Give a function that draws a bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:

        def show(label: str, done: int, total: int | None) -> None:
            if not done:  # a new file, which may have no size
                for task in progress.task_ids:
                    progress.remove_task(task)
                progress.add_task("", total=total)
            progress.update(progress.task_ids[0], description=plain(label), completed=done)

        yield show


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
