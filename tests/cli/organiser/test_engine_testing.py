"""The conditions that engine authors ask of a ladder: periods, time odds, draws by score and shuffled openings."""

from pathlib import Path

import pytest

from plyhall.bots.spec import parse_bot
from plyhall.cli.organiser.entrants import BotRules, Entrants, Lineup
from plyhall.games import load_game
from plyhall.records import MatchRecord
from plyhall.records.writing import write_match
from tests.records.samples import records
from tests.support.commands import plyhall, plyhall_json, wait_until

pytestmark = pytest.mark.slow

COMMON = {"base_ms": 60_000, "increment_ms": 500, "moves": 2}
OWN = {"base_ms": 30_000, "increment_ms": 0, "moves": 3}
BOTS = ["--bot=search,depth=2,name=full,ponder=on", "--bot=search,depth=2,name=half,clock=3/30s"]
TERMS = ["--clock=2/60s+0.5s", "--draw-score=10000", "--draw-plies=8", "--openings=book.txt", "--opening-order=random"]
LADDER = ["ladder", "chess", *BOTS, *TERMS, "--name=odds", "--seed=1"]
BOOK = [f"{file}2{file}3" for file in "abcdefgh"]


def require_terms(matches):
    for match in matches:
        times = [OWN if name == "half" else COMMON for name in match["players"]]
        assert (match["time"], match["times"]) == (times[0], times)
        assert (match["reason"], match["scores"], len(match["moves"])) == ("adjudicated", [0.5, 0.5], 9)
        own = match["plies"][2 - match["players"].index("half") :: 2]
        assert own[2]["clock_ms"] == 60_000 - sum(ply["think_ms"] for ply in own[:3])


def test_they_hold_when_a_ladder_is_continued_and_come_back_from_an_export():
    Path("book.txt").write_text("\n".join(BOOK))
    plyhall(*LADDER, "--pairs=1")
    plyhall(*LADDER, "--pairs=2")
    require_terms(matches := plyhall_json("matches"))
    openings = {each["moves"][0] for each in matches}
    assert len(openings) == 2
    assert openings != set(BOOK[:2])

    pgn = "".join(write_match(MatchRecord(**each), "pgn") for each in matches)
    assert '[WhiteTimeControl "2/60+0.5"]\n[BlackTimeControl "3/30"]' in pgn
    assert "[TimeControl" not in pgn
    assert [each.times for each in records(pgn)] == [each["times"] for each in matches]
    Path("one.jsonl").write_text(write_match(MatchRecord(**matches[0]), "jsonl"))
    plyhall("import", "one.jsonl", "--db=other.db")
    assert plyhall_json("matches", "--db=other.db") == matches[:1]


def test_they_hold_on_a_worker_and_in_a_final_round(serve):
    Path("book.txt").write_text("\n".join(BOOK))
    serve("--no-house-bots", "--workers=1")
    plyhall(*LADDER, "--pairs=1", "--detach")
    wait_until(lambda: plyhall_json("standings", "odds")[0]["games"] == 2, patience_s=90)
    plyhall("admin", "final-round", "odds", "--name=final", "--pairs=1")
    wait_until(lambda: plyhall_json("standings", "final")[0]["games"] == 2, patience_s=90)
    require_terms(plyhall_json("matches"))


def test_a_bot_with_another_clock_is_another_version_however_the_clock_is_spelled():
    plain, minute, sixty = (parse_bot(f"random{each}").version() for each in ("", ",clock=1m", ",clock=60s+0"))
    assert plain != minute == sixty


@pytest.mark.parametrize(("first", "cores"), [("search,threads=2", 2), ("search,threads=2,ponder=on", 3)])
def test_a_match_in_which_a_bot_ponders_is_given_cores_for_both(first, cores):
    lineup = Lineup([first, "search", "mcts"], [], [], [])
    assert Entrants(load_game("chess"), lineup, BotRules(None, None), Path()).cores_for_a_match() == cores
