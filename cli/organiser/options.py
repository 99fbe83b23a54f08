"""Reads a ladder's options."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from datetime import datetime
from typing import Any

from ...games import Game
from ...games.errors import quoted
from ...ladder.schedule import Entrant, count_groups
from ...ladder.sprt import Sprt
from ...protocol import limits, requests
from ...protocol.names import LONGEST_NAME, is_name_character, is_reserved, name_key
from .. import options
from ..errors import WrongUsage

_NUMBER = r"[-+]?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)"


def default_name(game: Game) -> str:
    """The game's name, cut to fit, and the time."""
    stamp = f"-{datetime.now():%Y%m%d-%H%M%S%f}"[:-4]
    letters = "".join(filter(is_name_character, unicodedata.normalize("NFC", game.name))).strip()
    return (f"ladder-{letters}" if is_reserved(letters + stamp) else letters)[: LONGEST_NAME - len(stamp)] + stamp


def read_sprt(text: str | None) -> requests.Sprt | None:
    if text is None:
        return None
    usage = WrongUsage(f"--sprt: {quoted(text)} is not like 0,5 or 0,5,model=logistic,alpha=0.05,beta=0.05")
    words = re.sub(r"[\s\[\]]", "", text.lower().replace("−", "-").replace("normalized", "normalised")).split(",")
    fields: dict[str, Any] = dict(zip(("elo0", "elo1"), words, strict=False))
    fields |= {name: value for name, _, value in (word.partition("=") for word in words[2:])}
    model = fields.pop("model", "normalised")
    known = fields.keys() <= {"elo0", "elo1", "alpha", "beta"} and model in ("normalised", "logistic")
    if len(words) < 2 or not known or not all(re.fullmatch(_NUMBER, value) for value in fields.values()):
        raise usage
    try:
        return requests.Sprt(**vars(Sprt(model=model, **{name: float(value) for name, value in fields.items()})))
    except ValueError as error:
        raise WrongUsage(f"--sprt: {error}") from None


def read_anchor(text: str | None, names: Collection[str] | None) -> requests.Anchor | None:
    """`names` are the entrants, if all of them are known."""
    if text is None:
        return None
    name, _, elo = (part.strip() for part in text.partition("="))
    if not re.fullmatch(_NUMBER, elo or "0") or abs(float(elo or 0)) > 100_000:
        raise WrongUsage(f"--anchor: {quoted(text)} is not like random=1000")
    if names is not None and name_key(name) not in map(name_key, names):
        raise WrongUsage(f"--anchor: no bot is named {quoted(name)}; they are {', '.join(names)}")
    return requests.Anchor(name=options.read_name(name, "--anchor"), elo=float(elo or 0))


def read_memory(text: str | None) -> int | None:
    """In MiB."""
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,7}(?:\.[0-9]+)?) *(?:([mg])(?:i?b)?)?", text.strip().lower())
    mib = round(float(found[1]) * (1024 if found[2] == "g" else 1)) if found else 0
    if not 32 <= mib <= 10**7:
        raise WrongUsage(f"--memory: {quoted(text)} is not a size of 32M or more, such as 512M or 2G")
    return mib


def count_matches(plan: requests.OpenLadder, game: Game) -> int | None:
    """None for a standing ladder."""
    if plan.pairs is None:
        return None
    if plan.sprt and (len(plan.entrants) != 2 or game.seats != 2 or not game.has_rivals):
        raise WrongUsage("--sprt tests the first of exactly two bots, in a game for two rivals")
    entrants = [Entrant(each.name, each.version, each.fixed) for each in plan.entrants]
    size = plan.pairs * count_groups(entrants, game.seats) * game.seats
    if size == 0:
        raise WrongUsage(f"{game.name} needs at least {game.seats} bots, as in --bot search --bot random")
    if size > limits.LADDER_MATCHES:
        raise WrongUsage(f"that is {size:,} matches, and a ladder has at most {limits.LADDER_MATCHES:,}")
    return size
