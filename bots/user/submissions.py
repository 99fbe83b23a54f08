"""Tells from its text which of a user's files is a bot, and which one to load from a folder."""

import os
import re
from pathlib import Path

from ...games.text import decode_text
from ...games.user.dependencies import is_clutter, python_files

NO_ENTRY_POINT = "put its choose or evaluate in a file named bot.py"

# A pattern, since a file with a syntax error must still be known for a bot, so that it forfeits with that error.
_DEFINES_A_BOT = re.compile(r"^(?:def +|from +\S+ +import .{0,500}\b)(?:choose|evaluate)\b", re.MULTILINE)
_DEFINES_CHOOSE = re.compile(r"^def +choose\b", re.MULTILINE)


def defines_a_bot(source: str) -> bool:
    return _DEFINES_A_BOT.search(source) is not None


def defines_choose(path: Path) -> bool:
    """Whether its text shows that the file chooses its own moves."""
    try:
        return _DEFINES_CHOOSE.search(decode_text(path.read_bytes())) is not None
    except OSError:
        return False


def several_bots(folder: Path) -> list[Path]:
    """The bots in what looks like a whole class's folder. Empty for a folder that is one bot's. Raises `OSError`."""
    entry = entry_point(folder)
    if entry is not None and entry.parent == folder:
        return []
    bots = [path for path in sorted(folder.iterdir()) if not is_clutter(path.name) and holds_a_bot(path)]
    return bots if len(bots) > 1 else []


def holds_a_bot(path: Path) -> bool:
    """Say whether it is a bot's file, or a folder with one in it. What cannot be read holds none."""
    if not os.path.isdir(path) and path.suffix.lower() != ".py":
        return False
    files = python_files(path) if os.path.isdir(path) else [path]
    try:
        return any(defines_a_bot(decode_text(each.read_bytes())) for each in files if os.path.isfile(each))
    except OSError:
        return False


def entry_point(folder: Path) -> Path | None:
    """The file to load of a bot that is a folder, if one stands out."""
    files = python_files(folder)
    bots = [each for each in files if holds_a_bot(each)] or files
    for stem in ("bot", "main", folder.name.lower()):
        if named := [each for each in bots if each.stem.lower() == stem]:
            return min(named, key=lambda each: len(each.parts))
    return bots[0] if len(bots) == 1 else None
