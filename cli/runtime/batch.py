"""The positions that `solve` and `perft` are given: one on the command line, or a file of them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from ...games import Game, GameError, State
from ...games.text import decode_text
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import complain, plain, print_json

LARGEST_FILE_BYTES = 64 << 20

Row = dict[str, Any]


def for_each_position(
    game: Game,
    position: str | None,
    file: str | None,
    work: Callable[[State], Row],
    fields: tuple[str, ...],
    show: Callable[[Row], str] | None,
) -> None:
    """Print what `work` gives for each, as JSON if there is no `show`. A bad line is named, and the rest go on."""

    def report(row: Row, label: str = "") -> None:
        print_json(row) if show is None else print(plain(label + show(row)), flush=True)

    if file is None:
        return report(work(options.read_position(game, position).state))
    if position is not None:
        raise WrongUsage("give --position or --file, not both")
    failed = False
    for number, line in _lines(file):
        try:
            row = work(game.read_position(game.initial.position_in(line)).state)
        except (GameError, Failure) as error:
            failed = True
            complain(f"{'standard input' if file == '-' else file}, line {number}: {error}")
            if show is None:
                print_json({"line": number, **dict.fromkeys(fields), "error": str(error)})
        else:
            report({"line": number} | row, f"line {number}: ")
    if failed:
        raise typer.Exit(1)


def _lines(file: str) -> list[tuple[int, str]]:
    """Numbered, without blank lines and # comments, and without a spreadsheet's quotes and empty cells."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            data = source.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise WrongUsage(f"cannot read {file}: {error.strerror}") from None
    if len(data) > LARGEST_FILE_BYTES:
        raise WrongUsage(f"{file} is larger than {LARGEST_FILE_BYTES >> 20} MiB; split it")
    texts = (" ".join(line.replace('"', " ").split()).strip(",; \x1a") for line in decode_text(data).split("\n"))
    lines = [(number, text) for number, text in enumerate(texts, 1) if text and not text.startswith("#")]
    if not lines:
        raise WrongUsage(f"{file} holds no position")
    return lines
