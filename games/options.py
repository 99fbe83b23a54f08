"""A game's options: the keyword arguments of its class, as they are typed after commas."""

import inspect
import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from .errors import UnknownGame, quoted
from .state import State

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_WHOLE = re.compile(r"-?[0-9]{1,20}")
_WORD = re.compile(r"[\w.:+/ -]{1,64}")


def defaults_of(rules: type[State]) -> dict[str, object]:
    """Only arguments of a kind that can be typed are options."""
    given = {option: each.default for option, each in inspect.signature(rules).parameters.items()}
    return {option: default for option, default in given.items() if default is None or _kind(default)}


def read_options(game: str, settings: Iterable[str], defaults: Mapping[str, object]) -> dict[str, object]:
    """Each value is read as the kind that its default is. Raises `UnknownGame`."""
    spelled = {option.casefold(): option for option in defaults}
    options = {}
    for setting in filter(str.strip, settings):
        typed, _, text = (part.strip() for part in setting.partition("="))
        option = typed if typed in defaults else spelled.get(typed.casefold())
        if option is None:
            known = f"its options are {', '.join(defaults)}" if defaults else "it takes none"
            raise UnknownGame(f"{game} has no option {quoted(typed)}; {known}")
        default = defaults[option]
        try:
            options[option] = _read(text, default)
        except (ValueError, KeyError):
            example = "" if default in (None, "") else f", as in {option}={_write(default)}"
            raise UnknownGame(f"{game}: {option} needs {_kind(default) or 'a number or a word'}{example}") from None
    return options


def write_options(options: Mapping[str, object]) -> list[str]:
    return [f"{option}={_write(value)}" for option, value in sorted(options.items())]


def _kind(default: object) -> str | None:
    if type(default) is tuple:
        return "whole numbers with / between them" if default and {*map(type, default)} == {int} else None
    return {bool: "true or false", int: "a whole number", float: "a number", str: "a word"}.get(type(default))


def _read(text: str, like: object) -> object:
    if like is None:
        for guess in (0, 0.0):
            with suppress(ValueError):
                return _read(text, guess)
        like = ""
    if isinstance(like, bool):
        return _TRUTHS[text.lower()]
    if isinstance(like, tuple):
        return tuple(_read(each, 0) for each in re.split(r"[/ ]+", text))
    if isinstance(like, int) and _WHOLE.fullmatch(text):
        return int(text)
    if isinstance(like, float) and math.isfinite(float(text)):
        return float(text)
    if isinstance(like, str) and _WORD.fullmatch(text):
        return text
    raise ValueError(text)


def _write(value: object) -> str:
    if isinstance(value, tuple):
        return "/".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
