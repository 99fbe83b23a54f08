"""Runs programs both in CPython and translated, and says whether the results are the same.

Many programs share one compiled file. They are the moves of a game, whose state holds the result of the one that was
played, so two results are the same if their positions have the same key.
"""

import enum
import faulthandler
import importlib.util
import multiprocessing
import os
import re
import resource
import shlex
import signal
import sys
import tempfile
import textwrap
import warnings
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psutil

from plyhall.games.fast.position import MoveList
from plyhall.games.native.bridge.position import Library, NativePosition
from plyhall.games.native.compiling import compile_library, compiler
from plyhall.games.native.errors import HandedBack
from plyhall.games.native.recipe import roots
from plyhall.games.native.translator.emit.unit import Options, Unit
from plyhall.games.native.translator.program import translate
from plyhall.games.user.scoring.margins import MarginScale

SETTINGS = (Options(), Options(guesses=False), Options(guesses=False, has_wide_numbers=True))

_PYTHON_S = 0.25  # of processor time for one run, since a random program may double a list again and again
_SPARE_BYTES = 200 << 20  # since a timer cannot stop `items += iter(items)`
_NATIVE_S = 10
_OWN_NAMES = re.compile(r"\b(helper|Helper|TABLE)\b")

_GAME = """
def orders(value):
    '''A key leaves out the order of a set.'''
    if isinstance(value, (tuple, list, set, frozenset)):
        return [(item, orders(item)) for item in value]
    return orders(list(value.items())) if isinstance(value, dict) else None

INPUTS = {inputs!r}
MOVES = [str(run) for run in range({runs})]

@dataclass(frozen=True)
class Run(State):
    result: object = None
    max_utility = 1

    def moves(self):
        return MOVES

    def play(self, move):
        number, which = divmod(int(move), len(INPUTS))
        result = run(number, *INPUTS[which])
        return Run((result, orders(result)))

def run(number, n, m, t, v, row):
"""


class Program(NamedTuple):
    body: str  # of a function of n and m (whole numbers), t (a text), v (anything) and row (a tuple of whole numbers)
    outside: str = ""  # at the top level. Each program has its own `helper`, `Helper` and `TABLE`.

    def source(self, suffix=""):
        text = f"{self.outside}\ndef program{suffix}(n, m, t, v, row):\n{textwrap.indent(self.body, '    ')}\n"
        return _OWN_NAMES.sub(rf"\g<1>{suffix}", text)


class Verdict(enum.Enum):
    SAME = "gave the same value"
    NO_VALUE = "gave no value in either form"
    HANDED_BACK = "were handed back although CPython gave a value"
    DIFFERENT = "differed"


class Outcome(NamedTuple):
    program: Program
    given: tuple
    verdict: Verdict
    detail: str = ""

    def __str__(self):
        return f"{self.program.source()}with {self.given!r}: {self.detail}"


def try_programs(programs, inputs, options, is_optimised=False, flags=(), edit=lambda source: source):
    """An `Outcome` for each program with each of the inputs. `edit` may plant a fault in the C code."""
    with tempfile.TemporaryDirectory() as folder, _module_of(programs, inputs, Path(folder)) as module:
        start, path = module.Run(), Path(folder, "programs.so")
        with mock.patch.object(Unit, "_choose_options"):  # or one program's constant would change them for all
            translation = translate(start, module.Run.evaluate, options)
        quicker = [] if is_optimised else ["-Dalways_inline=unused"]  # to compile
        with mock.patch.dict(os.environ, CC=shlex.join([*compiler(), *flags, *quicker])):
            compile_library(edit(translation.source), path, is_optimised)
        runs = [(program, given) for program in programs for given in inputs]
        verdicts = []
        while len(verdicts) < len(runs):
            verdicts += _in_a_process(start, path, translation.recipe, len(verdicts))
    return [Outcome(*run, *verdict) for run, verdict in zip(runs, verdicts, strict=True)]


@contextmanager
def _module_of(programs, inputs, folder):
    parts = [
        Path(__file__).with_name("prelude.py").read_text(encoding="utf-8"),
        *(program.source(f"_{number}") for number, program in enumerate(programs)),
        _GAME.format(inputs=inputs, runs=len(programs) * len(inputs)),
        *(f"    if number == {number}: return program_{number}(n, m, t, v, row)" for number in range(len(programs))),
    ]
    (path := folder / "programs.py").write_text("\n".join(parts), encoding="utf-8")
    spec = importlib.util.spec_from_file_location("random_programs", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # such as for `1 is x`
            spec.loader.exec_module(module)
            yield module
    finally:
        del sys.modules[spec.name]


def _in_a_process(start, path, recipe, first):
    """The verdicts from the run `first` on, as far as one that crashes."""
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_judge_runs, args=(start, path, recipe, first, writer))
    process.start()
    writer.close()
    verdicts = []
    try:
        while True:
            verdicts.append(reader.recv())
    except EOFError:
        process.join()
    if process.exitcode:
        verdicts.append((Verdict.DIFFERENT, f"the process ended with the code {process.exitcode}"))
    return verdicts


def _judge_runs(start, path, recipe, first, writer):
    faulthandler.disable()  # a crash is reported with its program
    library, scale, listed = Library(path, recipe, roots(start, type(start).evaluate)), MarginScale(), MoveList(1)

    def position_of(state):
        return NativePosition(library, state, scale, False)

    position_of(start).generate(listed)
    most_bytes = psutil.Process().memory_info().vms + _SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    signal.signal(signal.SIGVTALRM, _stop_python)
    for move, code in list(zip(start.moves(), listed.to_list(), strict=True))[first:]:
        signal.setitimer(signal.ITIMER_PROF, _NATIVE_S)  # which ends the process
        position = position_of(start)
        found = _key_of(position, code)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _PYTHON_S, _PYTHON_S)
            after = start.play(move)
        except (Exception, _TooLong) as error:
            after = error
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        writer.send(_verdict(found, after, position_of))


def _key_of(position, move=None):
    try:
        if move is not None:
            position.push(move)
        return position.key()
    except HandedBack as failure:
        return failure


def _verdict(found, after, position_of):
    if isinstance(found, HandedBack):
        return Verdict.NO_VALUE if isinstance(after, BaseException) else Verdict.HANDED_BACK, found.why
    if isinstance(after, BaseException):
        return Verdict.DIFFERENT, f"it gave a value where CPython raised {after!r}"
    expected = _key_of(position_of(after))
    if isinstance(expected, HandedBack) and "memory" in expected.why:
        return Verdict.HANDED_BACK, "CPython's result is too large to compare"
    if found != expected:
        return Verdict.DIFFERENT, f"it did not give CPython's {after.result[0]!r:.500}"
    return Verdict.SAME, ""


class _TooLong(BaseException):
    pass


def _stop_python(*_):
    raise _TooLong
