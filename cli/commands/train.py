import os
import random
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from ...bots.training import checkpoints, closing_match
from ...bots.training.publishing import publish
from ...bots.training.trainer import Trainer
from ...bots.training.untrained import untrained_weights
from ...bots.translating.here import native_rules
from ...games import Game, State
from ...games.learning.file import default_path, held_in, is_weights_file
from ...games.learning.weights import Weights
from ...processes.forks import ForkDied, usable_cores
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import note, plain, print_json, warn_if_interpreted
from ..terminal.training import Verdict, curve_text, progress, verdict_text

_CLOSING_SHARE = 0.2  # of the time
_LONGEST_CLOSING_S = 300
_SURVEY_SHARE = 0.05


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help="FILE.py, with options after commas.")],
    time_text: Annotated[str, options.flag("--time", "TIME", "How long it takes, with the closing match.")] = "60s",
    output: Annotated[
        Path | None, options.flag("--output", "FILE", "Write the weights here whoever wins, and not beside the game.")
    ] = None,
    threads: Annotated[int | None, options.number("How many cores to use.  [default: all]", min=1, max=1024)] = None,
    seed: Annotated[int, options.number("For the random moves and the first weights.", min=0)] = 0,
    fresh: Annotated[bool, typer.Option("--fresh", help="Begin from nothing, and not from earlier training.")] = False,
    json: options.Json = False,
) -> None:
    """Learn an evaluation for your own game by self-play. If it wins its closing match, `search` will use it."""
    started_s, seconds = time.monotonic(), options.read_duration(time_text, "--time", least_ms=1000) / 1000
    rules, cores = options.read_game(game), threads or usable_cores()
    if (default := default_path(rules)) is None:
        raise WrongUsage(f"{rules.name} is built in, and has a tuned evaluation; train learns one for your own FILE.py")
    _require_writable(output or default)
    warn_if_interpreted()
    closing_s = min(_CLOSING_SHARE * seconds, _LONGEST_CLOSING_S)
    known, standing = held_in(default), checkpoints.readable(rules, default)
    earlier = None if fresh else checkpoints.most_trained(rules, filter(None, (default, output)))
    with redirect_stdout(sys.stderr):  # whatever a user's game prints
        trainer = _prepare(rules, earlier, cores, seed, _SURVEY_SHARE * seconds)
        try:
            _train(rules, trainer, max(started_s + seconds - closing_s - time.monotonic(), seconds / 4))
            weights = trainer.weights()
            ms = closing_match.move_ms(closing_s, cores, trainer.recent)
            verdict = _try_out(rules, weights, standing, ms, cores, closing_s, seed)
        except KeyboardInterrupt:
            if trainer.total.matches:
                _keep_for_later(rules, trainer.weights(), output, fresh)
            raise
        except ForkDied as error:
            raise Failure(str(error)) from None
    written = None
    if output:
        written = _write(output, weights)
    elif verdict.is_won:
        written = _write(default, weights, known)
    if json:
        curve = [{"seconds": round(each.seconds, 1), "elo": round(each.elo)} for each in trainer.stages]
        facts = {"output": written and str(written), "matches": weights.matches, "native": trainer.total.is_native}
        return print_json(facts | verdict.as_json() | {"curve": curve})
    if trainer.stages:
        print(curve_text(trainer.stages))
    is_default = os.path.realpath(written or default) == os.path.realpath(default)
    print(plain(verdict_text(verdict, rules, written, is_default), keep="\n"))


def _require_writable(path: Path) -> None:
    """It is found out now, and not when the time has been spent."""
    folder = Path(os.path.realpath(path)).parent
    if not os.access(folder, os.W_OK | os.X_OK) or not folder.is_dir():
        raise WrongUsage(f"no file can be written in the folder {folder}; name another with --output")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise WrongUsage(f"{path} is read-only; name another file with --output")
    try:
        if os.path.lexists(path) and not (path.is_file() and (is_weights_file(path) or not path.stat().st_size)):
            raise WrongUsage(f"{path} is not a file of weights that this release wrote, so it will not be replaced")
    except OSError as error:
        raise WrongUsage(f"cannot read {path}: {error.strerror}") from None


def _prepare(rules: Game, earlier: Weights | None, cores: int, seed: int, survey_s: float) -> Trainer:
    if (native := native_rules(rules)) is None:
        note("These rules run in Python, so learning will be many times as slow. `plyhall check` says why.")
    if earlier is not None:
        note(f"Going on from {earlier.matches:,} earlier matches. With --fresh it would begin again.")
    with rules.guard():
        weights = earlier or untrained_weights(rules, native, random.Random(seed), survey_s)
    return Trainer(rules, weights, native, cores, seed + weights.matches)


def _train(rules: Game, trainer: Trainer, seconds: float) -> None:
    saved = 0
    with progress("Learning", seconds) as show:
        for _ in trainer.run(seconds):
            gain = f", {trainer.stages[-1].elo:+.0f} Elo" if trainer.stages else ""
            show(f"{trainer.total.matches:,} matches{gain}")
            if len(trainer.stages) > saved:
                saved = len(trainer.stages)
                checkpoints.save(rules, trainer.weights())
    if trainer.total.matches:
        checkpoints.save(rules, trainer.weights())
    else:
        note("No match of self-play ended in the time. Give a much longer --time.")


def _try_out(
    rules: Game, new: Weights, old: Weights | None, ms: float, cores: int, seconds: float, seed: int
) -> Verdict:
    has_evaluation = type(rules.initial).evaluate is not State.evaluate
    verdict = Verdict(
        "the earlier weights" if old else "the game's own evaluate" if has_evaluation else "no evaluation", ms
    )
    with progress("Closing match", seconds) as show:
        for score in closing_match.pair_scores(rules, new, old, ms, cores, time.monotonic() + seconds, seed):
            verdict.add(score)
            show(f"{verdict.share:.0%} in {verdict.matches} matches")
    return verdict


def _keep_for_later(rules: Game, weights: Weights, output: Path | None, is_fresh: bool) -> None:
    if output:
        _write(output, weights)
    if checkpoints.save(rules, weights) or output:
        command = "The same command without --fresh" if is_fresh else "The same command"
        note(f"Stopped after {weights.matches:,} matches. {command} will go on from there.")


def _write(path: Path, weights: Weights, known: Sequence[Weights] | None = None) -> Path | None:
    try:
        return path if publish(path, weights, known) else None
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
