"""Makes a ladder's report in pages of bounded size, and shares it among all who ask, which bounds its cost."""

import asyncio
import heapq
import time
from collections.abc import Awaitable, Callable, Collection
from typing import Literal, cast

from sqlalchemy import Connection

from ...ladder.elo import pair_stats
from ...ladder.plan import Intake
from ...ladder.ratings import Rating
from ...ladder.sprt import Sprt
from ...ladder.standings import NO_PAIRS, EntrantTotals, Pairing, Totals, listed, llr_curve, rate
from ...ladder.state import LadderState
from ...protocol import constants, events
from ...protocol.maps import HeadToHead, IntakeTerms, SprtProgress, Standing, best_first, label
from ...protocol.names import name_key
from ...protocol.timecontrol import read_time
from ...storage.background import give_way, in_background
from ...storage.read.archive import Archive
from ...storage.write.journal import wall_ms
from .stored import read_state

_SORTED_AT_ONCE = 2_000  # since one sort is one call into C, which no other thread can interrupt
_PAUSE_BETWEEN_REPORTS = 4  # times the processor time that the last one took
_KEPT_ROWS = 100_000
_KEPT_REPORTS = 32


class LadderReport:
    """A ladder at one moment. It is quick to make, and shares nothing with the state, which goes on changing."""

    def __init__(
        self,
        state: LadderState,
        status: Literal["running", "stopping"] | None = None,
        absent: Collection[int] = (),
        seconds_left: int | None = None,
        trouble: str | None = None,
    ) -> None:
        settings, totals, remaining, plan = state.settings, state.counter.totals.copy(), state.remaining(), state.plan
        intake = _intake_terms(plan.intake) if plan and plan.intake else None
        self._heading = events.Ladder(
            name=state.name,
            game=settings.game,
            time=read_time(settings.time),
            rated=settings.rated,
            games=totals.matches,
            scheduled=None if remaining is None else totals.matches + remaining,
            repeats=totals.repeats,
            standings=[],
            pairings=[],
            sprt=_progress(settings.sprt, totals) if settings.sprt else None,
            status=status or ("finished" if remaining == 0 and not (intake and intake["open"]) else "stopped"),
            seconds_left=seconds_left,
            detached=plan is not None,
            submissions=intake,
            trouble=None if plan is None else trouble or plan.trouble,
        )
        self._entrants = list(state.schedule.entrants)
        self._totals, self._anchor, self._absent = totals, state.anchor, absent
        self._listed = listed(self._entrants, totals)
        self._labels = [label(each.name, each.version, each.current) for each in self._entrants]
        self._pairings: list[Pairing] = []
        self.ratings: dict[int, Rating] = {}
        self.rows = len(self._listed) + len(totals.meetings)

    def prepare(self) -> None:
        """Do the slow part: fit the ratings, and sort the pairings. After that a page costs no more than its rows."""
        if self._heading.rated:
            met = list(self._totals.meetings)
            parts = [sorted(met[at : at + _SORTED_AT_ONCE]) for at in range(0, len(met), _SORTED_AT_ONCE)]
            self._pairings = list(heapq.merge(*parts))
            self.ratings = rate(self._entrants, self._totals, self._anchor, name_key)

    def page(self, number: int) -> events.Ladder:
        """Make one page. The first has every current entrant."""
        entrants = slice(number * constants.LADDER_ENTRANTS, (number + 1) * constants.LADDER_ENTRANTS)
        pairings = slice(number * constants.PAGE_PAIRINGS, (number + 1) * constants.PAGE_PAIRINGS)
        more = len(self._listed) > entrants.stop or len(self._pairings) > pairings.stop
        return self._with_rows(self._listed[entrants], self._pairings[pairings], more)

    def whole(self) -> events.Ladder:
        return self._with_rows(self._listed, self._pairings, more=False)

    def versions_of(self, key: str) -> list[Standing]:
        """The rows of all versions of the entrant whose name has this key."""
        return [self._standing(index) for index in sorted(self._listed) if name_key(self._entrants[index].name) == key]

    def elo_by_version(self) -> dict[tuple[str, str | None], float]:
        """The ratings, by name and version."""
        return {(self._entrants[i].name, self._entrants[i].version): each.elo for i, each in self.ratings.items()}

    def _with_rows(self, entrants: list[int], pairings: list[Pairing], more: bool) -> events.Ladder:
        standings, met = best_first(map(self._standing, entrants)), list(map(self._head_to_head, pairings))
        return self._heading.model_copy(update={"standings": standings, "pairings": met, "more": more})

    def _standing(self, index: int) -> Standing:
        entrant, rating = self._entrants[index], self.ratings.get(index)
        totals = self._totals.entrants.get(index, EntrantTotals())
        row = Standing(
            name=self._labels[index],
            version=entrant.version,
            fixed=entrant.fixed,
            current=entrant.current,
            absent=index in self._absent,
            games=totals.matches,
            wins=totals.wins,
            draws=totals.draws,
            losses=totals.losses,
            points=totals.points,
            forfeits=dict(totals.forfeits),
            time_losses=totals.forfeits["time"],
            elo=_rounded(rating.elo) if rating else None,
            elo_error=_rounded(rating.error) if rating else None,
        )
        if not self._heading.rated:
            row["utility"] = _rounded(totals.utility / totals.played_out) if totals.played_out else None
        return row

    def _head_to_head(self, pairing: Pairing) -> HeadToHead:
        give_way()
        totals = self._totals
        wins, draws, losses = totals.meetings[pairing]
        pentanomial = totals.pentanomials.get(pairing, NO_PAIRS)
        # A sequential test has left its repeated pairs out already.
        stats = pair_stats(pentanomial, 1 if totals.llrs else totals.weight(pairing))
        a, b = (self._labels[index] for index in pairing)
        row = {"a": a, "b": b, "wins": wins, "draws": draws, "losses": losses, "pentanomial": list(pentanomial)}
        row |= {name: _rounded(value) for name, value in vars(stats).items()}
        row |= {"llr": _rounded(totals.llrs[-1]) if totals.llrs else None, "verdict": totals.verdict}
        return cast(HeadToHead, row)


def _intake_terms(intake: Intake) -> IntakeTerms:
    is_open = intake.is_open(wall_ms())
    return IntakeTerms(deadline_ms=intake.deadline_ms, per_day=intake.per_day, options=intake.options, open=is_open)


def _progress(sprt: Sprt, totals: Totals) -> SprtProgress:
    progress = {"curve": llr_curve(totals), "verdict": totals.verdict, "exhausted": totals.exhausted}
    return cast(SprtProgress, {**vars(sprt), "bounds": list(sprt.bounds), **progress})


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4) + 0.0  # never -0.0


def read_report(connection: Connection, name: str) -> LadderReport:
    """Read the report of a ladder that is not running. Raises `Refused` if there is none."""
    state = read_state(connection, name)
    state.schedule.fill(state.ready_pairs())  # its server may have died while doing that
    state.list_unplayed()
    report = LadderReport(state)
    report.prepare()
    return report


class LiveReports:
    """The reports of one running ladder."""

    def __init__(self, begin_report: Callable[[], Awaitable[LadderReport]]) -> None:
        self.elo: dict[int, float] = {}  # by entrant, as of the last report
        self.cost_s = 0.0  # of the last report
        self._begin_report = begin_report
        self._making = asyncio.Lock()
        self._begun = 0  # how many reports have been
        self._latest: tuple[int, LadderReport, events.Ladder] | None = None  # which it was, and its first page
        self._made_at_s = 0.0

    async def page(self, number: int = 0) -> events.Ladder:
        """Get a page. The first is never older than the call, and the others go on from the last first page."""
        _, report, first = await self._fresh() if number == 0 or self._latest is None else self._latest
        return first if number == 0 else await in_background(report.page, number)

    async def report(self) -> LadderReport:
        return (await self._fresh())[1]

    async def _fresh(self) -> tuple[int, LadderReport, events.Ladder]:
        begun_before = self._begun
        async with self._making:  # all who wait here share the next report
            if self._latest is None or self._latest[0] <= begun_before:
                self._latest = await self._make()
            return self._latest

    async def _make(self) -> tuple[int, LadderReport, events.Ladder]:
        await asyncio.sleep(self._made_at_s + _PAUSE_BETWEEN_REPORTS * self.cost_s - time.monotonic())
        self._begun += 1
        report = await self._begin_report()
        first, self.cost_s = await in_background(_timed_first_page, report)
        self._made_at_s = time.monotonic()
        self.elo = {index: rating.elo for index, rating in report.ratings.items()}
        return self._begun, report, first


def _timed_first_page(report: LadderReport) -> tuple[events.Ladder, float]:
    began_s = time.thread_time()
    report.prepare()
    return report.page(0), time.thread_time() - began_s


class StoppedReports:
    """The reports of the stopped ladders that were last asked for. One is read at a time, which bounds memory."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._kept: dict[str, LadderReport] = {}  # the most recently used last
        self._reading = asyncio.Lock()
        self._being_read: str | None = None

    async def report(self, key: str) -> LadderReport:
        """Raises `Refused` if there is no such ladder."""
        if key not in self._kept:
            async with self._reading:
                while key not in self._kept:
                    await self._read(key)
        self._kept[key] = report = self._kept.pop(key)
        return report

    async def _read(self, key: str) -> None:
        self._being_read = key
        report = await self._archive.read(read_report, key)
        if self._being_read == key:
            kept, room = self._kept, _KEPT_ROWS - report.rows
            while kept and (len(kept) >= _KEPT_REPORTS or sum(each.rows for each in kept.values()) > room):
                del kept[next(iter(kept))]
            kept[key] = report

    def forget(self, key: str) -> None:
        """Drop a report, since what is stored of its ladder has changed. A reading that is under way begins again."""
        self._kept.pop(key, None)
        if self._being_read == key:
            self._being_read = None
