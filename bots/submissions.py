"""A folder of bots, as a class hands them in: each Python file is one, and so is each subfolder."""

from __future__ import annotations

import re
from pathlib import Path

from ..games.text import decode_text
from .spec import is_clutter, python_files

_DEFINES_A_BOT = re.compile(r"^(?:def +(?:choose|evaluate)\b|from .* import .*\b(?:choose|evaluate)\b)", re.MULTILINE)


def defines_a_bot(source: str) -> bool:
    return _DEFINES_A_BOT.search(source) is not None


def find_submissions(folder: Path) -> tuple[dict[Path, str], list[str]]:
    """Each entrant's file or subfolder with its `BOT` text, and why any subfolder was left out."""
    found, complaints = {}, []
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name):
            continue
        if path.is_file() and path.suffix.lower() == ".py":
            found[path] = str(path)
        elif path.is_dir():
            if (entry := _entry_point(path)) is None:
                complaints.append(f"{path} is left out: put its choose or evaluate in a file named bot.py")
            else:
                found[path] = f"{entry},dir={path}"
        elif path.suffix.lower() in (".zip", ".ipynb"):
            complaints.append(f"{path} is left out: only Python files and folders are entered")
    return found, complaints


def _entry_point(folder: Path) -> Path | None:
    files = python_files(folder)
    bots = [each for each in files if defines_a_bot(decode_text(each.read_bytes()))] or files
    for stem in ("bot", "main", folder.name.lower()):
        if named := [each for each in bots if each.stem.lower() == stem]:
            return min(named, key=lambda each: len(each.parts))
    return bots[0] if len(bots) == 1 else None
