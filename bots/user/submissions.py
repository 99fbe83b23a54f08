"""Tells from its text which of a user's files is a bot, and which one to load from a folder."""

import os
import re
from pathlib import Path
from typing import Literal

from ...games.text import decode_text
from ...games.user.dependencies import is_clutter, python_files

Requirement = Literal["choose", "evaluate"]  # the one function that a ladder lets a file use

NO_ENTRY_POINT = "put its choose or evaluate in a file named bot.py"

# Patterns, since a file with a syntax error must still be known for a bot, so that it forfeits with that error.
_DEFINES = r"^def +(?:{})\b"
_DEFINES_OR_IMPORTS = r"^(?:def +|from +\S+ +import .{{0,500}}\b)(?:{})\b"
_EITHER = "choose|evaluate"


def defines_a_bot(source: str) -> bool:
    return re.search(_DEFINES_OR_IMPORTS.format(_EITHER), source, re.MULTILINE) is not None


def defines_choose(path: Path) -> bool:
    """Whether its text shows that the file chooses its own moves."""
    return _has(path, _DEFINES, "choose")


def _has(path: Path, pattern: str, function: Requirement | None) -> bool:
    """What cannot be read has nothing."""
    try:
        source = decode_text(path.read_bytes()) if os.path.isfile(path) else ""
    except OSError:
        return False
    return re.search(pattern.format(function or _EITHER), source, re.MULTILINE) is not None


def several_bots(folder: Path) -> list[Path]:
    """The bots in what looks like a whole class's folder. Empty for a folder that is one bot's. Raises `OSError`."""
    entry = entry_point(folder)
    if entry is not None and entry.parent == folder:
        return []
    bots = [path for path in sorted(folder.iterdir()) if not is_clutter(path.name) and holds_a_bot(path)]
    return bots if len(bots) > 1 else []


def holds_a_bot(path: Path, required: Requirement | None = None) -> bool:
    """Say whether it is a bot's file, or a folder with one in it."""
    if not os.path.isdir(path) and path.suffix.lower() != ".py":
        return False
    files = python_files(path) if os.path.isdir(path) else [path]
    return any(_has(each, _DEFINES_OR_IMPORTS, required) for each in files)


def entry_point(folder: Path, required: Requirement | None = None) -> Path | None:
    """The file to load of a bot that is a folder, if one stands out."""
    files = python_files(folder)
    if folder / folder.name in files:  # which is how `submit` sends a file together with its modules
        return folder / folder.name
    bots = [each for each in files if holds_a_bot(each)] or files
    if required is not None:
        bots = [each for each in bots if holds_a_bot(each, required)] or bots
    for stem in ("bot", "main", folder.name.lower()):
        if named := [each for each in bots if each.stem.lower() == stem]:
            return min(named, key=lambda each: len(each.parts))
    if len(bots) > 1:  # such as a test, which only imports it
        bots = [each for each in bots if _has(each, _DEFINES, required)]
    return bots[0] if len(bots) == 1 else None
