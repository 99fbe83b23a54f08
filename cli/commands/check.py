import os
import re
import shlex
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...bots.checks.game import check_rules
from ...bots.checks.game_process import check_confined
from ...bots.checks.result import CheckResult
from ...bots.spec import BotSpec, looks_like_bot
from ...bots.user.submissions import NO_ENTRY_POINT, defines_a_bot, several_bots
from ...games import Game, UnknownGame, builtin_names
from ...games.catalog import file_and_options
from ...games.user.source import Source, holds_a_game
from .. import options
from ..errors import WrongUsage, as_wrong_usage
from ..terminal.output import note, plain, print_json
from ..unconfined import note_if_unconfined

_USUAL_GAME = "connect4"

# A pattern, since a file with a syntax error must be told apart too.
_HOLDS_A_CLASS = re.compile(r"^class\s", re.MULTILINE)


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE.py", help="A game, or a bot or its folder, with any options after commas.")
    ],
    game: Annotated[
        str | None, options.flag("--game", "GAME", f"The game to try a bot at.  [default: {_USUAL_GAME}]")
    ] = None,
    move_time: Annotated[str, options.flag("--move-time", "TIME", "A bot's limit for each move.")] = "200ms",
    time: Annotated[str, options.flag("--time", "TIME", "The longest to play a bot for.")] = "30s",
    json: options.Json = False,
) -> None:
    """Check a game's rules and measure their speed, or play matches against a bot to find its faults."""
    move_ms = options.read_duration(move_time, "--move-time")
    most_s = options.read_duration(time, "--time") / 1000
    with redirect_stdout(sys.stderr):  # whatever a user's code prints
        result = _check_bot(file, game, move_ms, most_s) if _is_bot(file, game) else _check_game(file, move_ms)
    if json:
        native = None if result.translation is None else result.translation.obstacle is None
        print_json({"ok": not result.faults, "native": native, **asdict(result)})
    else:
        count = len(result.faults)
        verdict = {0: "passes", 1: "has a fault"}.get(count, f"has {count} faults")
        lines = [f"The {result.kind} {file} {verdict}.", *result.faults, *result.notes]
        print(plain("\n".join(lines).replace("\n", "\n  "), keep="\n"))
    if result.faults:
        raise typer.Exit(1)


def _is_bot(file: str, game: str | None) -> bool:
    """Tell a bot from a game without running it, since a bot is to be tried in a process of its own."""
    found = re.match(r"\s*(.*?\.py)\s*(,|$)", file, re.IGNORECASE)
    if found is None or re.match("(uci|gtp|ugi):", file, re.IGNORECASE):
        head = file.partition(",")[0].strip()
        return game is not None or looks_like_bot(head) or (os.path.isdir(head) and head not in builtin_names())
    with as_wrong_usage(UnknownGame):
        source = Source.read(Path(found[1])).text
    if not holds_a_game(source):
        return game is not None or defines_a_bot(source) or not _HOLDS_A_CLASS.search(source)
    if game is not None and not defines_a_bot(source):
        raise WrongUsage(f"--game is for trying a bot, and {found[1]} holds a game")
    return game is not None


def _check_game(text: str, move_ms: int) -> CheckResult:
    path, settings = file_and_options(text)
    if path is None:
        return check_rules(options.read_game(text), move_ms)
    with as_wrong_usage(UnknownGame):
        return check_confined(f"{path},{settings}", path, move_ms)


def _check_bot(text: str, game_text: str | None, move_ms: int, most_s: float) -> CheckResult:
    from ...bots.checks.trial_matches import Trial  # these two are slow to import, and a game needs neither
    from ..runtime.event_loop import run

    game = options.read_game(game_text or _USUAL_GAME)
    spec = _read_bot(text, game)
    if sys.stderr.isatty():
        note(f"Playing {game.id} against {spec.name}, for at most {most_s:g} s.")
    trial = Trial(spec, game, move_ms)
    run(trial.run(most_s))
    result = trial.result()
    if game_text is None:
        result.notes.append(f"It was tried at {_USUAL_GAME}; name another game with --game.")
    return result


def _read_bot(text: str, game: Game) -> BotSpec:
    with suppress(OSError):  # which reading the bot reports
        if os.path.isdir(text) and (bots := several_bots(Path(text))):
            example = shlex.join(["plyhall", "check", str(bots[0]), "--game", game.spec])
            raise WrongUsage(
                f"{text} holds {len(bots)} bots; check each, as in `{example}`. If they are one, {NO_ENTRY_POINT}"
            )
    spec = options.read_bot(text, game)
    note_if_unconfined(spec)
    return spec
