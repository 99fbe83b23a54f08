"""What a user's Python file depends on, as far as its text shows: the modules and the data files beside it.

Nothing here runs the file.
"""

import ast
import os
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..text import decode_text

WEIGHTS_MARK = b"plyhall weights "  # how a file from `plyhall train` begins

_SHORTEST_FRAGMENT = 3
_DEEPEST = 30  # folders within folders


def with_imports(path: Path) -> list[Path]:
    """The file, and the modules beside it that it imports, directly or not."""
    found = [path]
    for each in found:  # which grows meanwhile
        for name in sorted(_scan(decode_text(each.read_bytes()))[0]):
            module, package = path.with_name(f"{name}.py"), path.with_name(name)
            beside = [module] if os.path.isfile(module) else python_files(package)  # which need have no __init__.py
            found += [file for file in beside if file not in found]
    return found


def data_files(path: Path, folder: Path) -> list[Path]:
    """The files in `folder` that the file and its modules name, or that lie in a subfolder that they name.

    A name may be put together, so `f"weights_{size}.npy"` and `with_suffix(".json")` count too.
    """
    texts = {text for each in with_imports(path) for text in _scan(decode_text(each.read_bytes()))[1]}
    patterns = {*texts, *(path.stem + text for text in texts if text.startswith("."))}
    named = [each for pattern in patterns if _is_inside(pattern) for each in _matches(folder, pattern)]
    files = {file for each in named for file in ([each] if os.path.isfile(each) else files_in(each))}
    return sorted(file for file in files if file.suffix.lower() != ".py")


def python_files(folder: Path) -> list[Path]:
    return [each for each in files_in(folder) if each.suffix.lower() == ".py"]


def files_in(folder: Path) -> list[Path]:
    """All files in it and its subfolders, but for what editors, archivers and environments put there."""
    found = []
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = [name for name in folders if not is_clutter(name) and not (here / name / "pyvenv.cfg").exists()]
        if len(here.parts) - len(folder.parts) == _DEEPEST:  # `os.walk` recurses
            folders.clear()
        found += [here / name for name in names if not name.startswith((".", "~")) and os.path.isfile(here / name)]
    return sorted(found)


def holds_weights(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(WEIGHTS_MARK)) == WEIGHTS_MARK
    return False


def is_clutter(name: str) -> bool:
    return name.startswith((".", "__", "~"))


def _is_inside(pattern: str) -> bool:
    """Whether a text could name something inside a folder, and says enough to tell which."""
    parts = Path(pattern).parts
    is_relative = not Path(pattern).anchor and bool(parts) and not any(map(is_clutter, parts))
    return is_relative and pattern.isprintable() and len(parts[0].strip("*?")) >= _SHORTEST_FRAGMENT


def _matches(folder: Path, pattern: str) -> list[Path]:
    try:
        return [each for each in folder.glob(pattern) if not is_clutter(each.name)]
    except (OSError, ValueError, RecursionError):  # most texts are no names at all
        return []


@lru_cache(maxsize=1024)  # A ladder looks at its files again and again, and parsing is slow.
def _scan(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The top-level modules that it imports, and its texts. A file that cannot be parsed cannot run, and has none."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they are for its author
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset(), frozenset()
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return frozenset(name.partition(".")[0] for name in names), frozenset(_texts(tree))


def _texts(tree: ast.AST) -> Iterator[str]:
    """Every short text. An f-string becomes a pattern, with a star for each value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 200:
            yield node.value
