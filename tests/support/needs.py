"""Things that some tests need from outside. A missing one skips the test, and in CI fails it."""

import importlib
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

in_quick_test = False


def _require_slow_test(name):
    assert not in_quick_test, f"a test that needs {name} must be marked slow"


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    """The path of a program. Debian keeps servers and engines in folders that may not be on PATH."""
    _require_slow_test(name)
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/games"])
    return shutil.which(name, path=path) or missing(f"{name} is not installed")


def module(name):
    _require_slow_test(name)
    try:
        return importlib.import_module(name)
    except ImportError:
        return missing(f"the Python module {name} is not installed")


def suite(name):
    """A file of the public test suites."""
    _require_slow_test(name)
    folder = os.environ.get("PLYHALL_SUITES")
    if not folder or not Path(folder, name).exists():
        missing(f"set PLYHALL_SUITES to a folder that holds {name} (see docs/development.md)")
    return Path(folder, name)
