import pytest

from plyhall.ladder.history import rating_history
from plyhall.ladder.plan import Intake
from plyhall.ladder.ratings import fit

HOUR_MS = 3_600_000


def test_a_deadline_is_met_at_its_very_moment_and_an_extension_never_brings_it_forward():
    intake = Intake("", deadline_ms=100, extensions={"ada": 200, "bo": 50})
    assert [intake.refusal(name, 100, []) for name in ("ada", "bo", "cy")] == [None] * 3
    assert [intake.refusal(name, 101, []) is None for name in ("ada", "bo", "cy")] == [True, False, False]
    assert (intake.is_open(200), intake.is_open(201)) == (True, False)
    assert intake.with_extension("ada", None).deadline_of("ada") == 100


def test_the_limit_is_for_any_24_hours():
    intake, earlier_ms = Intake("", per_day=2), [0, 10 * HOUR_MS]
    assert "the limit is 2 in 24 hours" in intake.refusal("ada", 24 * HOUR_MS - 1, earlier_ms)
    assert intake.refusal("ada", 24 * HOUR_MS, earlier_ms) is None


def test_a_rating_history_ends_at_the_rating_of_the_standings():
    ratings = fit({("ada", "x"): (7, 1, 2), ("ada", "y"): (2, 0, 8), ("bo", "x"): (5, 0, 5), ("bo", "y"): (1, 0, 9)})
    scores = [("x", 1)] * 7 + [("x", 0.5)] + [("x", 0)] * 2 + [("y", 1)] * 2 + [("y", 0)] * 8
    history = list(rating_history([[(ratings[name].elo, score)] for name, score in scores], 0, most=5))
    assert [count for count, _ in history] == [5, 10, 15, 20]
    assert history[-1][1] == pytest.approx(ratings["ada"].elo, abs=0.1)
