"""Translates a game, compiles it and tries it, until it has machine code that agrees with Python or knows why not."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from ..state import State
from ..user.adapter import Evaluation
from ..user.scoring.margins import MarginScale
from .bridge.position import Library, NativePosition
from .comparison import Comparison
from .compiling import compile_library
from .errors import HandedBack, NotTranslated
from .recipe import Recipe, roots
from .translator.emit.unit import Options
from .translator.errors import Unsupported
from .translator.program import translate


@dataclass(frozen=True)
class Build:
    library: bytes  # the compiled file
    recipe: Recipe
    evaluation_obstacle: str | None  # if there is one, only the rules may be used


@dataclass(frozen=True)
class _Attempt:
    options: Options
    build: Build
    failure: HandedBack | None  # of the rules, or else of the evaluation
    has_rules: bool


def build(start: State, evaluation: Evaluation) -> Build:
    """It runs the user's code, in Python and as machine code. Raises `NotTranslated`."""
    attempt = _attempt(start, evaluation, Options())
    while attempt.failure is not None and (options := _mended(attempt.options, attempt.failure)) != attempt.options:
        attempt = _attempt(start, evaluation, options)
    failure = attempt.failure
    if failure is not None and failure.place is None:
        failure = _attempt(start, evaluation, replace(attempt.options, is_traced=True)).failure or failure
    if not attempt.has_rules:
        raise NotTranslated(str(failure))
    return replace(attempt.build, evaluation_obstacle=None if failure is None else str(failure))


def _mended(options: Options, failure: HandedBack) -> Options:
    """The runtime says "expected" where a guess at a kind was wrong."""
    if "grows too large" in failure.why:
        return replace(options, guesses=False, has_wide_numbers=True)
    if "was expected" in failure.why:
        return replace(options, guesses=False, has_wide_numbers=options.has_wide_numbers or not options.guesses)
    return options


def _attempt(start: State, evaluation: Evaluation, options: Options) -> _Attempt:
    try:
        translation = translate(start, evaluation, options)
    except Unsupported as why:
        raise NotTranslated(str(why)) from None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.so")
        compile_library(translation.source, path, is_optimised=not options.is_traced)
        made, library = (
            Build(path.read_bytes(), translation.recipe, None),
            Library(path, translation.recipe, roots(start, evaluation)),
        )
    comparison = Comparison(lambda state: NativePosition(library, state, MarginScale(), evaluates=True), evaluation)
    try:
        comparison.run(start)
    except HandedBack as failure:
        return _Attempt(translation.options, made, failure, has_rules=False)
    return _Attempt(translation.options, made, comparison.evaluation_failure, has_rules=True)
