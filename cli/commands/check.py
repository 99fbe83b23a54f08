"""plyhall check"""

from __future__ import annotations

import os
import re
import shlex
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ...bots.spec import BotSpec, looks_like_bot
from ...bots.user.submissions import NO_ENTRY_POINT, SUBMISSION_MEMORY_MIB, defines_a_bot, several_bots
from ...games import BrokenGame, Game, State, UnknownGame, builtin_names
from ...games.catalog import takes_seed, with_seed
from ...games.checks.conformance import Inspection
from ...games.checks.second_process import check_in_second_process
from ...games.user.loader import read_source
from .. import options
from ..errors import WrongUsage
from ..terminal.output import counted, note, plain, print_json

_PLAYOUTS = 200
_PLAYOUTS_S = 5
_SEEDS = (1, 2, 3)
_USUAL_GAME = "connect4"

_HOLDS_A_GAME = re.compile(r"^class\s+\w+\s*\([^)]*\bState\b", re.MULTILINE)
_HOLDS_A_CLASS = re.compile(r"^class\s", re.MULTILINE)


@dataclass
class Findings:
    kind: str
    game: str | None = None
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    speed: dict[str, Any] | None = None  # of a user's game


def command(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE.py", help="A game, or a bot or its folder, with any options after commas."),
    ],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help=f"The game to try a bot at.  [default: {_USUAL_GAME}]")
    ] = None,
    move_time: Annotated[str, typer.Option(metavar="TIME", help="A bot's limit for each move.")] = "200ms",
    time: Annotated[str, typer.Option("--time", metavar="TIME", help="The longest to play a bot for.")] = "30s",
    json: options.Json = False,
) -> None:
    """Check a game's rules and measure their speed, or play matches against a bot to find its faults."""
    move_ms = options.read_duration(move_time, "--move-time")
    most_s = options.read_duration(time, "--time") / 1000
    with redirect_stdout(sys.stderr):
        findings = _check_bot(file, game, move_ms, most_s) if _is_bot(file, game) else _check_game(file, move_ms)
    if json:
        print_json({"ok": not findings.faults, **vars(findings)})
    else:
        count = len(findings.faults)
        verdict = "has a fault" if count == 1 else f"has {count} faults" if count else "passes"
        lines = [f"The {findings.kind} {file} {verdict}.", *findings.faults, *findings.notes]
        print(plain("\n".join(lines).replace("\n", "\n  "), keep="\n"))
    if findings.faults:
        raise typer.Exit(1)


def _is_bot(file: str, game: str | None) -> bool:
    """Found without running it, since a bot is to be tried in a process of its own."""
    found = re.match(r"\s*(.*?\.py)\s*(,|$)", file, re.IGNORECASE)
    if found is None or re.match("(uci|gtp|ugi):", file, re.IGNORECASE):
        head = file.partition(",")[0].strip()
        return game is not None or looks_like_bot(head) or (os.path.isdir(head) and head not in builtin_names())
    try:
        source = read_source(Path(found[1]))
    except UnknownGame as error:
        raise WrongUsage(str(error)) from None
    if _HOLDS_A_GAME.search(source) and not defines_a_bot(source) and game is not None:
        raise WrongUsage(f"--game is for trying a bot, and {found[1]} holds a game")
    if game is not None or _HOLDS_A_GAME.search(source):
        return game is not None
    return defines_a_bot(source) or not _HOLDS_A_CLASS.search(source)


def _check_game(text: str, move_ms: int) -> Findings:
    from ...bots.checks.game_speed import measure_speed

    findings = Findings("game")
    try:
        game = options.read_game(text)
        findings.game = game.id
        inspection = Inspection(game.start())
        findings.faults = inspection.run(_PLAYOUTS, _PLAYOUTS_S) or _deeper_faults(game, inspection.lines)
        if not findings.faults:
            findings.notes = _traits(game, inspection)
        if not findings.faults and game.file is not None:
            speed = measure_speed(game, move_ms)
            findings.notes += speed.notes()
            findings.speed = asdict(speed)
    except BrokenGame as fault:
        findings.faults.append(f"{fault}\n{fault.traceback}".rstrip())
    return findings


def _deeper_faults(game: Game, lines: list[list[str]]) -> list[str]:
    from ...bots.checks.evaluation import sign_faults

    if game.file is None:
        return []
    with game.guard():
        if faults := check_in_second_process(game, lines[:5]):
            return faults
        for seed in _SEEDS if takes_seed(game) else ():
            seeded = with_seed(game, seed)
            inspection = Inspection(seeded.start(), seed)
            if faults := inspection.run(10, 1) or check_in_second_process(seeded, inspection.lines[:1]):
                return [f"with seed={seed}, {fault}" for fault in faults]
        evaluate = type(game.initial).evaluate
        return [] if evaluate is State.evaluate else sign_faults(game, evaluate)


def _traits(game: Game, inspection: Inspection) -> list[str]:
    start, lengths = game.initial, sorted(map(len, inspection.lines))
    if game.seats == 1:
        kind = "One seat, so its matches are unrated"
    elif not game.has_rivals:
        kind = f"{game.seats} seats that cooperate, so its matches are unrated"
    else:
        kind = f"{game.seats} seats, {'zero-sum' if start.zero_sum else 'not zero-sum'}"
    matches = counted(len(lengths), "random match", "random matches")
    notes = [f"{kind}. {matches} lasted {lengths[0]} to {lengths[-1]} moves."]
    if game.seats == 2 and game.has_rivals and not start.zero_sum and not any(map(sum, inspection.results)):
        notes.append("Its utilities always added up to 0. If they must, drop `zero_sum = False`: bots then see deeper.")
    if start.view() is None:
        notes.append("It has no view(), so the browser shows str(state) and a button for each move.")
    if type(start).evaluate is State.evaluate:
        notes.append("It has no evaluate(), so bots play well only once they can see the end.")
    return notes


def _check_bot(text: str, game_text: str | None, move_ms: int, most_s: float) -> Findings:
    from ...bots.checks.evaluation import evaluation_faults
    from ...bots.checks.trial_matches import try_bot
    from ..runtime.event_loop import run

    game = options.read_game(game_text or _USUAL_GAME)
    spec = _read_bot(text, game)
    if sys.stderr.isatty():
        note(f"Playing {game.id} against {spec.name}, for at most {most_s:g} s.")
    trial = run(try_bot(spec, game, move_ms, most_s))
    findings = Findings("bot", game.id, trial.faults)
    if not trial.faults:
        findings.faults = evaluation_faults(spec, game) if spec.kind == "file" else []
        matches = counted(trial.matches, "match", "matches")
        findings.notes.append(
            f"It made {trial.moves:,} legal moves of {game.id}, and played {matches} to the end. "
            f"The slowest move took {trial.slowest_ms:.0f} ms of {move_ms}."
        )
        if trial.unfinished or trial.matches < game.seats:
            findings.notes.append("Some matches were cut short; give a longer --time, or a shorter --move-time.")
    if game_text is None:
        findings.notes.append(f"It was tried at {_USUAL_GAME}; name another game with --game.")
    return findings


def _read_bot(text: str, game: Game) -> BotSpec:
    """A folder is tried under the limit that a ladder sets for what a class hands in."""
    with suppress(OSError):  # which reading the bot reports
        if os.path.isdir(text) and (bots := several_bots(Path(text))):
            example = shlex.join(["plyhall", "check", str(bots[0]), "--game", game.spec])
            raise WrongUsage(
                f"{text} holds {len(bots)} bots; check each, as in `{example}`. If they are one, {NO_ENTRY_POINT}"
            )
    spec = options.read_bot(text, game)
    return replace(spec, memory=spec.memory or SUBMISSION_MEMORY_MIB) if spec.owns_folder else spec
