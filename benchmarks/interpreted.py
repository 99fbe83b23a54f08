"""Run a script with plyhall's compiled modules set aside, as on a machine with no C compiler.

    python benchmarks/interpreted.py SCRIPT [ARGUMENT]...

Breakpoints and profilers then see inside the search. Processes that the script starts stay compiled.
"""

import runpy
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path

COMPILED = [Path(__file__).resolve().parent.parent / name for name in ("bots", "games", "records")]


def source_only(folder: str) -> FileFinder:
    if not any(map(Path(folder).resolve().is_relative_to, COMPILED)) or not Path(folder).is_dir():
        raise ImportError  # leaves the folder to the usual finder
    return FileFinder(folder, (SourceFileLoader, [".py"]))


if __name__ == "__main__":
    sys.path_hooks.insert(0, source_only)
    del sys.argv[0]
    sys.path[0] = str(Path(sys.argv[0]).parent)
    runpy.run_path(sys.argv[0], run_name="__main__")
