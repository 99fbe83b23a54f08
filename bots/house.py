"""The bots that a server offers by itself, from one that a child can beat to full strength."""

from ..protocol.names import HOUSE_PREFIX
from .spec import BotSpec, parse_bot

_LEVELS = ["level=1,hash=1", "level=2,hash=1", "level=3,hash=1", "level=4,hash=4", "hash=64,book=on"]

HOUSE_BOTS: dict[str, BotSpec] = {
    f"{HOUSE_PREFIX}{level}": parse_bot(f"search,{options},ms=1000,name={HOUSE_PREFIX}{level}")
    for level, options in enumerate(_LEVELS, 1)
}
# A player takes one seat of a match, so a game for more than two needs several.
DEFAULT_OPPONENTS = [f"{HOUSE_PREFIX}{level}" for level in (3, 2, 4, 1, 5)]
