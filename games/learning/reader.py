"""Reads the slots of a state that is held by Python. games/native/bridge/reading.pxi does so for translated rules."""

from array import array
from collections.abc import Sequence
from typing import Any

from ..fast.position import MoveList
from ..user.scoring.position import UsersPosition
from .inputs import SEQUENCES, Input, at_path, level_of, members_of, name_of, plain, whole_number

_REMEMBERED = 10_000


class Reader:
    """After `read`, `levels` has the level of each slot, input after input."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = inputs
        self.levels = array("i", [0]) * sum(each.slots for each in inputs)
        self.scratch = MoveList(1)
        self._numbers = [{name: number for number, name in enumerate(each.names, 1)} for each in inputs]
        self._known: list[dict[object, int]] = [{} for _ in inputs]

    def read(self, position: UsersPosition) -> None:
        levels = self.levels_of(position.state(), position.count_moves(self.scratch))
        for slot in range(len(levels)):
            self.levels[slot] = levels[slot]

    def levels_of(self, state: object, moves: int) -> list[int]:
        levels = []
        for index, each in enumerate(self.inputs):
            value = moves if each.kind == "moves" else at_path(state, each.path)
            if each.kind == "bits":
                bits = value if isinstance(value, int) else 0
                levels += [bits >> bit & 1 for bit in range(each.length)]
            elif each.kind == "members":
                levels += self._counts(index, value)
            elif each.kind == "choice":
                levels += [self._number_of(index, item) for item in _items(value, each.length)]
            else:
                levels += [_level(each, item) for item in _items(value, each.length)]
        return levels

    def number_named(self, index: int, name: str) -> int:
        """The place of a name among those of an input, from 1, or else 0."""
        return self._numbers[index].get(name, 0)

    def _number_of(self, index: int, value: object) -> int:
        known = self._known[index]
        if type(value) not in (str, int, type(None)) or len(known) > _REMEMBERED:
            return self.number_named(index, name_of(plain(value)))
        if value not in known:
            known[value] = self.number_named(index, name_of(value))
        return known[value]

    def _counts(self, index: int, value: object) -> list[int]:
        each = self.inputs[index]
        counts = [0] * (each.slots + 1)
        for member in members_of(value):
            number = self._number_of(index, member)
            counts[number] = min(counts[number] + 1, each.levels - 1)
        return counts[1:]


def _items(value: Any, length: int) -> list[object]:
    """A sequence that is too short is filled up with None."""
    if not length:
        return [value]
    items = list(value)[:length] if isinstance(value, SEQUENCES) else []
    return items + [None] * (length - len(items))


def _level(each: Input, value: object) -> int:
    number = whole_number(value)
    return 0 if number is None else max(0, min(level_of(number) - each.least, each.levels - 1))
