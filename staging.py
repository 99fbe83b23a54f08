"""Lays out the sources for Cython, and lets the C compiler see across modules. setup.py calls `stage`.

Cython looks for a .pxd under the module's installed name, and silently compiles untyped code when it finds none. So
it is given a copy that is laid out as the package is installed. Left alone, it would also make each constant a
variable, and reach another module's constants and functions through pointers. So the copy differs in two ways:

- A `Final` integer that the .pxd declares becomes a C literal.
- The body of a function or method that the .pxd declares both `inline` and `noexcept` moves into the .pxd.

Neither changes what a line means, and each line of a .py keeps its number. The docs on performance say what each buys.
"""

import ast
import importlib
import re
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

PACKAGE = "plyhall"
_SOURCE = "_plyhall_source"

_SCALARS = re.compile(r"^cdef (int|u64) ([A-Z][A-Z0-9_, ]*)$", re.M)
_INLINE = re.compile(r"^ *(cp?def) inline [\w ]+ (\w+)\([^()]*\) noexcept$", re.M)
_CIMPORT = re.compile(r"^from (\.+)([\w.]*) cimport (.+)$", re.M)


def stage(types: Sequence[Path], packages: Sequence[Path], root: Path, verbatim: Iterable[Path] = ()) -> None:
    """Copy each .pxd of `types`, and the .py beside it, under `root`. What has not changed keeps its time."""
    _find_sources_in(packages)
    texts = {path: path.read_text(encoding="utf-8") for path in verbatim}
    for path in types:
        declarations, code = (each.read_text(encoding="utf-8") for each in (path, path.with_suffix(".py")))
        texts[path], texts[path.with_suffix(".py")] = _move_bodies(*_fold_constants(path, declarations, code))
    texts |= {folder / "__init__.py": "" for folder in (Path(), *packages)}
    changed = {path for path, text in texts.items() if not _holds(root / PACKAGE / path, text)}
    # Cython goes by times, but does not follow `from . cimport name`. This comes first, in case the build is cut short.
    for path in types:
        if changed & _seen_by(path):
            (root / PACKAGE / path.with_suffix(".c")).unlink(missing_ok=True)
    for path in changed:
        (root / PACKAGE / path).parent.mkdir(parents=True, exist_ok=True)
        (root / PACKAGE / path).write_text(texts[path], encoding="utf-8")


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8") == text


def _seen_by(path: Path) -> set[Path]:
    """A .pxd, and all that it cimports, however indirectly."""
    seen = {path}
    for dots, module, names in _CIMPORT.findall(path.read_text(encoding="utf-8")):
        base = path.parents[len(dots) - 1].joinpath(*module.split("."))
        for each in (base / name.split()[0] for name in names.split(",")) if base.is_dir() else [base]:
            seen |= _seen_by(each.with_suffix(".pxd"))
    return seen


def _find_sources_in(packages: Sequence[Path]) -> None:
    """Let the modules be imported under `_SOURCE`: interpreted, and without what their packages import."""
    for folder in (Path(), *packages):
        package = ModuleType(".".join((_SOURCE, *folder.parts)))
        place = str(folder.resolve() / "_" / "..")  # spelled so that no other import shares its finder
        package.__path__ = [place]
        sys.modules[package.__name__] = package
        sys.path_importer_cache[place] = FileFinder(str(folder.resolve()), (SourceFileLoader, [".py"]))


def _fold_constants(path: Path, declarations: str, code: str) -> tuple[str, str]:
    def literals(line: re.Match[str]) -> str:
        nonlocal code
        values = vars(importlib.import_module(".".join((_SOURCE, *path.with_suffix("").parts))))
        kind, block = line[1], "cdef extern from *:"
        for name in line[2].split(", "):
            # The Python value is still made, for interpreted modules to read.
            code, found = re.subn(rf"^{name}: Final =", f'globals()["{name}"] =', code, flags=re.M)
            if not found:
                raise ValueError(f"{path} declares {name}, and the .py has no line `{name}: Final = ...`")
            block += f'\n    {kind} {name} "({values[name]}{"ULL" if kind == "u64" else ""})"'
        return block

    return _SCALARS.sub(literals, declarations), code


def _move_bodies(declarations: str, code: str) -> tuple[str, str]:
    lines = code.splitlines()
    functions = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.FunctionDef)]

    def with_body(line: re.Match[str]) -> str:
        (function,) = (each for each in functions if each.name == line[2])
        first, end = function.lineno - 1, function.end_lineno or 0
        body = lines[function.body[0].lineno - 1 : end]
        lines[first:end] = [""] * (end - first)
        if line[1] == "cpdef":  # a function, not a method, that interpreted modules call too
            names = ", ".join(argument.arg for argument in function.args.args)
            lines[first] = f'globals()["{function.name}"] = lambda {names}: {function.name}({names})'
        return "\n".join([line[0].replace("cpdef", "cdef") + ":", *body, ""])

    return _INLINE.sub(with_body, declarations), "\n".join(lines) + "\n"
