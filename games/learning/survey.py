"""Finds a game's inputs, by looking at what its fields hold in a sample of states."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

from ..contract import open_moves
from ..state import State
from . import geometry
from .inputs import (
    CONTAINERS,
    DEEPEST,
    MOST_FEATURES,
    MOST_SLOTS,
    SEQUENCES,
    Input,
    Path,
    at_path,
    fields_of,
    level_of,
    members_of,
    name_of,
    plain,
    whole_number,
)
from .reader import Reader

_FEW_NUMBERS = 3  # so few are taken for labels, as the 0, 1 and 2 on a board are
_MOST_CHOICES = 400
_MOST_MEMBERS = 1024
_MOST_REPEATS = 15
_LONGEST_PILE = 12  # the order within a sequence of changing length counts only if it is this short
_HEADROOM = 16  # good play may reach numbers so many times as large as random play does
_MOST_BITS = 640


def find_inputs(states: Sequence[State]) -> list[Input]:
    """`states` are unfinished, and in the order of play. What never changes among them is left out."""
    moves = [len(open_moves(state)) for state in states]
    found = [replace(_number((), moves), kind="moves")]
    for name in fields_of(states[0]):
        if name not in ("turn", "seed"):  # each seat has weights of its own, and a seed only chooses the start
            found += _inputs_at((name,), [getattr(state, name, None) for state in states])
    inputs = _affordable(found)
    reader = Reader(inputs)
    slots = zip(*map(reader.levels_of, states, moves), strict=True)
    usual = (Counter(levels).most_common(1)[0][0] for levels in slots)
    inputs = [replace(each, usual=tuple(next(usual) for _ in range(each.slots))) for each in inputs]
    return geometry.with_places(inputs, states[0])


def _inputs_at(path: Path, values: list[Any]) -> Iterator[Input]:
    """`values` has what lies at `path` in each state."""
    if len(path) > DEEPEST or len(kinds := set(map(plain, values))) == 1:
        return
    if _are_bit_sets(values):
        yield Input(path, "bits", 2, min(max(values).bit_length(), _MOST_BITS))
    elif whole := _each_as_a_whole(path, values):
        yield whole
    is_label = len(kinds) <= _LONGEST_PILE and all(isinstance(each, str | None) for each in kinds)
    if any(isinstance(each, CONTAINERS) for each in values) and not is_label:
        yield from _inputs_of_container(path, values)
    for name in sorted({name for each in values for name in fields_of(each)}):
        yield from _inputs_at((*path, name), [at_path(each, (name,)) for each in values])


def _inputs_of_container(path: Path, values: list[Any]) -> Iterator[Input]:
    lengths = {len(each) if isinstance(each, SEQUENCES) else -1 for each in values if each is not None}
    longest, is_row = max(lengths), len(lengths) == 1 and -1 not in lengths
    if not is_row:
        yield from _members(path, values)
    if 0 < longest <= (MOST_SLOTS if is_row else _LONGEST_PILE):
        columns = [[at_path(each, (index,)) for each in values] for index in range(longest)]
        items = [item for column in columns for item in column]
        if not any(map(_are_bit_sets, columns)) and (whole := _each_as_a_whole(path, items)):
            yield replace(whole, length=longest)
        elif is_row:
            for index, column in enumerate(columns):
                yield from _inputs_at((*path, index), column)


def _each_as_a_whole(path: Path, values: list[Any]) -> Input | None:
    """Read them as numbers or as choices, unless they are too large to be anything but taken apart."""
    kinds = Counter(map(plain, values))
    numbers = [number for each in values if (number := whole_number(each)) is not None]
    is_numeric = len(numbers) == len(values) or len(kinds) > _MOST_CHOICES
    if is_numeric and len(set(numbers)) > _FEW_NUMBERS:
        return _number(path, numbers) if max(map(abs, numbers)) < 1 << 54 else None
    if len(kinds) == 1 or len(kinds) > min(_MOST_CHOICES, len(values) // 10) or not all(map(_is_small, kinds)):
        return None
    return Input(path, "choice", len(kinds) + 1, names=tuple(sorted(map(name_of, kinds))))


def _is_small(value: object) -> bool:
    """Whether it is no more than a square or a piece."""
    return len(value) <= 4 and all(map(_is_small, value)) if isinstance(value, tuple) else type(value) is not frozenset


def _number(path: Path, numbers: list[int]) -> Input:
    least, most = (level_of(_HEADROOM * each) for each in (min(*numbers, 0), max(*numbers, 1)))
    usual = statistics.mode(numbers)
    spread = statistics.fmean((each - usual) ** 2 for each in numbers) ** 0.5
    return Input(path, "number", most - least + 1, least=least, spread=max(spread, 1.0))


def _members(path: Path, values: list[Any]) -> Iterator[Input]:
    """Nothing is given where most members are rare, as the boards in a history are."""
    held = [Counter(map(plain, members_of(each))) for each in values]
    counts = Counter(member for each in held for member in each)
    common = counts.most_common(_MOST_MEMBERS)
    if common and sum(count for _, count in common) > 0.9 * counts.total():
        repeats = max(count for each in held for count in each.values())
        names = tuple(sorted(name_of(member) for member, _ in common))
        yield Input(path, "members", min(2 * repeats - 1, _MOST_REPEATS) + 1, names=names)


def _are_bit_sets(values: list[Any]) -> bool:
    """A count changes by little, in whichever bits. A set of bits changes in few bits, by however much."""
    if not all(type(each) is int for each in values) or max(values) < 256 or len(set(values)) <= 32:
        return False
    changes = [(one, other) for one, other in pairwise(values) if one != other]
    flipped = statistics.median(cast(int, one ^ other).bit_count() for one, other in changes)
    steps = {abs(one - other).bit_length() for one, other in changes}
    return max(values) >= 1 << 20 or (flipped <= 2 and len(steps) >= max(values).bit_length() - 2)


def _affordable(inputs: list[Input]) -> list[Input]:
    """Leave out the largest, until the rest are within the limits. The count of moves is always first."""
    while sum(each.slots for each in inputs) > MOST_SLOTS or sum(each.features for each in inputs) > MOST_FEATURES:
        inputs.remove(max(inputs[1:], key=lambda each: each.features))
    return inputs
