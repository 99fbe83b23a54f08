"""The positions that `solve` and `perft` are given: one on the command line, or a file of them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import typer

from ...games import Game, GameError, Setup
from ...games.text import decode_text
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import complain, plain, print_json

LARGEST_FILE_BYTES = 64 << 20

T = TypeVar("T")


def for_each_position(
    game: Game,
    position: str | None,
    file: str | None,
    work: Callable[[Setup], T],
    *,
    as_text: Callable[[T], str],
    as_json: Callable[[T], Mapping[str, object]] | None,
    fields: tuple[str, ...],
) -> None:
    """Print what `work` gives for each. A bad line is named, with null `fields` in JSON, and the rest go on."""
    if file is None:
        result = work(options.read_position(game, position))
        return print_json({**as_json(result)}) if as_json else print(plain(as_text(result)))
    if position is not None:
        raise WrongUsage("give --position or --file, not both")
    failed = False
    for number, line in _lines(file):
        try:
            result = work(game.read_position(game.initial.position_in(line)))
        except (GameError, Failure) as error:
            failed = True
            complain(f"{'standard input' if file == '-' else file}, line {number}: {error}")
            if as_json:
                print_json({"line": number, **dict.fromkeys(fields), "error": str(error)})
            continue
        if as_json:
            print_json({"line": number, **as_json(result)})
        else:
            print(plain(f"line {number}: {as_text(result)}"), flush=True)
    if failed:
        raise typer.Exit(1)


def _lines(file: str) -> list[tuple[int, str]]:
    """Number the lines, and drop blank ones, # comments, and a spreadsheet's quotes and empty cells."""
    data = options.read_file(None if file == "-" else Path(file), LARGEST_FILE_BYTES)
    if len(data) > LARGEST_FILE_BYTES:
        raise WrongUsage(f"{file} is larger than {LARGEST_FILE_BYTES >> 20} MiB; split it")
    texts = (" ".join(line.replace('"', " ").split()).strip(",; \x1a") for line in decode_text(data).split("\n"))
    lines = [(number, text) for number, text in enumerate(texts, 1) if text and not text.startswith("#")]
    if not lines:
        raise WrongUsage(f"{file} holds no position")
    return lines
