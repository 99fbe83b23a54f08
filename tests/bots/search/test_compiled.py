"""Most mistakes in a .pxd are silent: the code still runs, only slowly or differently."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from plyhall.bots.search.deepening import COMPILED
from plyhall.games import builtin_names
from tests.support import needs

HERE = Path(__file__).parent
TYPED = sorted(
    path.relative_to(needs.ROOT)
    for folder in ("games", "bots")
    for path in (needs.ROOT / folder).rglob("*.pxd")
    if path.stem not in ("bits", "kernels")  # these have no code of their own
    and path.stem not in ("adapter", "contract", "hashing", "reader")  # these deal in users' objects
)

# Functions that run too seldom to matter, by the end of their names.
COLD = ("copy", "reserve", "_poll", "_lists", "_rolls", "_add_bounds", "_list_root_moves", "_grow", "Counter__count")
COLD += ("random_playouts", "Network_load", "Network_to_bytes")
PYTHON = re.compile(r"\w*(?:PyNumber_|PyLong_From|PyObject_\w*Call|GetModuleGlobalName|GetAttr|RichCompare)\w*")


@pytest.fixture(autouse=True)
def compiled():
    if not COMPILED:
        needs.missing("plyhall was installed without a C compiler")


@pytest.mark.slow
@pytest.mark.parametrize("way", ["compiled", "interpreted"])
@pytest.mark.parametrize("game", builtin_names())
def test_the_search_visits_the_checked_in_number_of_nodes(game, way):
    runner = [needs.ROOT / "benchmarks/interpreted.py"] if way == "interpreted" else []
    done = subprocess.run([sys.executable, *runner, HERE / "count_nodes.py", game], capture_output=True, text=True)
    assert done.stderr.strip() == way
    assert done.stdout == (HERE / f"node_counts/{game}.txt").read_text(), "if this is meant, see count_nodes.py"


@pytest.mark.parametrize("types", TYPED, ids=str)
def test_hot_functions_make_no_python_calls(types):
    generated = needs.ROOT / "build/cython/plyhall" / types.with_suffix(".c")
    if not generated.exists():
        needs.missing("the generated C is not in build/: run make build")
    source = re.sub(r"/\* Check if overridden in Python \*/.*?\n  }\n", "", generated.read_text(), flags=re.S)
    source = re.sub(r"/\*.*?\*/", "", source, flags=re.S)
    functions = dict(re.findall(r"^static [^\n;]*?(__pyx_f_7plyhall\w+)\([^\n;]*\{\n(.*?)^}", source, re.S | re.M))
    assert functions, "nothing was typed: Cython did not find the .pxd"
    calls = {name: set(PYTHON.findall(body)) for name, body in functions.items() if not name.endswith(COLD)}
    assert {name: found for name, found in calls.items() if found} == {}


@pytest.mark.parametrize("types", TYPED, ids=str)
def test_each_hot_function_says_how_it_raises(types):
    """Otherwise its callers ask Python for an error after every call."""
    silent = re.findall(
        r"def (?:inline )?(?:void|bint|int|u64) (\w+)\([^()]*\)$", (needs.ROOT / types).read_text(), re.M
    )
    assert silent == []
