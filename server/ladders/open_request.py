"""Reads an `open_ladder` request into the types of `plyhall.ladder`, checks it, and applies it to a ladder."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from ...games import Game
from ...games.catalog import takes_seed, with_seed
from ...games.time_text import BadTime, read_clock
from ...ladder.plan import Intake, Plan
from ...ladder.rulings import Rulings
from ...ladder.schedule import Entrant
from ...ladder.settings import BadLadder, LadderSettings, Mismatch
from ...ladder.sprt import Sprt
from ...ladder.standings import Anchor
from ...ladder.state import LadderState, Opening
from ...protocol import constants, events, requests
from ...protocol.errors import Refused
from ...protocol.names import is_reserved, name_key
from ..play.clock import DEFAULT_MARGIN_MS
from ..play.hosted_games import require_playable

_CLOCK_OPTION = re.compile(r"(?:^|,)\s*clock\s*=([^,]*)", re.IGNORECASE)


def entrants_of(request: requests.OpenLadder) -> list[Entrant]:
    """Raises `BadLadder`."""
    return [
        Entrant(
            each.name,
            each.version,
            each.fixed,
            local=each.version is not None,
            bot=each.bot,
            files=each.files,
            time=each.time.model_dump() if each.time else own_clock(each.bot or ""),
        )
        for each in request.entrants
    ]


def own_clock(options: str) -> dict[str, int] | None:
    """Find the `clock=` among the options of a bot that a worker runs. Raises `BadLadder`."""
    given = _CLOCK_OPTION.findall(options)
    try:
        return read_clock(given[-1]) if given else None
    except BadTime as error:
        raise BadLadder(f"clock: {error}") from None


def settings_of(request: requests.OpenLadder, game: Game) -> LadderSettings:
    """The settings that are asked for. Raises `ValueError` if they do not suit the game or the entrants."""
    settings = LadderSettings(
        game=game.id,
        margin_ms=DEFAULT_MARGIN_MS if request.margin_ms is None else request.margin_ms,
        time=request.time.model_dump() if request.time else None,
        sprt=Sprt(**request.sprt.model_dump()) if request.sprt else None,
        rules_version=None if game.file is None else game.rules_version,
        seats=game.seats,
        rated=game.has_rivals,
        rulings=Rulings.among(dict(request)),
        **request.model_dump(include={"seed", "pairs", "public", "conditions"}),
    )
    if request.submissions is not None and own_clock(request.submissions.options) and request.time is None:
        raise BadLadder("submissions can have a clock of their own only in a ladder that has one")
    settings.validate(entrants_of(request), constants.LADDER_MATCHES, more_may_come=request.submissions is not None)
    return settings


def check(request: requests.OpenLadder, game: Game) -> LadderSettings:
    """Check all that does not depend on what is stored, and return the settings. It runs the game's rules."""
    names = [each.name for each in request.entrants]
    if len(set(map(name_key, names))) < len(names):
        raise _wrong("each entrant needs a name of its own")
    if any(map(is_reserved, [request.name, *names])):
        raise _wrong("names that begin with guest- or house- are reserved")
    try:
        settings = settings_of(request, game)
    except ValueError as error:
        raise _wrong(str(error)) from None
    if request.anchor is not None and not settings.rated:
        raise _wrong(f"{game.id} has no rivals and so no ratings; leave out the anchor")
    if not (request.openings or request.first_opening or (request.detach and request.choose_openings)):
        raise _wrong("a ladder needs at least one opening")
    if request.detach and any(each.version is not None and each.bot is None for each in request.entrants):
        raise _wrong("in a detached ladder, each local entrant needs a `bot` for the workers to run")
    if request.submissions is not None and not request.detach:
        raise _wrong("only a detached ladder takes submissions")
    require_openings(request.openings, game)
    return settings


def require_openings(openings: Sequence[requests.Opening], game: Game) -> None:
    """Raise `Refused` unless a match could begin with each. It runs the game's rules."""
    for opening in openings:
        if opening.seed is not None and not takes_seed(game):
            raise _wrong(f"{game.id} has no `seed` option for an opening to set")
        require_playable(with_seed(game, opening.seed), opening.start, opening.moves)


def stored_openings(openings: Sequence[requests.Opening]) -> list[Opening]:
    return [cast(Opening, each.model_dump(exclude={"seed"} if each.seed is None else None)) for each in openings]


def apply(state: LadderState, request: requests.OpenLadder, settings: LadderSettings, game: events.Program) -> None:
    """Bring a ladder into line with the request, or raise `Refused` and change nothing."""
    try:
        plan = _plan_of(request, game, state.plan)
        require_anchor(request, state.schedule.entrants if state.settings.standing or request.submissions else [])
        _require_own_names(request, state.schedule.entrants)
        state.merge(settings, entrants_of(request), stored_openings(request.openings), request.first_opening)
    except Mismatch as what:
        advice = "run it as it was, or under another name"
        raise _wrong(f"the ladder {state.name} was begun with {what}; {advice}") from None
    except BadLadder as error:
        raise _wrong(str(error)) from None
    state.anchor = Anchor(request.anchor.name, request.anchor.elo) if request.anchor else None
    state.plan = plan


def _plan_of(request: requests.OpenLadder, game: events.Program, earlier: Plan | None) -> Plan | None:
    """A ladder keeps its first copy of the game, its extensions, and a deadline or a limit that is not given anew."""
    old, asked, intake = earlier and earlier.intake, request.submissions, None
    if old and asked is None:
        raise Mismatch("submissions, and detached")
    if old and asked and old.options != asked.options:
        raise Mismatch(f"the options {old.options or 'unset'} for submissions, not {asked.options or 'unset'}")
    if asked is not None:
        intake = replace(old or Intake(asked.options), **asked.model_dump(exclude_none=True))
    if not request.detach:
        return None
    text, files = (earlier.game, earlier.game_files) if earlier else (game.text, game.files)
    return Plan(text, files, request.concurrency, request.cores, request.choose_openings, intake)


def _require_own_names(request: requests.OpenLadder, earlier: Sequence[Entrant]) -> None:
    submitted = {name_key(each.name): each.name for each in earlier if each.submitted}
    for each in request.entrants:
        if (name := submitted.get(name_key(each.name), each.name)) != each.name:
            raise BadLadder(f"{name} has handed in a bot, so {each.name} needs another name")


def dry_run(state: LadderState, request: requests.OpenLadder, settings: LadderSettings) -> events.LadderPlan:
    """Say what would be left to play after `apply`. It changes the state, which must be nobody else's."""
    apply(state, request, settings, events.Program(text=request.game))
    state.schedule.fill(settings.pairs or 0)
    state.list_unplayed()
    return events.LadderPlan(
        played=state.counter.totals.matches,
        entrants=[each.name for each in state.schedule.entrants],
        meetings=[[count, *group] for group, count in state.unplayed_by_group().items()],
    )


def require_anchor(request: requests.OpenLadder, earlier: Sequence[Entrant] = ()) -> None:
    """Raise `BadLadder` if the anchor is neither one of the request's entrants nor an `earlier` one."""
    names = dict.fromkeys(each.name for each in (*entrants_of(request), *earlier))
    if request.anchor is not None and name_key(request.anchor.name) not in map(name_key, names):
        known = f"they are {', '.join(names)}" if names else "the ladder has none yet"
        advice = "" if request.pairs else ". For one who will join later, add it with --entrant"
        raise BadLadder(f"the anchor {request.anchor.name} is not an entrant; {known}{advice}")


def require_room_for(entrant: Entrant, settings: LadderSettings, earlier: Sequence[Entrant]) -> None:
    """Raise `Refused` if a submission would take the place of another kind of entrant, or the ladder is full."""
    current = {name_key(each.name): each for each in earlier if each.current}
    known = current.get(name_key(entrant.name))
    if known is not None and (known.fixed or not known.local):
        raise _wrong(f"{known.name} is {'a fixed opponent' if known.fixed else 'a remote entrant'} in this ladder")
    size = settings.size([*current.values(), entrant]) or 0
    if known is None and (len(current) >= constants.LADDER_ENTRANTS or size > constants.LADDER_MATCHES):
        most = f"{constants.LADDER_ENTRANTS} entrants and {constants.LADDER_MATCHES:,} matches"
        raise Refused("busy", f"the ladder is full, since it may have {most}")


def _wrong(message: str) -> Refused:
    return Refused("bad_message", message)
