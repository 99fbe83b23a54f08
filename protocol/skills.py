"""The names of the house bots that play at a skill."""

from .names import HOUSE_PREFIX, name_key

SKILLS = range(1, 31)


def skill_name(skill: int) -> str:
    return f"{HOUSE_PREFIX}skill-{skill}"


_BY_NAME = {skill_name(skill): skill for skill in SKILLS}


def skill_of(name: str) -> int | None:
    return _BY_NAME.get(name_key(name))
