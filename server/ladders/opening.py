"""Checks what an organiser asks for, and brings a ladder that exists into line with it."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ...games import Game
from ...games.catalog import takes_seed, with_seed
from ...ladder.schedule import Entrant, count_groups
from ...ladder.sprt import Sprt
from ...protocol import events, limits
from ...protocol.errors import Refused
from ...protocol.names import is_reserved, name_key
from ...protocol.requests import OpenLadder
from ..hosted_games import require_playable
from ..play.clock import DEFAULT_MARGIN_MS
from .stored import LadderState


def _wrong(message: str) -> Refused:
    return Refused("bad_message", message)


def _entrants(request: OpenLadder) -> list[Entrant]:
    return [Entrant(each.name, each.version, each.fixed, local=each.version is not None) for each in request.entrants]


def read_settings(request: OpenLadder, game: Game) -> dict[str, Any]:
    """All that must stay the same for a ladder's matches to be comparable. Raises `Refused`."""
    names = [each.name for each in request.entrants]
    if len(set(map(name_key, names))) < len(names):
        raise _wrong("each entrant needs a name of its own")
    if any(map(is_reserved, [request.name, *names])):
        raise _wrong("names that begin with guest- or house- are reserved")
    if request.pairs is not None:
        size = request.pairs * count_groups(_entrants(request), game.seats) * game.seats
        if size == 0:
            raise _wrong(f"there are too few entrants to fill the {game.seats} seats of {game.id}")
        if size > limits.LADDER_MATCHES:
            raise _wrong(f"that is {size:,} matches, and a ladder has at most {limits.LADDER_MATCHES:,}")
    if request.sprt is not None:
        if len(names) != 2 or game.seats != 2 or not game.has_rivals or request.pairs is None:
            raise _wrong("an SPRT needs exactly two bots, a game for two rivals, and a ladder that can end")
        try:
            Sprt(**request.sprt.model_dump())
        except ValueError as error:
            raise _wrong(str(error)) from None
    if request.anchor is not None and not game.has_rivals:
        raise _wrong(f"{game.id} has no rivals and so no ratings; leave out the anchor")
    if not request.openings and not request.first_opening:
        raise _wrong("a ladder needs at least one opening")
    for opening in request.openings:
        if opening.seed is not None and not takes_seed(game):
            raise _wrong(f"{game.id} has no `seed` option for an opening to set")
        require_playable(with_seed(game, opening.seed), opening.start, opening.moves)
    settings = request.model_dump(include={"time", "seed", "pairs", "sprt", "win_score", "most_plies", "public"})
    margin_ms = DEFAULT_MARGIN_MS if request.margin_ms is None else request.margin_ms
    if game.file is not None:  # so that its results can be read without the file
        settings |= {"rules_version": game.rules_version, "seats": game.seats, "rated": game.has_rivals}
    return {"game": game.id, "margin_ms": margin_ms, **settings, "conditions": request.conditions}


def merge(state: LadderState, request: OpenLadder, settings: dict[str, Any]) -> None:
    """Take in more pairs, more openings and other entrants. Any other difference is refused, and changes nothing."""

    def refuse(what: str) -> Refused:
        return _wrong(f"the ladder {state.name} was begun with {what}; run it as it was, or under another name")

    if state.game == settings["game"] and state.settings.get("rules_version") != settings.get("rules_version"):
        raise refuse(f"other rules: the file of {state.game} has changed since")
    old, new = ({**each, **each["conditions"], "conditions": None} for each in (state.settings, settings))
    for name in sorted(old.keys() | new.keys()):
        grows = name == "pairs" and old[name] and new[name] and new[name] > old[name]
        if old.get(name) != new.get(name) and not grows:
            raise refuse(f"{name} {_words(old.get(name))}, not {_words(new.get(name))}")

    first = request.first_opening
    openings = [each.model_dump(exclude={"seed"} if each.seed is None else None) for each in request.openings]
    if first > len(state.openings):
        raise _wrong(f"the ladder has {len(state.openings)} openings, so the next is number {len(state.openings)}")
    if any(known != sent for known, sent in zip(state.openings[first:], openings, strict=False)):
        raise refuse("other openings")

    schedule, entrants = state.schedule, _entrants(request)
    roles = {each.name: each.fixed for each in schedule.entrants if each.current}
    if moved := [each for each in entrants if roles.get(each.name, each.fixed) != each.fixed]:
        raise refuse(f"{moved[0].name} as {'an entrant' if moved[0].fixed else 'a fixed opponent'}")
    if state.sprt:
        for known, sent in zip(schedule.entrants, entrants, strict=False):
            if known.name != sent.name or sent.version not in (known.version, None):
                raise refuse(f"{known.name} at version {known.version}, not {sent.name} at {sent.version}")

    _require_anchor(request, schedule.entrants if state.standing else [])

    state.settings, state.anchor = settings, request.anchor.model_dump() if request.anchor else None
    state.openings = state.openings + openings[len(state.openings) - first :]
    named = {each.name for each in entrants}
    for index, known in enumerate(schedule.entrants):
        if known.name not in named and (known.local or not state.standing):
            schedule.retire(index)
    for entrant in entrants:
        current = schedule.find(entrant.name)
        if entrant.local or current is None or schedule.entrants[current].local:
            schedule.enrol(entrant)


def _require_anchor(request: OpenLadder, earlier: list[Entrant]) -> None:
    names = dict.fromkeys(each.name for each in (*_entrants(request), *earlier))
    if request.anchor is not None and name_key(request.anchor.name) not in map(name_key, names):
        known = f"they are {', '.join(names)}" if names else "the ladder has none yet"
        advice = "" if request.pairs else ". For one who will join later, add it with --entrant"
        raise _wrong(f"the anchor {request.anchor.name} is not an entrant; {known}{advice}")


def find_bounds(state: LadderState, request: OpenLadder, settings: dict[str, Any]) -> events.LadderPlan:
    """What would be left to play after `merge`. It changes the book, which must be nobody else's."""
    merge(state, request, settings)
    schedule = state.schedule
    schedule.fill(request.pairs or 0)
    state.list_unplayed()
    current = set() if state.test_is_over() else schedule.current()
    left = Counter(tuple(sorted(schedule.fixtures[each].players)) for each in state.unplayed.numbers(current, current))
    return events.LadderPlan(
        played=state.counter.totals.games,
        entrants=[each.name for each in schedule.entrants],
        meetings=[[count, *group] for group, count in left.items()],
    )


def _words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={each}" for name, each in value.items())
    return "unset" if value is None else str(value)
