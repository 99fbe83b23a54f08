import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ...bots.explain.notation import read_bounds, read_tree
from ...bots.explain.position import MOST_POSITIONS, PositionLimit, TooBig, game_tree, title_of
from ...bots.explain.render.captions import Narration
from ...bots.explain.render.figure import SLIDE_NODES, WHOLE_NODES, Figure, explain
from ...bots.explain.render.page import as_page
from ...bots.explain.render.slide import as_slide
from ...bots.explain.render.text import as_text
from ...bots.explain.searches import Order
from ...bots.explain.tree import DEEPEST, Algorithm, BadTree, Bounds, Tree, plain
from ...games import builtin_names
from ...games.text import decode_text
from .. import options
from ..errors import WrongUsage, as_wrong_usage
from ..terminal.output import note, print_json

_LARGEST_FILE_MIB = 8
_WRITERS: dict[str, Callable[[Figure], str]] = {".svg": as_slide, ".html": as_page, ".htm": as_page, ".txt": as_text}
_SOURCE_HELP = (
    "Nested lists such as '[[3,12,8],[2,4,6]]', with chance nodes such as {0.9: 2, 0.1: 3}; "
    "a file of them (- is standard input); or a GAME."
)
_ALGORITHM_HELP = "By default alphabeta, or star1 with chance, or maxn where those are wrong."


def command(
    source: Annotated[list[str], typer.Argument(metavar="TREE-or-GAME", help=_SOURCE_HELP)],
    algorithm: Annotated[Algorithm | None, typer.Option(case_sensitive=False, help=_ALGORITHM_HELP)] = None,
    bounds: Annotated[
        str | None, options.flag("--bounds", "LOW,HIGH", "What every value lies between, to prune at chance nodes.")
    ] = None,
    position: options.Position = None,
    depth: Annotated[int | None, options.number("Stop a game's search here, and evaluate.", min=0, max=DEEPEST)] = None,
    order: Annotated[Order, typer.Option(case_sensitive=False, help="Which moves to try first.")] = Order.GIVEN,
    transpositions: Annotated[
        bool, typer.Option("--transpositions", help="Look up a position that comes again, in place of searching it.")
    ] = False,
    levels: Annotated[int | None, options.number("Draw only this many below the root.", min=0)] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Tell every step in the terminal.")] = False,
    output: Annotated[
        Path | None, options.flag("--output", "FILE", "Write a picture (.svg), a page that steps (.html) or .txt.")
    ] = None,
    most_positions: options.MostPositions = MOST_POSITIONS,
    json: options.Json = False,
) -> None:
    """Explain the search of a tree or of a game's position: each value, each cutoff, and the best line."""
    text = " ".join(source).strip()  # a shell splits a tree that is typed with spaces and no quotes
    write = None if output is None else _writer_for(output, text)
    is_game = _names_a_game(text)
    if not is_game and (position is not None or depth is not None):
        raise WrongUsage("--position and --depth are for a game; to draw only the top of a tree, use --levels")
    with as_wrong_usage(BadTree, "--bounds"):
        given = None if bounds is None else read_bounds(bounds)
    room = SLIDE_NODES if is_game and write is as_slide else WHOLE_NODES
    limit = PositionLimit(most_positions, on_slow=lambda: note("Still searching. A small --depth would be quicker."))
    try:
        with redirect_stdout(sys.stderr):  # whatever a user's game prints
            if is_game:
                tree = _read_game(text, position, depth, algorithm, given, limit)
            else:
                tree = _read_tree(text, algorithm, given)
            figure = explain(tree, order, table=transpositions, levels=levels, room=room)
            report = _report(figure)
            told = "\n".join([*Narration(figure).summary, ""]) if write and not steps else as_text(figure, steps)
            if output and write:
                options.write_output(output, write(figure))
    except TooBig as error:
        advice = "give a smaller --depth" if depth else "give a --depth, such as 3"
        if limit.made > limit.most:
            advice += ", or raise --most-positions"
        raise WrongUsage(f"{error}; {advice}") from None
    except BadTree as error:
        raise WrongUsage(str(error)) from None
    if json:
        return print_json(report)
    print(told, end="", flush=True)
    if tree.game_title and tree.about_bounds and not tree.bounds:
        note("--bounds LOW,HIGH can give the range of the values, so that chance nodes are pruned.")
    if levels is None and figure.levels is not None:
        note(f"The tree is too big to draw whole; --levels {figure.levels + 1} asks for one level more.")


def _names_a_game(text: str) -> bool:
    """A word that is neither a game nor a file counts as a game, so that the error lists the games."""
    name = text.partition(",")[0].strip().lower()
    if re.fullmatch(r"(?is).*\.py\s*(,.*)?", text) or name in builtin_names():
        return True
    return bool(re.fullmatch(r"[a-z][\w -]*", name)) and not os.path.isfile(text)


def _read_game(
    text: str,
    position: str | None,
    depth: int | None,
    algorithm: Algorithm | None,
    bounds: Bounds | None,
    limit: PositionLimit,
) -> Tree:
    try:
        game = options.read_game(text)
    except WrongUsage as error:
        if "is no game" in str(error):
            raise WrongUsage(f"{error}. No file has that name either") from None
        raise
    setup = options.read_position_to_search(game, position)
    limit.tighten_if_vast(setup.state, depth)
    return game_tree(setup.state, depth, algorithm, title=title_of(game, setup, depth), limit=limit, bounds=bounds)


def _read_tree(text: str, algorithm: Algorithm | None, bounds: Bounds | None) -> Tree:
    looks_typed = re.search(r"[][(){}]", text) or re.fullmatch(r"[-−+\d\s,.]*", text)
    if looks_typed and text != "-" and not os.path.isfile(text):
        return read_tree(text, algorithm, bounds)
    most_bytes = _LARGEST_FILE_MIB * 2**20
    name, path = ("standard input", None) if text == "-" else (text, Path(text))
    data = options.read_file(path, most_bytes)
    if len(data) > most_bytes:
        raise WrongUsage(f"{name} is larger than {_LARGEST_FILE_MIB} MiB, the most that a tree may take")
    with as_wrong_usage(BadTree, name):
        return read_tree(decode_text(data), algorithm, bounds)


def _writer_for(path: Path, source: str) -> Callable[[Figure], str]:
    if path.suffix.lower() not in _WRITERS:
        raise WrongUsage(f"--output: the ending of the name chooses the form, so end {path} in .svg, .html or .txt")
    if os.path.isfile(source) and os.path.isfile(path) and path.samefile(source):
        raise WrongUsage(f"--output would overwrite the tree in {source}; give another name")
    return _WRITERS[path.suffix.lower()]


def _report(figure: Figure) -> dict[str, object]:
    tree, result = figure.tree, figure.result
    report: dict[str, object] = {
        "algorithm": tree.algorithm,
        "value": tree.json_value(result.value),
        "outcome": tree.json_outcome(result.value),
        "path": result.path,
        "moves": tree.root.moves_along(result.path, for_wire=True) if tree.game_title else None,
        "leaves_visited": result.leaves,
        "leaves_total": figure.root.leaves,
        "nodes_visited": result.nodes,
        "cutoffs": result.cutoffs,
        "table_hits": result.table_hits,
    }
    if tree.has_chance:
        report |= {"chance_cutoffs": result.chance_cutoffs, "bounds": tree.bounds and list(map(plain, tree.bounds))}
    return report
