from typing import Annotated

import typer

from ...protocol import events, requests
from .. import options
from ..connect.archive import ask_server_first, whole_ladder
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
        name = options.read_name(ladder, "a ladder")
        report = run(ask_server_first(source, lambda ask: whole_ladder(ask, name)))
        print_results(report, source.command_line("matches", "--ladder", report.name), json)
    elif game is not None and ladder is None:
        request = requests.Leaderboard(game=options.read_stored_game(game))
        print_leaderboard(run(ask_server_first(source, lambda ask: ask(request, events.Leaderboard))), json)
    else:
        raise WrongUsage("give either a ladder's name or --game")
