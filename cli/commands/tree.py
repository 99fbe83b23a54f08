"""plyhall tree"""

from __future__ import annotations

import math
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from ...bots.explain.notation import read_tree
from ...bots.explain.position import MOST_POSITIONS, Effort, GameNode, game_tree
from ...bots.explain.render.captions import Story
from ...bots.explain.render.figure import SLIDE_NODES, WHOLE_NODES, Figure, TooManyLevels, explain
from ...bots.explain.render.page import page
from ...bots.explain.render.slide import slide
from ...bots.explain.render.text import outline
from ...bots.explain.searches import Order
from ...bots.explain.tree import DEEPEST, Algorithm, BadTree, TooBig, Tree, Value
from ...games import builtin_names
from ...games.contract import is_over
from ...games.text import decode_text
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import note, print_json

LARGEST_FILE_BYTES = 8 << 20

_WRITERS: dict[str, Callable[[Figure], str]] = {
    ".svg": slide,
    ".html": page,
    ".htm": page,
    ".txt": lambda figure: "\n".join(outline(Story(figure))) + "\n",
}
_SOURCE_HELP = "Nested lists such as '[[3,12,8],[2,4,6]]', a file of them (- is standard input), or a GAME."

MostPositions = Annotated[int, typer.Option(min=1, metavar="N", help="Give up on a search after this many positions.")]


def command(
    source: Annotated[list[str], typer.Argument(metavar="TREE-or-GAME", help=_SOURCE_HELP)],
    algorithm: Annotated[
        Algorithm | None, typer.Option(case_sensitive=False, help="By default alphabeta, or maxn where that is wrong.")
    ] = None,
    position: options.Position = None,
    depth: Annotated[
        int | None, typer.Option(min=0, max=DEEPEST, metavar="N", help="Stop a game's search here, and evaluate.")
    ] = None,
    order: Annotated[Order, typer.Option(case_sensitive=False, help="Which moves to try first.")] = Order.GIVEN,
    transpositions: Annotated[
        bool, typer.Option("--transpositions", help="Look up a position that comes again, in place of searching it.")
    ] = False,
    levels: Annotated[int | None, typer.Option(min=0, metavar="N", help="Draw only this many below the root.")] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Tell every step in the terminal.")] = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a picture (.svg), a page that steps (.html) or .txt.")
    ] = None,
    most_positions: MostPositions = MOST_POSITIONS,
    json: options.Json = False,
) -> None:
    """Explain the search of a tree or of a game's position: each value, each cutoff, and the best line."""
    text = " ".join(source).strip()  # a shell splits a tree that is typed with spaces and no quotes
    if output is not None:
        _check_output(output, text)
    is_game = _names_a_game(text)
    if not is_game and (position is not None or depth is not None):
        raise WrongUsage("--position and --depth are for a game; to draw only the top of a tree, use --levels")
    room = SLIDE_NODES if is_game and output is not None and output.suffix.lower() == ".svg" else WHOLE_NODES
    effort = Effort(most_positions, lambda: note("Still searching. A small --depth would be quicker."))
    try:
        with redirect_stdout(sys.stderr):  # whatever a user's game prints
            tree = _read_game(text, position, depth, algorithm, effort) if is_game else _read_tree(text, algorithm)
            figure = explain(tree, order, table=transpositions, levels=levels, room=room)
            effort.most = sys.maxsize  # all that is left is to follow the best line
            story, report = Story(figure), _report(figure)
            lines = story.summary if output is not None and not steps else list(outline(story, steps))
            if output is not None:
                _write(output, figure)
    except TooBig as error:
        advice = "give a smaller --depth" if depth else "give a --depth, such as 3"
        raise WrongUsage(f"{error}; {advice}" + ", or raise --most-positions" * effort.is_spent) from None
    except TooManyLevels as error:
        raise WrongUsage(str(error)) from None
    except BadTree as error:
        raise Failure(str(error)) from None
    if json:
        return print_json(report)
    print("\n".join(lines), flush=True)
    if levels is None and figure.levels is not None:
        note(f"The tree is too big to draw whole; --levels {figure.levels + 1} asks for one level more.")


def _names_a_game(text: str) -> bool:
    name = text.partition(",")[0].strip().lower()
    if re.fullmatch(r"(?is).*\.py\s*(,.*)?", text) or name in builtin_names():
        return True
    return bool(re.fullmatch(r"[a-z][\w -]*", name)) and not os.path.isfile(text)


def _read_game(text: str, position: str | None, depth: int | None, algorithm: Algorithm | None, effort: Effort) -> Tree:
    try:
        game = options.read_game(text)
    except WrongUsage as error:
        raise WrongUsage(f"{error}" + ". No file has that name either" * ("is no game" in str(error))) from None
    setup = options.read_position(game, position)
    if is_over(setup.state):
        raise WrongUsage("--position: the game is over there, so there is nothing to search")
    title = game.title + (f" from {setup.start}" if setup.start else "")
    if setup.moves:
        states = game.replay(setup.start, setup.moves)
        moves = [state.format_move(move) for state, move in zip(states, setup.moves, strict=False)]
        title += f" after {' '.join(moves) if len(moves) <= 8 else f'{len(moves)} moves'}"
    if depth is not None:
        title += f", to depth {depth}"
    try:
        tree = game_tree(setup.state, depth, algorithm, title=title, effort=effort)
    except BadTree as error:
        raise WrongUsage(str(error)) from None
    effort.find_bounds(setup.state, depth)
    return tree


def _read_tree(text: str, algorithm: Algorithm | None) -> Tree:
    where = ""
    is_typed = re.search(r"[][()]", text) or re.fullmatch(r"[-−+\d\s,.]*", text)
    if text == "-" or os.path.isfile(text) or not is_typed:
        if text == "-":
            where, data = "standard input", sys.stdin.buffer.read(LARGEST_FILE_BYTES + 1) if sys.stdin else b""
        else:
            where, data = text, options.read_file(Path(text), LARGEST_FILE_BYTES)
        if len(data) > LARGEST_FILE_BYTES:
            raise WrongUsage(f"{where} is larger than {LARGEST_FILE_BYTES >> 20} MiB, the most that a tree may take")
        text = decode_text(data)
    try:
        return read_tree(text, algorithm)
    except BadTree as error:
        raise WrongUsage(f"{where}: {error}" if where else str(error)) from None


def _check_output(path: Path, source: str) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise WrongUsage(f"--output: the ending of the name chooses the form, so end {path} in .svg, .html or .txt")
    if os.path.isfile(source) and os.path.isfile(path) and path.samefile(source):
        raise WrongUsage(f"--output would overwrite the tree in {source}; give another name")


def _write(path: Path, figure: Figure) -> None:
    content = _WRITERS[path.suffix.lower()](figure)
    try:
        path.write_bytes(content.encode())
    except OSError as error:
        raise Failure(f"--output: cannot write {path}: {error.strerror}") from None
    note(f"Wrote {path}")


def _report(figure: Figure) -> dict[str, Any]:
    result = figure.result
    moves = [node.wire_move(index) for node, index in figure.best_line() if isinstance(node, GameNode)]
    return {
        "algorithm": figure.tree.algorithm,
        "value": json_value(figure.tree, result.value),
        "outcome": json_outcome(result.value, figure.tree.root.turn),
        "path": result.path,
        "moves": moves if figure.tree.title else None,
        "leaves_visited": result.leaves,
        "leaves_total": figure.root.leaves,
        "nodes_visited": result.nodes,
        "cutoffs": result.cutoffs,
        "table_hits": result.table_hits,
    }


def json_value(tree: Tree, value: Value) -> float | list[float | None] | None:
    numbers = [number if abs(number) != math.inf else None for _, number in value]
    return numbers if tree.algorithm is Algorithm.MAXN else numbers[0]


def json_outcome(value: Value, turn: int = 0) -> str | None:
    """Tells a finished game's utility from an estimate of the same size."""
    return {1: "win", -1: "loss"}.get(value[turn][0])
