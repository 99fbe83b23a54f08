import logging
from typing import Annotated

import typer

from ...bots.house import DEFAULT_OPPONENTS
from .. import options
from ..connect.source import Source, with_source
from ..errors import WrongUsage
from ..play.plan import plan_match
from ..play.session import play
from ..runtime.event_loop import run
from ..terminal.output import show_log

_AGAINST_HELP = (
    "A player who is online, house-skill-1 to house-skill-30, house-1 to house-5, or a bot to start.  "
    f"[default: {DEFAULT_OPPONENTS[0]}, or the suggested skill once you have played one]"
)


@with_source
def command(
    source: Source,
    game: options.GameArgument,
    against: Annotated[list[str] | None, options.flag("--against", "NAME-or-BOT", _AGAINST_HELP)] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Play whoever challenges you, or also waits.")] = False,
    seat: Annotated[int, options.number("Your seat; 0 moves first.", min=0)] = 0,
    move_time: options.MoveTime = None,
    clock: options.Clock = None,
    position: options.Position = None,
    engine_log: options.EngineLog = None,
) -> None:
    """Play a match in the terminal. Type a move, or `moves`, `hint`, `undo`, `draw`, `resign` or `quit`."""
    rules = options.read_remote_game(game)
    setup = options.read_position(rules, position)
    if wait and (against or position):
        raise WrongUsage("--wait takes whatever match comes, so it goes with neither --against nor --position")
    plan = plan_match(rules, setup, options.read_time(move_time, clock), seat=seat, against=against or [], waits=wait)
    show_log(logging.ERROR)
    run(play(source, plan, options.check_engine_log(engine_log)))
