"""The options that a UCI or UGI engine declares, and the values that each takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...games.errors import quoted

_DECLARATION = re.compile(r"option name (.+?) type (\S+)(.*)")
_WHOLE = r"[-+]?[0-9]{1,20}"


class BadOption(ValueError):
    """The message is fit to show a user."""


@dataclass(frozen=True)
class Option:
    name: str
    kind: str  # spin, check, combo, button or string; any other is taken for a string
    least: int | None = None
    most: int | None = None
    choices: tuple[str, ...] = ()
    is_on: bool = False  # whether it is a check whose default is true

    def checked(self, value: str | None) -> str | None:
        """`value` as the engine spells it, or None for a button. Raises `BadOption`.

        An engine ignores a value that it cannot take, and says nothing, so it would play at other settings than asked.
        """
        if self.kind == "button":
            if (value or "true").lower() == "true":
                return None
            raise BadOption(f"{self.name} is a button, which takes no value, not even {quoted(value or '')}")
        if value is None:
            raise BadOption(f"{self.name} needs a value")
        if self.kind == "spin":
            return str(self._number(value))
        choices = ("true", "false") if self.kind == "check" else self.choices
        if not choices or value in choices:
            return value
        for choice in choices:
            if choice.lower() == value.lower():
                return choice
        raise BadOption(f"{self.name} must be {' or '.join(choices)}, not {quoted(value)}")

    def _number(self, value: str) -> int:
        if re.fullmatch(_WHOLE, value):
            number = int(value)
            if (self.least is None or number >= self.least) and (self.most is None or number <= self.most):
                return number
        lower = "" if self.least is None else f" from {self.least}"
        upper = "" if self.most is None else f" {'to' if lower else 'up to'} {self.most}"
        raise BadOption(f"{self.name} must be a whole number{lower}{upper}, not {quoted(value)}")


def read_option(line: str) -> Option | None:
    """The option that the line declares, if any."""
    declared = _DECLARATION.fullmatch(" ".join(line.split()))
    if declared is None:
        return None
    name, kind, rest = declared[1], declared[2].lower(), declared[3]
    if kind == "check":
        return Option(name, kind, is_on=rest.lower().split() == ["default", "true"])
    if kind == "combo":
        return Option(name, kind, choices=tuple(each.partition(" default ")[0] for each in rest.split(" var ")[1:]))
    limits = {word: int(number) for word, number in re.findall(rf" (min|max) ({_WHOLE})(?!\S)", rest)}
    return Option(name, kind, limits.get("min"), limits.get("max"))


def find_option(offered: Sequence[Option], name: str) -> Option:
    """Find an option by its name, in any case. Raises `BadOption`."""
    for option in offered:
        if option.name.lower().split() == name.lower().split():
            return option
    raise BadOption(f"it has no option {name}; its options are {', '.join(each.name for each in offered)}")
