"""The bots that a server offers by itself, from one that a child can beat to full strength."""

from ..protocol.names import HOUSE_PREFIX
from ..protocol.skills import SKILLS, skill_name
from .spec import BotSpec, parse_bot

_LEVELS = ["level=1,hash=1", "level=2,hash=1", "level=3,hash=1", "level=4,hash=4", "hash=64,book=on"]

# Each of these has a process of its own.
LEVEL_BOTS: dict[str, BotSpec] = {
    f"{HOUSE_PREFIX}{level}": parse_bot(f"search,{options},ms=1000,name={HOUSE_PREFIX}{level}")
    for level, options in enumerate(_LEVELS, 1)
}
# Each skill thinks in the process of a level that takes about as long, so that the quick do not wait for the slow.
PROCESS_OWNERS: dict[str, BotSpec] = {
    skill_name(skill): [*LEVEL_BOTS.values()][(skill - 1) * len(LEVEL_BOTS) // len(SKILLS)] for skill in SKILLS
}
HOUSE_BOTS = LEVEL_BOTS | {
    name: parse_bot(f"search,skill={skill},hash={owner.hash},ms=1000,name={name}")
    for skill, (name, owner) in zip(SKILLS, PROCESS_OWNERS.items(), strict=True)
}
# A player takes one seat of a match, so a game for more than two needs several.
DEFAULT_OPPONENTS = [f"{HOUSE_PREFIX}{level}" for level in (3, 2, 4, 1, 5)]


def nearest_skills(skill: int, count: int) -> list[str]:
    """The names of the bots of this skill and of those nearest to it, the weaker first."""
    return [skill_name(each) for each in sorted(SKILLS, key=lambda each: abs(each - skill))[:count]]
