"""A report's rows, made with no server."""

import pytest

from plyhall.ladder.schedule import Entrant
from plyhall.ladder.sprt import Sprt
from plyhall.ladder.standings import FixtureResult
from plyhall.protocol.maps import HeadToHead, SprtProgress, Standing, entrant_name
from plyhall.server.ladders.reports import LadderReport
from tests.ladder.samples import entrants_of, state_of


def report_of(state):
    report = LadderReport(state)
    report.prepare()
    return report.whole()


def test_each_row_has_the_fields_that_its_type_promises():
    state = state_of(entrants_of("ab"), sprt=Sprt(0, 5))
    state.record(0, FixtureResult([1, 0], ""))
    report = report_of(state)
    for row, kind in [(report.standings[0], Standing), (report.pairings[0], HeadToHead), (report.sprt, SprtProgress)]:
        assert row.keys() == kind.__required_keys__


@pytest.mark.parametrize("version", ["1", "me@example.org", ""])
def test_an_earlier_version_is_told_apart_and_its_bot_is_still_known(version):
    state = state_of([Entrant("a", version), Entrant("b", "1")])
    state.record(0, FixtureResult([1, 0], ""))
    state.schedule.enrol(Entrant("a", "2"))
    names = {row["name"]: entrant_name(row) for row in report_of(state).standings}
    assert names == {f"a@{version}": "a", "a": "a", "b": "b"}
