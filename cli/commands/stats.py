from collections.abc import Mapping
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from ...games.text import counted
from ...protocol import requests
from .. import filters, options
from ..connect.archive import bot_stats
from ..connect.source import Source, with_source
from ..runtime.event_loop import run
from ..terminal.output import count_text, note, plain, print_json
from ..terminal.tables import new_table

_COLUMNS = {
    "moves": (">Moves", "{:,}".format),
    "depth": (">Depth", "{:.1f}".format),
    "nodes": (">Nodes", count_text),
    "nodes_per_s": (">Nodes/s", count_text),
    "hit_rate": (">Hits", "{:.1%}".format),
    "cutoff_rate": (">Cutoffs", "{:.1%}".format),
    "fill": (">Fill", "{:.1%}".format),
}


@with_source
def command(
    source: Source,
    bot: Annotated[str, typer.Argument(metavar="NAME", help="The bot, as its matches name it.")],
    game: filters.Game = None,
    json: options.Json = False,
) -> None:
    """Show a bot's depth, speed and use of its table, by phase of the match. Hits and cutoffs are shares of probes."""
    wanted = filters.read(game, bot, None)
    found = run(bot_stats(source, requests.Stats(name=wanted.player or "", game=wanted.game)))
    if json:
        return print_json(found.model_dump(exclude={"type", "re"}))
    if not found.reports:
        return note(f"No finished match has counters from {found.name}. A user's game may need --game FILE.py.")
    console = Console(highlight=False)
    for report in found.reports:
        matches = counted(report["matches"], "match", "matches")
        version = f", version {report['version']}" if report["version"] else ""
        console.print(Text(plain(f"{found.name} at {report['game']}{version}: {matches}"), "bold"))
        table = new_table("Phase", *(heading for heading, _ in _COLUMNS.values()))
        for figures in (*report["phases"], report["all"]):
            table.add_row(figures.get("phase", "all"), *_cells(figures))
        console.print(table, "")


def _cells(figures: Mapping[str, Any]) -> list[str]:
    return ["" if figures[name] is None else show(figures[name]) for name, (_, show) in _COLUMNS.items()]
