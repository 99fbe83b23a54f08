import csv

import pytest

from plyhall.protocol import events
from plyhall.server.course.sheets import grade_sheet, graded_version


@pytest.mark.parametrize(("matches", "place"), [(1, 2), (0, 1)])
def test_the_current_version_is_graded_once_it_has_played(matches, place):
    versions = [{"current": False, "games": 2}, {"current": False, "games": 4}, {"current": True, "games": matches}]
    assert graded_version(versions) is versions[place]


def test_points_against_a_replaced_version_do_not_count():
    def row(name, wins, losses):
        counts = {"games": wins + losses, "wins": wins, "draws": 0, "losses": losses, "points": wins, "forfeits": {}}
        return {
            "name": name,
            "version": "1",
            "fixed": False,
            "current": "@" not in name,
            "elo": 0,
            "elo_error": 0,
        } | counts

    met = [("early", "cy@1", 2, 0), ("early", "cy", 1, 1), ("late", "cy", 1, 1)]
    report = events.Ladder.model_construct(
        standings=[row("early", 3, 1), row("late", 1, 1), row("cy", 2, 2), row("cy@1", 0, 2)],
        pairings=[{"a": a, "b": b, "wins": wins, "draws": 0, "losses": losses} for a, b, wins, losses in met],
        scheduled=6,
        games=6,
        status="finished",
    )
    rows = csv.DictReader(grade_sheet(report, [], []).csv.splitlines())
    assert [(each["name"], each["games"], each["score"]) for each in rows][:2] == [
        ("early", "2", "0.5"),
        ("late", "2", "0.5"),
    ]
