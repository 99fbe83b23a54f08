"""The files of users' bots. In a folder that a class hands in, each Python file is a bot, and so is each subfolder."""

import ast
import os
import re
import warnings
from functools import lru_cache
from pathlib import Path

from ...games.text import decode_text

SUBMISSION_MEMORY_MIB = 1024
NO_ENTRY_POINT = "put its choose or evaluate in a file named bot.py"

# A pattern, since a file with a syntax error must still be known for a bot, so that it forfeits with that error.
_DEFINES_A_BOT = re.compile(r"^(?:def +(?:choose|evaluate)\b|from .* import .*\b(?:choose|evaluate)\b)", re.MULTILINE)


def defines_a_bot(source: str) -> bool:
    return _DEFINES_A_BOT.search(source) is not None


def find_submissions(folder: Path) -> tuple[list[Path], list[str]]:
    """Each entrant's file or subfolder, and why any subfolder was left out."""
    found, complaints = [], []
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name):
            continue
        if path.is_dir() and entry_point(path) is None:
            complaints.append(f"{path} is left out: {NO_ENTRY_POINT}")
        elif path.is_dir() or (path.is_file() and path.suffix.lower() == ".py"):
            found.append(path)
        elif path.suffix.lower() in (".zip", ".ipynb"):
            complaints.append(f"{path} is left out: only Python files and folders are entered")
    return found, complaints


def several_bots(folder: Path) -> list[Path]:
    """The bots in what looks like a whole class's folder. Empty for a folder that is one bot's. Raises `OSError`."""
    entry = entry_point(folder)
    if entry is not None and entry.parent == folder:
        return []
    bots = [path for path in find_submissions(folder)[0] if _holds_a_bot(path)]
    return bots if len(bots) > 1 else []


def _holds_a_bot(path: Path) -> bool:
    files = python_files(path) if path.is_dir() else [path]
    return any(defines_a_bot(decode_text(each.read_bytes())) for each in files)


def entry_point(folder: Path) -> Path | None:
    """The file to load of a bot that is a folder, if one stands out."""
    files = python_files(folder)
    bots = [each for each in files if _holds_a_bot(each)] or files
    for stem in ("bot", "main", folder.name.lower()):
        if named := [each for each in bots if each.stem.lower() == stem]:
            return min(named, key=lambda each: len(each.parts))
    return bots[0] if len(bots) == 1 else None


def with_imports(path: Path) -> list[Path]:
    """The file, and the modules beside it that it imports, directly or not."""
    found = [path]
    for each in found:  # which grows meanwhile
        for name in _imported_names(decode_text(each.read_bytes())):
            module, package = path.with_name(f"{name}.py"), path.with_name(name)
            beside = [module] if os.path.isfile(module) else []
            if os.path.isfile(package / "__init__.py"):
                beside += python_files(package)
            found += [file for file in beside if file not in found]
    return found


@lru_cache(maxsize=1024)  # A ladder looks at its files again and again, and parsing is slow.
def _imported_names(source: str) -> frozenset[str]:
    """The top-level modules that it names. A file that cannot be parsed cannot run, and so imports nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they are for its author
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset()
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return frozenset(name.partition(".")[0] for name in names)


def python_files(folder: Path) -> list[Path]:
    """Leaves out what editors, archivers and environments put there."""
    found = []
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = [name for name in folders if not is_clutter(name) and not (here / name / "pyvenv.cfg").exists()]
        found += [here / name for name in names if name.lower().endswith(".py") and not name.startswith((".", "~"))]
    return sorted(found)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "__", "~"))
