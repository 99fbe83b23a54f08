"""The queue of matches to analyse. The server only hands them to analysts, which are trusted clients."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from ...games import GameError
from ...protocol import events, requests
from ...protocol.analysis import ReviewedPly
from ...protocol.errors import Refused
from ...records import MatchRecord
from ...storage.background import give_way, in_background
from ...storage.read.archive import Archive
from ...storage.write.journal import Journal
from ..limits import Limits
from ..net.connection import Connection, Identity, Reply
from ..play.hosted_games import HostedGames
from .queries import require_found

_TRIES = 2  # so that a match which kills its analyst cannot go round for ever
_REMEMBERED_FAILURES = 100
_LONGER_WITH_ROLLS = 3  # times the limit on plies. Such a review is smaller, since its best lines have one move


@dataclass
class Job:
    """A match that waits for an analyst, or has one."""

    record: MatchRecord
    asked_by: Identity
    analyst: Connection | None = None
    tries: int = 0
    plies: dict[int, ReviewedPly] = field(default_factory=dict)


class ReviewQueue:
    def __init__(self, journal: Journal, archive: Archive, hosted_games: HostedGames, limits: Limits) -> None:
        self.jobs: dict[str, Job] = {}  # in the order of asking
        self._journal = journal
        self._archive = archive
        self._hosted_games = hosted_games
        self._limits = limits
        self._analysts: dict[Connection, Reply | None] = {}  # with the way to answer one that waits for work
        self._failures: dict[str, str] = {}

    async def ask(self, connection: Connection, request: requests.Review) -> events.Review:
        """Give a match's review, or say how far it has got. With `request.start`, queue it if need be."""
        match, is_entrant = request.match, connection.identity.ladder_key is not None
        if request.again and not connection.admin:
            raise Refused("unauthorized", "only the organiser can have a match analysed again")
        if match not in self.jobs or not self._analysts:
            if not request.again and (stored := await stored_review(self._archive, match)):
                if is_entrant:
                    raise _no_analysis()
                return stored
            record = await self._reviewable(match)
            idle = partial(events.Review, match=match, done=0, total=len(record.moves))
            if not self._analysts:
                return idle(status="no_analyst")
            if match not in self.jobs and not request.start:
                return idle(status="failed" if match in self._failures else "none", detail=self._failures.get(match))
            if is_entrant:
                raise _no_analysis()
            if match not in self.jobs:
                self._queue(record, connection.identity)
        job = self.jobs[match]
        return events.Review(
            match=match,
            status="running" if job.analyst else "queued",
            done=len(job.plies),
            total=len(job.record.moves),
            ahead=list(self.jobs).index(match),
        )

    async def _reviewable(self, match: str) -> MatchRecord:
        stored = require_found(await self._archive.match(match, reports=False))
        record = stored.summary
        if record.reason is None:
            raise Refused("bad_message", "a match is analysed only once it is over")
        most_plies = self._limits.review_plies * (_LONGER_WITH_ROLLS if stored.plies.rolls() else 1)
        if not 0 < len(record.moves) <= most_plies:
            raise Refused("bad_message", f"a match to analyse has 1 to {most_plies:,} plies")
        try:
            game = await in_background(self._hosted_games.recall, record.game)
        except GameError:
            raise Refused(
                "not_found", f"the rules of {record.game} are not loaded; give their file with --game"
            ) from None
        if game.rules_version != record.rules_version:
            raise Refused("not_found", f"the rules of {record.game} have changed since this match")
        return record

    def _queue(self, record: MatchRecord, by: Identity) -> None:
        limits = self._limits
        if len(self.jobs) >= limits.reviews:
            raise Refused("busy", f"{limits.reviews} matches are waiting to be analysed; try again later")
        if sum(job.asked_by == by for job in self.jobs.values()) >= limits.player_reviews:
            raise Refused("busy", f"you have {limits.player_reviews} matches waiting to be analysed already")
        self._failures.pop(record.match, None)
        self.jobs[record.match] = Job(record, by)
        self._hand_out()

    def take(self, analyst: Connection, reply: Reply) -> None:
        """Give an analyst a match. The answer waits until there is one."""
        self._release(analyst)
        self._analysts[analyst] = reply
        self._hand_out()

    def _hand_out(self) -> None:
        for analyst, reply in self._analysts.items():
            job = next((each for each in self.jobs.values() if each.analyst is None), None)
            if reply is not None and job is not None:
                job.analyst, job.tries = analyst, job.tries + 1
                self._analysts[analyst] = None
                fields = {"match", "game", "rules_version", "start", "moves"}
                reply.send(events.TakeReview(**job.record.model_dump(include=fields)))

    async def report(self, analyst: Connection, request: requests.Reviewed) -> None:
        job = self.jobs.get(request.match)
        if job is None or job.analyst is not analyst:
            raise Refused("not_found", "this connection is not analysing that match")
        if request.review is None:
            return self._fail(job, request.failure or "the analyst gave up")
        count = len(job.record.moves)
        if not 0 <= request.ply < count:
            raise Refused("bad_message", f"`ply` must be from 0 to {count - 1}")
        job.plies[request.ply] = request.review
        if len(job.plies) == count:
            plies = [job.plies[ply].model_dump() for ply in range(count)]
            await self._journal.add_review(request.match, request.evaluation, plies)
            self.jobs.pop(request.match, None)

    def leave(self, connection: Connection) -> None:
        if connection in self._analysts:
            del self._analysts[connection]
            self._release(connection)
            self._hand_out()

    def _release(self, analyst: Connection) -> None:
        for job in [each for each in self.jobs.values() if each.analyst is analyst]:
            if len(job.plies) < len(job.record.moves):  # or else it is being stored
                job.analyst, job.plies = None, {}
                if job.tries >= _TRIES:
                    self._fail(job, "the analyst went away twice while it worked on this match")

    def _fail(self, job: Job, why: str) -> None:
        del self.jobs[job.record.match]
        self._failures[job.record.match] = why
        if len(self._failures) > _REMEMBERED_FAILURES:
            del self._failures[next(iter(self._failures))]


async def stored_review(archive: Archive, match: str) -> events.Review | None:
    if not (stored := await archive.review(match)):
        return None
    plies = await in_background(list, _parse_plies(stored))
    return events.Review(match=match, status="done", done=len(plies), total=len(plies), plies=plies)


def _no_analysis() -> Refused:
    return Refused("unauthorized", "a ladder's entrant plays without the server's analysis")


def _parse_plies(json_array: str) -> Iterator[ReviewedPly]:
    """Parse one object at a time. One call for the whole array would hold the GIL, and so hold up play."""
    decoder, end = json.JSONDecoder(), 0
    while (start := json_array.find("{", end)) != -1:
        give_way()
        fields, end = decoder.raw_decode(json_array, start)
        yield ReviewedPly(**fields)
