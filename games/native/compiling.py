"""Runs the machine's C compiler on a translation."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from ...processes.child import run_tool
from .errors import BadCircumstances

RUNTIME = Path(__file__).parent / "runtime"
NO_COMPILER = "there is no C compiler; install gcc or clang"

_PATIENCE_S = 60
_FLAGS = ["-shared", "-fPIC", "-fno-plt", "-pipe", "-w", "-ffp-contract=off", f"-I{RUNTIME}"]
_LINKING = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []  # the runtime is there already
_MACHINE = ["-mpopcnt"] if platform.machine() == "x86_64" else []


def compiler() -> list[str] | None:
    """The command that `CC` names, or else the first of the usual ones that is installed."""
    try:
        named = shlex.split(os.environ.get("CC", ""))
    except ValueError:  # as for a quotation that is never closed
        return None
    for command in [named] if named else [["cc"], ["gcc"], ["clang"]]:
        if shutil.which(command[0]):
            return command
    return None


def compile_library(source: str, target: Path, is_optimised: bool = True) -> None:
    """Raises `BadCircumstances`."""
    if (command := compiler()) is None:
        raise BadCircumstances(NO_COMPILER)
    level = "-O2" if is_optimised else "-O0"
    arguments = [*command, level, *_FLAGS, *_LINKING, *_MACHINE, "-x", "c", "-", "-o", str(target)]
    try:
        done = run_tool(arguments, source, _PATIENCE_S)
    except subprocess.TimeoutExpired:
        raise BadCircumstances(f"the C compiler had not finished after {_PATIENCE_S} s") from None
    except OSError as error:
        raise BadCircumstances(f"the C compiler does not start: {error.strerror}") from None
    if done.returncode:
        raise BadCircumstances(f"the C compiler failed: {done.stderr.strip()[:1000]}")
