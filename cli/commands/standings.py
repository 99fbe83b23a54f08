from typing import Annotated

import typer

from .. import options
from ..connect.archive import fetch_ladder, fetch_leaderboard
from ..connect.source import Source, with_source
from ..errors import WrongUsage
from ..runtime.event_loop import run
from ..terminal.ladder_tables import print_leaderboard, print_results


@with_source
def command(
    source: Source,
    ladder: Annotated[str | None, typer.Argument(metavar="[LADDER]", help="A ladder's name.")] = None,
    game: Annotated[str | None, options.flag("--game", "GAME", "Rate all its rated matches.")] = None,
    json: options.Json = False,
) -> None:
    """Show a ladder's results, or with --game, the ratings of everyone who has played a game."""
    if ladder is not None and game is None:
        report = run(fetch_ladder(source, options.read_name(ladder, "a ladder")))
        print_results(report, source.command_line("matches", "--ladder", report.name), json)
    elif game is not None and ladder is None:
        print_leaderboard(run(fetch_leaderboard(source, options.read_stored_game(game))), json)
    else:
        raise WrongUsage("give either a ladder's name or --game")
