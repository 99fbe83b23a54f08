"""Decides who is graded on which version of which bot."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class BotVersion:
    bot: str
    label: str  # its name in the standings
    current: bool
    matches: int


@dataclass(frozen=True)
class Grade:
    member: str | None  # None for a bot that is nobody's
    graded: BotVersion | None = None  # None for a member with no bot
    versions: int = 0  # how many of the bot's versions have played


def grades(
    members: Sequence[str],
    versions: Iterable[BotVersion],
    name_key: Callable[[str], str],
    loose_key: Callable[[str], str],
) -> list[Grade]:
    """A row for each member, with a bot or not, and then one for each other bot.

    A bot is a member's if their names have the same `name_key`. A file is named after its author only loosely, so
    the same `loose_key` will do too, unless that could mean two members or two bots.
    """
    by_bot: defaultdict[str, list[BotVersion]] = defaultdict(list)
    for version in versions:
        by_bot[version.bot].append(version)
    unclaimed = {bot: _grade(its_versions) for bot, its_versions in by_bot.items()}
    alike = Counter(map(loose_key, members))
    rows = []
    for member in members:
        bots = [bot for bot in unclaimed if name_key(bot) == name_key(member)]
        if not bots and alike[loose_key(member)] == 1:
            bots = [bot for bot in unclaimed if loose_key(bot) == loose_key(member)]
        rows.append(replace(unclaimed.pop(bots[0]), member=member) if len(bots) == 1 else Grade(member))
    return [*rows, *unclaimed.values()]


def _grade(versions: Sequence[BotVersion]) -> Grade:
    """The current version is the one to grade, or while that has not played, the one that has played most."""
    graded = max(versions, key=lambda each: (each.current and each.matches > 0, each.matches))
    return Grade(None, graded, sum(each.matches > 0 for each in versions))
