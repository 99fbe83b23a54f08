"""Repeated matches and anchors, as a ladder's report shows them."""

import pytest

from tests.server.ladders.test_ladders import enter, next_match, open_ladder

pytestmark = pytest.mark.slow

OPENINGS = [{"moves": [column]} for column in "1234"]
SPRT = {"elo0": 0, "elo1": 100}


async def play_out(server, name, pairs, losers="bb", **changes):
    """Each match is resigned at once, by `losers` in turn, until the ladder has finished. Returns its last report."""
    organiser, report = await open_ladder(server, name=name, pairs=pairs, **changes)
    bots = dict(zip("ab", await enter(server, report), strict=True))
    while report["status"] != "finished":
        match = (await next_match(bots.values(), by=name))["match"]
        await bots[losers[report["games"] % len(losers)]].ask("resign", match=match)
        report = await organiser.ask("ladder", name=name)
    return report


async def test_a_sequential_test_counts_a_repeated_pair_once(server):
    report = await play_out(server, "test", 4, openings=OPENINGS[:2] * 2, sprt=SPRT)
    (pairing,) = report["pairings"]
    assert (pairing["pentanomial"], pairing["verdict"], report["repeats"]) == ([0, 0, 0, 0, 2], None, 4)


async def test_a_sequential_test_that_meets_only_repeats_ends_with_no_verdict(server, monkeypatch):
    monkeypatch.setattr("plyhall.ladder.standings.MOST_REPEATS_IN_A_ROW", 3)
    report = await play_out(server, "test", 30, openings=OPENINGS[:1] * 30, sprt=SPRT)
    assert (report["games"], report["sprt"]["verdict"], report["sprt"]["exhausted"]) == (8, None, True)


async def test_playing_the_same_matches_again_narrows_no_error_bar(server):
    def figures(report):
        (pairing,) = report["pairings"]
        names = ("elo", "elo_error", "normalised_elo", "normalised_error", "los")
        return [pairing[name] for name in names] + [row[name] for row in report["standings"] for name in names[:2]]

    once = await play_out(server, "once", 4, "bbbabaab", openings=OPENINGS)
    thrice = await play_out(server, "thrice", 12, "bbbabaab", openings=OPENINGS * 3)
    assert (once["games"], thrice["games"]) == (8, 24)
    assert figures(thrice) == pytest.approx(figures(once), abs=0.001)


@pytest.mark.parametrize("pairs", [1, None])
async def test_an_anchor_that_is_no_entrant_is_refused_and_nothing_is_stored(server, pairs):
    organiser, answer = await open_ladder(server, pairs=pairs, anchor={"name": "aa", "elo": 1000})
    assert answer["type"] == "error"
    assert "the anchor aa is not an entrant; they are a, b" in answer["message"]
    assert (await organiser.ask("ladders"))["ladders"] == []


async def test_an_anchor_holds_while_its_new_version_has_not_played(server):
    await play_out(server, "Cup", 1)
    organiser, _ = await open_ladder(server, name="other")
    await organiser.ask("close_ladder", name="cup")
    entrants = [{"name": "a", "version": "2"}, {"name": "b", "version": "1"}]
    _, report = await open_ladder(server, entrants=entrants, anchor={"name": "a", "elo": 1000})
    assert {"name": "a@1", "elo": 1000}.items() <= report["standings"][0].items()
