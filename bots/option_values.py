"""Reads the value of one of a bot's options, such as the 4 of `depth=4`. Each function raises `BadBot`."""

import os
import re
from pathlib import Path

from ..games.errors import quoted
from ..games.time_text import BadTime, read_clock
from .levels import TOP_SKILL
from .search.algorithms import ALGORITHMS, MOST_THREADS, Algorithm
from .user.submissions import Requirement

# Each whole-number option with its range.
NUMBERS = {
    "depth": (1, 250),
    "nodes": (1, 10**15),
    "ms": (1, 10**9),
    "hash": (0, 65_536),
    "slip": (0, 100),
    "level": (1, 4),
    "skill": (1, TOP_SKILL),
    "memory": (32, 10**7),
    "cores": (1, 1024),
    "threads": (1, MOST_THREADS),
}


class BadBot(ValueError):
    """The message is fit to show a user."""


def read_algorithm(value: str) -> Algorithm:
    for algorithm in ALGORITHMS:
        if algorithm == re.sub(r"[-_^ ]", "", value.lower()):
            return algorithm
    raise BadBot(f"algorithm must be one of {', '.join(ALGORITHMS)}, not {quoted(value)}")


def read_own_clock(value: str) -> dict[str, int]:
    try:
        return read_clock(value)
    except BadTime as error:
        raise BadBot(f"clock: {error}") from None


def read_requirement(value: str) -> Requirement:
    match value.strip().lower():
        case "choose":
            return "choose"
        case "evaluate":
            return "evaluate"
    raise BadBot(f"only choose or evaluate can be required, not {quoted(value)}")


def read_switch(option: str, value: str) -> bool:
    if value.lower() not in ("on", "off"):
        raise BadBot(f"{option} is on or off, not {quoted(value)}")
    return value.lower() == "on"


def read_weights(value: str) -> Path | bool:
    """The file is not looked for here, since a confined thinker cannot see it."""
    if not value:
        raise BadBot("weights needs a file from `plyhall train`, or off")
    return {"on": True, "off": False}.get(value.lower(), Path(os.path.expanduser(value)).absolute())


def read_existing_path(text: str) -> Path:
    path = Path(os.path.expanduser(text)).absolute()
    if not (text and os.path.exists(path)):
        raise BadBot(f"read: there is no file or folder {quoted(text, 200)}")
    return path


def read_number(option: str, value: str) -> int:
    least, most = NUMBERS[option]
    if not re.fullmatch(r"[0-9]{1,16}", value) or not least <= int(value) <= most:
        raise BadBot(f"{option} must be a whole number from {least} to {most:,}, not {quoted(value)}")
    return int(value)
