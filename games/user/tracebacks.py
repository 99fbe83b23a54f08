"""Runs a user's Python file, and says in its author's terms what went wrong in it."""

import linecache
import sys
import traceback
from pathlib import Path
from types import ModuleType


def run_source(source: str, path: Path, name: str) -> ModuleType:
    """Run `source` as a module."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    run_in(module, source, path)
    return module


def run_in(module: ModuleType, source: str, path: Path) -> None:
    """Tracebacks go on quoting `source`, whatever becomes of the file."""
    linecache.cache[str(path)] = (len(source), None, source.splitlines(keepends=True), str(path))
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))


def explain(error: BaseException, path: Path | None) -> tuple[str, str]:
    """One line that names the error and the author's line, and a traceback that begins in the author's file."""
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if path and frame.filename == str(path)]
    if path is not None:
        report.stack[:] = report.stack[report.stack.index(own[0]) :] if own else []
    if isinstance(error, SyntaxError):
        words, place = error.msg, f" ({Path(error.filename or '').name}, line {error.lineno})"
    else:
        words, place = str(error)[:200], f" ({path.name}, line {own[-1].lineno})" if own and path else ""
    return f"{type(error).__name__}{': ' if words else ''}{words}{place}", "".join(report.format())


def passed_through(error: BaseException, path: Path) -> bool:
    """Whether the file's code was running when `error` was raised."""
    return any(frame.f_code.co_filename == str(path) for frame, _ in traceback.walk_tb(error.__traceback__))
