import logging
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from ...games.text import counted
from ..connect.source import with_flags
from ..errors import Failure
from ..organiser.estimate import print_estimate
from ..organiser.flags import LadderFlags, read_organiser
from ..organiser.organiser import Organiser
from ..runtime.event_loop import run
from ..terminal.ladder_tables import detached_lines, print_results
from ..terminal.output import note, plain, show_log, warn_if_interpreted


@with_flags(LadderFlags)
def command(flags: LadderFlags) -> None:
    """Play bots against one another, each opening from both seats. Ctrl-C lets running matches finish.

    Bots given with --bot and --against run on this machine, each in a sandbox. With --detach they run on the server's
    workers, and the ladder goes on without this command.
    """
    with TemporaryDirectory(prefix="plyhall-") as scratch:
        organiser = read_organiser(flags, Path(scratch))
        show_log(logging.WARNING)
        if flags.dry_run:
            with redirect_stdout(sys.stderr):  # a user's game may print
                left = run(organiser.dry_run())
            print_estimate(organiser.request, organiser.game, left, flags.json)
        elif flags.detach:
            _detach(organiser, flags.json)
        else:
            _play(organiser, flags.json)


def _detach(organiser: Organiser, as_json: bool) -> None:
    with redirect_stdout(sys.stderr):
        report = run(organiser.detach())
    if as_json:
        return print_results(report, "", as_json)
    print(
        plain(f"The server runs {report.name}. To follow it: {organiser.source.command_line('standings', report.name)}")
    )
    for line in detached_lines(report):
        note(line)


def _play(organiser: Organiser, as_json: bool) -> None:
    request, game, size = organiser.request, organiser.game, organiser.size
    warn_if_interpreted()
    amount = "any number of" if size is None else f"{'at most ' if request.sprt else ''}{size:,}"
    odds = [f"{each.name} has {each.time}" for each in request.entrants if each.time not in (None, request.time)]
    note("; ".join([f"Ladder {request.name}: {amount} matches of {game.id}, {request.time or 'no clock'}", *odds]))
    try:
        with redirect_stdout(sys.stderr), organiser.progress:
            run(organiser.run(), wind_down=organiser.wind_down)
        interrupted = organiser.winding_down.is_set()
    except KeyboardInterrupt:
        interrupted = True
    report, faults = organiser.progress.latest, organiser.progress.faults
    if report is not None:
        print_results(report, organiser.source.command_line("matches", "--ladder", report.name), as_json)
    if faults:
        count = counted(faults, "match was", "matches were")
        raise Failure(f"{count} aborted by a fault in the rules of {game.name}; `plyhall check` helps to find it")
    if report is None or report.status != "finished":
        note(f"Stopped. To go on, run the same command with --name {shlex.quote(request.name)}")
        if interrupted and request.pairs is not None:  # Ctrl-C is a standing ladder's usual end
            raise KeyboardInterrupt
