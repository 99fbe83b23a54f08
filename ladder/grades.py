"""Decides which member of a class is graded on which bot."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence


def assign_bots(
    members: Sequence[str], bots: Collection[str], name_key: Callable[[str], str], loose_key: Callable[[str], str]
) -> list[tuple[str | None, str | None]]:
    """Make a row of each member and their bot, if they have one, and then a row for each bot that is nobody's.

    A bot is a member's if their names have the same `name_key`. A file is named after its author only loosely, so
    the same `loose_key` will do too, unless that could mean two members or two bots.
    """
    unclaimed, alike = list(bots), Counter(map(loose_key, members))
    rows: list[tuple[str | None, str | None]] = []
    for member in members:
        found = [bot for bot in unclaimed if name_key(bot) == name_key(member)]
        if not found and alike[loose_key(member)] == 1:
            found = [bot for bot in unclaimed if loose_key(bot) == loose_key(member)]
        rows.append((member, found[0] if len(found) == 1 else None))
        if len(found) == 1:
            unclaimed.remove(found[0])
    return [*rows, *((None, bot) for bot in unclaimed)]
