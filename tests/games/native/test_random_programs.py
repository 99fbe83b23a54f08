"""Random programs give what CPython gives. benchmarks/fuzz_translator.py tries far more, under the sanitizers."""

from collections import Counter

import pytest

from tests.games.native.fuzzing.generator import random_program
from tests.games.native.fuzzing.grammar import INPUTS
from tests.games.native.fuzzing.trial import SETTINGS, Program, Verdict, try_programs

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("options", "seeds", "is_optimised"),
    [
        (SETTINGS[0], range(60), False),
        (SETTINGS[1], range(100, 160), False),
        (SETTINGS[2], range(200, 260), False),
        (SETTINGS[0], range(300, 312), True),
    ],
    ids=["with guesses", "without", "with wide numbers", "optimised"],
)
def test_random_programs_give_what_cpython_gives_and_few_are_handed_back(options, seeds, is_optimised):
    outcomes = try_programs([random_program(seed, options) for seed in seeds], INPUTS, options, is_optimised)
    assert [str(each) for each in outcomes if each.verdict is Verdict.DIFFERENT] == []
    verdicts = Counter(each.verdict for each in outcomes)
    assert verdicts[Verdict.SAME] > 0.6 * len(outcomes)
    assert verdicts[Verdict.HANDED_BACK] < 0.15 * len(outcomes)


def test_a_planted_fault_is_found():
    planted = {
        "py_builtin_abs(number) PY_TRUE": "return abs(v)",
        "py_method_union(self, other) (other)": "return {8, 0}.union({0, 8})",  # only its order is wrong
        "py_method_popleft(self) PY_NONE": "return deque().popleft()",
        "py_method_swapcase(self) (__builtin_trap(), 0)": "return t.swapcase()",
    }
    macros = "".join(f"\n#define {macro}" for macro in planted)
    programs = [Program(body) for body in (*planted.values(), "return n")]
    outcomes = try_programs(
        programs, [(0, 0, "", 1, ())], SETTINGS[0], edit=lambda source: source.replace("\n", f"{macros}\n", 1)
    )
    assert [each.verdict for each in outcomes] == [Verdict.DIFFERENT] * len(planted) + [Verdict.SAME]
