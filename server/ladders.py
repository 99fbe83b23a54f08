"""Opens and closes ladders for organisers, and passes each the news that concerns it."""

from __future__ import annotations

import asyncio
import hashlib
from typing import Any

from ..ladder.schedule import round_robin, round_robin_size
from ..protocol import events, limits, requests
from ..protocol.codec import encode
from ..protocol.errors import Refused
from ..protocol.names import is_reserved, name_key
from ..protocol.passes import make_pass
from ..storage.archive import Archive
from .accounts import same_secret
from .challenges import Challenges
from .clock import DEFAULT_MARGIN_MS
from .connection import Connection, Reply
from .hall import Hall
from .ladder_run import LadderRun
from .match import Terms
from .referee import Referee, Services
from .shelf import Shelf, require_playable


class Ladders:
    """A ladder runs while its organiser is connected. Its schedule and results are in the database."""

    def __init__(
        self, services: Services, archive: Archive, hall: Hall, challenges: Challenges, shelf: Shelf, admin_token: str
    ) -> None:
        self._services = services
        self._archive = archive
        self._hall = hall
        self._challenges = challenges
        self._shelf = shelf
        self._admin_token = admin_token
        self._runs: dict[str, LadderRun] = {}
        self._turnstile = asyncio.Lock()
        self._ended_while_loading: list[Referee] | None = None
        hall.on_end.append(self._match_ended)

    async def open(self, organiser: Connection, request: requests.OpenLadder, reply: Reply) -> None:
        """Create the ladder, or go on with the one of that name."""
        self._require_admin(request.admin_token)
        key = name_key(request.name)
        margin_ms = DEFAULT_MARGIN_MS if request.margin_ms is None else request.margin_ms
        game = self._shelf.find(request.game)
        terms = Terms(
            game,
            request.time,
            rated=True,
            margin_ms=margin_ms,
            ladder_key=key,
            seed=request.seed,
            public=request.public,
        )
        settings = _settings(request, terms)
        async with self._turnstile:
            run = self._runs.get(key) or await self._load(request, terms, settings)
            _require_same(run.name, run.settings, settings)
            holder = run.organiser
            if holder is not None and holder is not organiser:
                raise Refused("busy", f"the ladder {run.name} is being run by another command")
            if not organiser.present:
                return
            self._runs[key] = run
            run.organiser, run.concurrency = organiser, request.concurrency
            passes = {each.name: make_pass(self._admin_token, each.name, run.name) for each in request.entrants}
            reply.send(run.report().model_copy(update={"passes": passes}))
            self._publish(run.report())
            run.advance()

    async def _load(self, request: requests.OpenLadder, terms: Terms, settings: dict[str, Any]) -> LadderRun:
        key = name_key(request.name)
        # A match left from before a restart may end during the query, and be missed by it.
        ended: list[Referee] = []
        self._ended_while_loading = ended
        try:
            if (stored := await self._archive.ladder(key)) is None:
                _check(request, terms)
                schedule = round_robin([each.name for each in request.entrants], terms.game.seats, request.openings)
                await self._services.journal.add_ladder(key, request.name, settings, map(vars, schedule))
                stored = await self._archive.ladder(key)
                assert stored is not None
        finally:
            self._ended_while_loading = None
        run = LadderRun(stored, terms, self._hall, self._challenges)
        for referee in self._matches_of(key):
            run.adopt(referee.match)
        for referee in ended:
            if referee.match.terms.ladder_key == key:
                run.count(referee.match)
        return run

    async def close(self, request: requests.CloseLadder, reply: Reply) -> None:
        self._require_admin(request.admin_token)
        run = self._runs.get(name_key(request.name))
        if run is None:
            raise Refused("not_found", f"no ladder named {request.name} is open")
        run.pause()
        await self._retire(run)
        reply.send(run.report())

    def arrive(self, connection: Connection) -> None:
        if (run := self._runs.get(connection.identity.ladder_key or "")) is not None:
            run.advance()

    def leave(self, connection: Connection) -> None:
        for run in self._runs.values():
            if run.organiser is connection:
                run.pause()
                self._services.tasks.start(self._retire(run))

    async def _retire(self, run: LadderRun) -> None:
        """The organiser's bots go with it, so their matches are aborted rather than left to be lost on time."""
        key = name_key(run.name)
        async with self._turnstile:
            if run.organiser is None and self._runs.get(key) is run:
                await asyncio.gather(*(each.abort("the ladder was stopped") for each in self._matches_of(key)))
                del self._runs[key]

    def _matches_of(self, key: str) -> list[Referee]:
        return [referee for referee in self._hall.running.values() if referee.match.terms.ladder_key == key]

    def _match_ended(self, referee: Referee) -> None:
        if self._ended_while_loading is not None:
            self._ended_while_loading.append(referee)
        if (run := self._runs.get(referee.match.terms.ladder_key or "")) is not None:
            report = run.count(referee.match)
            if run.organiser is not None:
                run.organiser.send(report)
            self._publish(report)
            run.advance()

    def _publish(self, report: events.Ladder) -> None:
        if self._services.feed is not None:
            self._services.feed.ladder_changed(report.name, encode(report, forfeit=None))

    def _require_admin(self, token: str) -> None:
        if not same_secret(token, self._admin_token):
            raise Refused("unauthorized", "that is not this server's admin token")


def _settings(request: requests.OpenLadder, terms: Terms) -> dict[str, Any]:
    """All that must stay the same for a ladder's matches to be comparable."""
    return {
        "game": terms.game.id,
        "time": request.time.model_dump() if request.time else None,
        "margin_ms": terms.margin_ms,
        "seed": request.seed,
        "entrants": {each.name: each.version for each in request.entrants},
        "public": request.public,
        "pairs": len(request.openings),
        "openings": hashlib.sha256("\n".join(map(" ".join, request.openings)).encode()).hexdigest()[:12],
    }


def _require_same(name: str, stored: dict[str, Any], asked: dict[str, Any]) -> None:
    for setting, value in asked.items():
        if stored[setting] != value:
            raise Refused(
                "bad_message",
                f"the ladder {name} was begun with {setting} {stored[setting]}, not {value}; "
                "run it as it was, or under another name",
            )


def _check(request: requests.OpenLadder, terms: Terms) -> None:
    names = [each.name for each in request.entrants]
    if len(set(map(name_key, names))) < len(names):
        raise Refused("bad_message", "each entrant needs a name of its own")
    if any(map(is_reserved, [request.name, *names])):
        raise Refused("bad_message", "names that begin with guest- or house- are reserved")
    size = round_robin_size(len(names), terms.game.seats, len(request.openings))
    if size == 0:
        raise Refused("bad_message", f"{terms.game.id} needs at least {terms.game.seats} entrants")
    if size > limits.LADDER_MATCHES:
        raise Refused("bad_message", f"that is {size:,} matches, and a ladder has at most {limits.LADDER_MATCHES:,}")
    for opening in set(map(tuple, request.openings)):
        require_playable(terms.game, None, opening)
