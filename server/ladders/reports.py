"""A ladder's report, in pages of bounded size. All the work on it is done in the background."""

from __future__ import annotations

import asyncio
import heapq
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection

from ...ladder import standings
from ...ladder.ratings import Rating
from ...ladder.results import Pairing, Totals
from ...ladder.schedule import Entrant
from ...protocol import events, limits
from ...protocol.names import name_key
from ...storage.background import give_way, in_background
from ...storage.read.archive import Archive
from .stored import LadderState, read_state

_SORTED_AT_ONCE = 2_000  # since one sort is one call into C, which no other thread can interrupt
_KEPT_ROWS = 100_000
_KEPT_REPORTS = 32


@dataclass(frozen=True)
class Snapshot:
    """A ladder at one moment. It is quick to take, and shares nothing with the book that changes."""

    heading: events.Ladder  # with no rows
    entrants: list[Entrant]
    totals: Totals
    anchor: dict[str, Any] | None
    absent: Collection[int]


def take_snapshot(
    state: LadderState,
    status: Literal["running", "stopping"] | None = None,
    absent: Collection[int] = (),
    seconds_left: int | None = None,
) -> Snapshot:
    totals, remaining, sprt = state.counter.totals.copy(), state.remaining(), None
    if state.sprt:
        sprt = vars(state.sprt) | {"bounds": list(state.sprt.bounds), "curve": standings.llr_curve(totals)}
        sprt |= {"verdict": totals.verdict, "exhausted": totals.exhausted}
    heading = events.Ladder(
        name=state.name,
        game=state.game,
        time=state.time,
        rated=state.rated,
        games=totals.games,
        scheduled=None if remaining is None else totals.games + remaining,
        repeats=totals.repeats,
        standings=[],
        pairings=[],
        sprt=sprt,
        status=status or ("finished" if remaining == 0 else "stopped"),
        seconds_left=seconds_left,
    )
    return Snapshot(heading, list(state.schedule.entrants), totals, state.anchor, absent)


class LadderReport:
    """Making one fits the ratings. After that, a page costs no more than its rows."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._listed = standings.listed(snapshot.entrants, snapshot.totals)
        self._pairings: list[Pairing] = []
        self.ratings: dict[int, Rating] | None = None
        if snapshot.heading.rated:
            met = list(snapshot.totals.meetings)
            parts = [sorted(met[at : at + _SORTED_AT_ONCE]) for at in range(0, len(met), _SORTED_AT_ONCE)]
            self._pairings = list(heapq.merge(*parts))
            self.ratings = standings.ratings(snapshot.entrants, snapshot.totals, self._anchor())
        self.rows = len(self._listed) + len(snapshot.totals.meetings)

    def _anchor(self) -> tuple[int, float] | None:
        """The anchor's current version, or while that has not played, its latest that has."""
        entrants, anchor = self._snapshot.entrants, self._snapshot.anchor
        if anchor is None:
            return None
        key = name_key(anchor["name"])
        versions = [index for index in self._snapshot.totals.rows if name_key(entrants[index].name) == key]
        return (max(versions, key=lambda index: (entrants[index].current, index)), anchor["elo"]) if versions else None

    def page(self, number: int) -> events.Ladder:
        """The first has every current entrant."""
        players, pairings = limits.LADDER_ENTRANTS, limits.PAGE_PAIRINGS
        after = number + 1
        return self._with_rows(
            self._listed[number * players : after * players],
            self._pairings[number * pairings : after * pairings],
            more=len(self._listed) > after * players or len(self._pairings) > after * pairings,
        )

    def whole(self) -> events.Ladder:
        return self._with_rows(self._listed, self._pairings, more=False)

    def _with_rows(self, listed: list[int], pairings: list[Pairing], more: bool) -> events.Ladder:
        entrants, totals, absent = self._snapshot.entrants, self._snapshot.totals, self._snapshot.absent
        listed_rows = (standings.standing(index, entrants[index], totals, self.ratings, absent) for index in listed)
        met = []
        for pairing in pairings:
            give_way()
            met.append(standings.pairing_row(entrants, totals, pairing))
        rows = {"standings": standings.best_first(listed_rows), "pairings": met}
        return self._snapshot.heading.model_copy(update=rows | {"more": more})


def read_report(connection: Connection, name: str) -> LadderReport:
    """Of a ladder that is not running. For `Archive.read`. Raises `Refused`."""
    state = read_state(connection, name)
    state.schedule.fill(state.ready_pairs())  # its server may have died while doing that
    state.list_unplayed()
    return LadderReport(take_snapshot(state))


class StoppedReports:
    """The reports of the stopped ladders that were last asked for. One is read at a time, which bounds memory."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._kept: dict[str, LadderReport] = {}  # the most recently used last
        self._reading = asyncio.Lock()
        self._being_read: str | None = None

    async def page(self, key: str, number: int) -> events.Ladder:
        """Raises `Refused`."""
        if key not in self._kept:
            async with self._reading:
                while key not in self._kept:
                    await self._read(key)
        self._kept[key] = found = self._kept.pop(key)
        return await in_background(found.page, number)

    async def _read(self, key: str) -> None:
        self._being_read = key
        found = await self._archive.read(read_report, key)
        if self._being_read == key:
            while self._kept and (
                len(self._kept) >= _KEPT_REPORTS
                or sum(each.rows for each in (*self._kept.values(), found)) > _KEPT_ROWS
            ):
                del self._kept[next(iter(self._kept))]
            self._kept[key] = found

    def forget(self, key: str) -> None:
        """Call it when what is stored of a ladder has changed. A reading that is under way begins again."""
        self._kept.pop(key, None)
        if self._being_read == key:
            self._being_read = None
