"""Reads a ladder's options, and works out what it will take."""

from __future__ import annotations

import random
import re
from collections.abc import Collection, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from ..bots.openings import openings, seeds
from ..games import Game, GameError
from ..games.catalog import takes_seed
from ..games.errors import quoted
from ..ladder.schedule import Entrant, Schedule, count_groups
from ..ladder.sprt import Sprt
from ..protocol import Budget, MoveTime, limits, requests
from ..protocol.names import name_key
from ..records.openings import LARGEST_BOOK_BYTES, read_openings
from . import options
from .errors import WrongUsage
from .output import note, plain, print_json

STANDING_OPENINGS = 200
_NUMBER = r"[-+]?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)"
_LONGEST_ESTIMATE = 140  # plies. Random play in chess goes on far longer than real play does.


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


def _as_entrants(plan: requests.OpenLadder) -> list[Entrant]:
    return [Entrant(each.name, each.version, each.fixed) for each in plan.entrants]


def count_matches(plan: requests.OpenLadder, game: Game) -> int | None:
    """None for a standing ladder."""
    if plan.pairs is None:
        return None
    if plan.sprt and (len(plan.entrants) != 2 or game.seats != 2 or not game.has_rivals):
        raise WrongUsage("--sprt tests the first of exactly two bots, in a game for two rivals")
    size = plan.pairs * count_groups(_as_entrants(plan), game.seats) * game.seats
    if size == 0:
        raise WrongUsage(f"{game.name} needs at least {game.seats} bots, as in --bot search --bot random")
    if size > limits.LADDER_MATCHES:
        raise WrongUsage(f"that is {size:,} matches, and a ladder has at most {limits.LADDER_MATCHES:,}")
    return size


def opening_supply(game: Game, plan: requests.OpenLadder, file: Path | None) -> Iterator[requests.Opening]:
    """Endless. A file's openings come in its own order, and begin again when they run out."""
    if file is None and takes_seed(game):
        return (requests.Opening(seed=seed) for seed in seeds(plan.seed))
    if file is None:
        return (requests.Opening(moves=list(moves)) for moves in openings(game, plan.seed))
    data = options.read_file(file, LARGEST_BOOK_BYTES)
    wanted = plan.pairs or STANDING_OPENINGS
    try:
        setups = read_openings(game, data, wanted)
    except GameError as error:
        raise WrongUsage(f"{file}: {error}") from None
    if plan.pairs and len(setups) < wanted:
        note(f"{file} has only {len(setups):,} openings, so after that many pairs they are used again.")
    return cycle([requests.Opening(start=each.start, moves=list(each.moves)) for each in setups])


def print_estimate(plan: requests.OpenLadder, game: Game, size: int | None, as_json: bool) -> None:
    """The hours are for bots that use all their time, in matches as long as random play makes them."""
    if size is None:
        raise WrongUsage("--dry-run needs to know the entrants and the end, so it takes no --standing or --roster")
    plies = min(_usual_length(game), plan.most_plies or _LONGEST_ESTIMATE)
    hours = None
    if isinstance(plan.time, MoveTime):
        hours = size * plies * plan.time.move_ms / plan.concurrency / 3_600_000
    elif isinstance(plan.time, Budget):
        hours = size * (game.seats * plan.time.base_ms + plies * plan.time.increment_ms) / plan.concurrency / 3_600_000
    groups = [
        [plan.entrants[index].name for index in group] for group in Schedule(game.seats, _as_entrants(plan)).groups()
    ]
    each = size // len(groups)
    if as_json:
        meetings = [{"players": group, "games": each} for group in groups]
        return print_json({"name": plan.name, "games": size, "hours": hours and round(hours, 4), "meetings": meetings})
    for group in groups:
        print(plain(f"{each:>6,}  {' v '.join(group)}"))
    how_long = "no clock, so the time cannot be foreseen" if hours is None else f"up to about {hours:.2f} hours"
    print(f"{size:>6,}  matches{' at most' if plan.sprt else ''}, {plan.concurrency} at a time: {how_long}")


def _usual_length(game: Game) -> float:
    chance, plies = random.Random(0), 0
    for _ in range(20):
        state = game.start()
        for _ in range(_LONGEST_ESTIMATE):
            if state.is_over():
                break
            state, plies = state.play(chance.choice(state.moves())), plies + 1
    return plies / 20
