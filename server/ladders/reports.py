"""Makes a ladder's report, in pages of bounded size."""

import heapq
from collections.abc import Collection
from typing import Literal, cast

from sqlalchemy import Connection

from ...ladder.elo import pair_stats
from ...ladder.ratings import Rating
from ...ladder.sprt import Sprt
from ...ladder.standings import NO_PAIRS, EntrantTotals, Pairing, Totals, listed, llr_curve, rate
from ...ladder.state import LadderState
from ...protocol import constants, events
from ...protocol.maps.ladders import HeadToHead, SprtProgress, Standing, best_first, label
from ...protocol.names import name_key
from ...protocol.timecontrol import read_time
from ...storage.background import give_way
from .stored import read_state

_SORTED_AT_ONCE = 2_000  # since one sort is one call into C, which no other thread can interrupt


class LadderReport:
    """A ladder at one moment. It is quick to make, and shares nothing with the state, which goes on changing."""

    def __init__(
        self,
        state: LadderState,
        status: Literal["running", "stopping"] | None = None,
        absent: Collection[int] = (),
        seconds_left: int | None = None,
    ) -> None:
        settings, totals, remaining = state.settings, state.counter.totals.copy(), state.remaining()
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
            status=status or ("finished" if remaining == 0 else "stopped"),
            seconds_left=seconds_left,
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
