"""Plays one ladder's schedule, as its entrants have room."""

from __future__ import annotations

import asyncio
from collections import Counter
from dataclasses import replace
from itertools import islice

from ..ladder.schedule import Fixture
from ..ladder.standings import Tally
from ..protocol import events
from ..protocol.names import name_key
from ..records.match import FORFEITS
from ..storage.rows import StoredLadder
from .challenges import Challenge, Challenges
from .connection import Connection, Identity
from .hall import Hall
from .match import Match, Terms

# How far down the schedule to look for a fixture whose entrants are free.
_LOOK_AHEAD = 1000
_AFTER_A_DECLINE_S = 0.5


class LadderRun:
    """Each fixture goes out as a challenge, so no clock starts before every entrant has said that it is ready."""

    def __init__(self, stored: StoredLadder, terms: Terms, hall: Hall, challenges: Challenges) -> None:
        self.name = stored.name
        self.settings = stored.settings
        self.organiser: Connection | None = None  # no match begins without one
        self.concurrency = 1
        self._terms = terms
        self._hall = hall
        self._challenges = challenges
        self._tally = Tally(list(stored.settings["entrants"]))
        self._scheduled = len(stored.fixtures)
        self._unplayed = {
            row["number"]: Fixture(row["number"], row["pair"], tuple(row["players"]), tuple(row["opening"]))
            for row in stored.fixtures
        }
        for number, (scores, out_of_time) in stored.results.items():
            self._tally.add(self._unplayed.pop(number), scores, out_of_time)
        self._busy: dict[int, Challenge | None] = {}

    def adopt(self, match: Match) -> None:
        """Count a running match as its fixture's: it began before a restart."""
        if match.terms.fixture is not None:
            self._busy[match.terms.fixture] = None

    def report(self) -> events.Ladder:
        return events.Ladder(
            name=self.name,
            game=self._terms.game.id,
            games=self._tally.games,
            scheduled=self._scheduled,
            standings=self._tally.standings(),
            pairings=self._tally.pairings(),
        )

    def advance(self) -> None:
        if self.organiser is None:
            return
        engaged = Counter(name for number in self._busy for name in self._unplayed[number].players)
        for fixture in list(islice(self._unplayed.values(), _LOOK_AHEAD)):
            if len(self._busy) >= self.concurrency:
                return
            if fixture.number not in self._busy and all(engaged[name] < self._room(name) for name in fixture.players):
                engaged.update(fixture.players)
                self._propose(fixture)

    def _identity(self, name: str) -> Identity:
        return Identity(name_key(name), self._terms.ladder_key)

    def _room(self, name: str) -> int:
        connections = self._hall.connections(self._identity(name))
        return sum(each.capacity or 1 for each in connections if each.plays(self._terms.game.id))

    def _propose(self, fixture: Fixture) -> None:
        def dropped() -> None:
            del self._busy[fixture.number]
            asyncio.get_running_loop().call_later(_AFTER_A_DECLINE_S, self.advance)

        terms = replace(self._terms, opening=fixture.opening, fixture=fixture.number)
        challenge = Challenge(terms, self.name, list(map(self._identity, fixture.players)), on_dropped=dropped)
        self._busy[fixture.number] = challenge
        self._challenges.propose(challenge)

    def count(self, match: Match) -> events.Ladder:
        """Take in a match that has ended. A fixture with no result stays on the schedule."""
        number, result = match.terms.fixture, match.result
        if number is not None:
            self._busy.pop(number, None)
        if number not in self._unplayed or result is None or result.scores is None:
            return self.report()
        self._tally.add(self._unplayed.pop(number), result.scores, result.at_fault if result.reason == "time" else None)
        forfeit = f"match {match.id}: {result.detail}" if result.reason in FORFEITS else None
        return self.report().model_copy(update={"forfeit": forfeit})

    def pause(self) -> None:
        self.organiser = None
        for challenge in list(self._busy.values()):
            if challenge is not None:
                self._challenges.drop(challenge)
