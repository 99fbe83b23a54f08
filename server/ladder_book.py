"""All that is known of one ladder, whether it runs or not: its settings, schedule and results."""

from __future__ import annotations

import asyncio
from collections.abc import Collection

from ..games import Game, load_game
from ..games.catalog import with_seed
from ..ladder import report
from ..ladder.ratings import Rating, fit
from ..ladder.schedule import Entrant, Fixture, Schedule, count_groups
from ..ladder.sprt import Sprt
from ..ladder.standings import Outcome, Tally
from ..protocol import events
from ..protocol.errors import Refused
from ..protocol.names import name_key
from ..protocol.timecontrol import read_time
from ..records.match import FORFEITS
from ..storage.archive import Archive
from ..storage.rows import Ending, StoredLadder
from .match import Rulings, Terms


class LadderBook:
    def __init__(self, stored: StoredLadder) -> None:
        self.name = stored.name
        self.key = name_key(stored.name)
        self.settings = settings = stored.settings
        self.openings = stored.openings
        self.anchor = stored.anchor
        self.standing = settings["pairs"] is None
        self.sprt = settings["sprt"] and Sprt(**settings["sprt"])
        self.game: str = settings["game"]
        self.time = read_time(settings["time"])
        self.rated: bool = settings.get("rated", True)
        self.set_aside: set[int] = set()  # fixtures at which the game's code has failed, until it is next opened
        seats = settings.get("seats") or load_game(self.game).seats
        fixtures = (
            Fixture(row["number"], row["pair"], tuple(row["players"]), row["opening"]) for row in stored.fixtures
        )
        self.schedule = Schedule(seats, (Entrant(**row) for row in stored.entrants), fixtures)
        self._endings = stored.endings
        self._recount()

    def _recount(self) -> None:
        self.tally = Tally(self.sprt)
        for number, ending in sorted(self._endings.items()):
            self.tally.add(self.schedule.fixtures[number], _outcome(ending, self.rated))
        self.list_unplayed()

    def list_unplayed(self, first: int = 0) -> None:
        """Call it when the schedule has changed: from `first` on, if fixtures were only added."""
        added = (each for each in self.schedule.fixtures[first:] if self.schedule.is_current(each))
        unplayed = {
            each.number: each
            for each in added
            if each.number not in self._endings and each.number not in self.set_aside
        }
        self.unplayed: dict[int, Fixture] = self.unplayed | unplayed if first else unplayed

    def record(self, number: int, ending: Ending) -> None:
        if number not in self._endings:
            self._endings[number] = ending
            self.unplayed.pop(number, None)
            self.tally.add(self.schedule.fixtures[number], _outcome(ending, self.rated))

    def void(self, number: int) -> None:
        """The fixture goes back on the schedule."""
        self._endings.pop(number, None)
        self._recount()

    def put_aside(self, number: int) -> None:
        self.set_aside.add(number)
        self.unplayed.pop(number, None)

    def terms_of(self, fixture: Fixture, game: Game) -> Terms:
        opening, settings = self.openings[fixture.opening % len(self.openings)], self.settings
        return Terms(
            with_seed(game, opening.get("seed")),
            self.time,
            rated=self.rated,
            start=opening["start"],
            opening=tuple(opening["moves"]),
            margin_ms=settings["margin_ms"],
            ladder_key=self.key,
            fixture=fixture.number,
            seed=opening.get("seed", settings["seed"]),
            rulings=Rulings(settings["win_score"], settings["most_plies"]),
            public=settings["public"],
        )

    def remaining(self) -> int | None:
        """Matches still to play, with those whose openings have yet to come. None if there is no end."""
        if self.standing:
            return None
        if self.tally.verdict is not None:
            return 0
        unscheduled_pairs: int = max(0, self.settings["pairs"] - len(self.openings))
        seats = self.schedule.seats
        return (
            len(self.unplayed)
            + len(self.set_aside)
            + unscheduled_pairs * count_groups(self.schedule.entrants, seats) * seats
        )

    def ratings(self) -> dict[int, Rating]:
        if not self.rated:
            return {}
        entrants = enumerate(self.schedule.entrants)
        wanted = self.anchor and name_key(self.anchor["name"])
        index = next((index for index, each in entrants if each.current and name_key(each.name) == wanted), None)
        return fit(self.tally.meetings, None if index is None or not self.anchor else (index, self.anchor["elo"]))

    def report(self, absent: Collection[int] = ()) -> events.Ladder:
        remaining, entrants, sprt = self.remaining(), self.schedule.entrants, None
        if self.sprt:
            curve = report.llr_curve(self.tally)
            sprt = vars(self.sprt) | {"bounds": list(self.sprt.bounds), "curve": curve, "verdict": self.tally.verdict}
        standings = report.standings(entrants, self.tally, self.ratings(), absent)
        return events.Ladder(
            name=self.name,
            game=self.game,
            time=self.time,
            rated=self.rated,
            games=self.tally.games,
            scheduled=None if remaining is None else self.tally.games + remaining,
            repeats=self.tally.repeats,
            standings=standings if self.rated else report.by_utility(standings, entrants, self.tally),
            pairings=report.pairings(entrants, self.tally) if self.rated else [],
            sprt=sprt,
            status="finished" if remaining == 0 else "stopped",
            seconds_left=None,
        )


async def read_book(archive: Archive, name: str) -> LadderBook:
    """Raises `Refused`."""
    stored = await archive.ladder(name_key(name))
    if stored is None:
        raise Refused("not_found", "there is no such ladder")

    def read() -> LadderBook:
        import numpy  # noqa: F401  # for the fit. It is too slow to import on the loop.

        return LadderBook(stored)

    return await asyncio.to_thread(read)


def _outcome(ending: Ending, rated: bool) -> Outcome:
    """In a ladder that is not `rated`, no match is, and all count."""
    result = ending.result
    forfeit = (result.at_fault, result.reason) if result.reason in FORFEITS and result.at_fault is not None else None
    return Outcome(result.scores or (), ending.line or "", forfeit, ending.rated or not rated, result.utilities)
