"""Bots with several threads."""

import os
import textwrap
from pathlib import Path

import psutil
import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.turn import Turn
from plyhall.cli.organiser.entrants import BotRules, Entrants, Lineup
from plyhall.cli.organiser.flags import _concurrency
from plyhall.games import add_game, load_game
from plyhall.games.contract import open_moves
from tests.support import needs
from tests.support.commands import alive, plyhall, plyhall_json, wait_until
from tests.support.sandboxes import linux_only

EXAMPLES = needs.ROOT / "examples"
PATIENCE_MS = 30_000  # for a search that is to be ended by what its followers do


def turn_in(game, moves=(), start=None):
    state = game.replay(start, moves)[-1]
    return state, Turn("match", game.id, start, list(moves), open_moves(state), state.turn, hard_ms=PATIENCE_MS)


def children():
    return set(alive(psutil.Process().children()))


def test_threads_count_in_the_version_the_cores_and_the_memory():
    one, also_one, four = map(parse_bot, ("search", "search,threads=1", "search,threads=4"))
    assert one.version() == also_one.version() != four.version()
    assert (one.core_limit, four.core_limit) == (1, 4)
    assert four.memory_limit_mib > one.memory_limit_mib


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("search,threads=0", "from 1 to 64"),
        ("random,threads=2", "no option threads"),
        (f"{EXAMPLES}/playout_bot.py,require=choose,threads=2", "give cores="),
    ],
)
def test_threads_that_make_no_sense_are_refused(text, complaint):
    with pytest.raises(BadBot, match=complaint):
        parse_bot(text)


def test_followers_last_for_a_match_and_end_with_their_chooser():
    before, game = children(), load_game("connect4")
    chooser = MoveChooser(parse_bot("search,threads=3,depth=6,hash=1"))
    chooser.forget()
    followers = children() - before
    for moves in ([], ["4", "4"], ["4", "4", "3", "5"]):
        chooser.search(*turn_in(game, moves))
    assert len(followers) == 2
    assert children() - before == followers
    del chooser
    assert children() <= before


@pytest.mark.parametrize("bot", ["search", "mcts"])
def test_the_limit_on_nodes_is_for_all_threads_together(bot):
    report = MoveChooser(parse_bot(f"{bot},threads=3,nodes=30000,hash=1")).search(*turn_in(load_game("othello")))
    assert 10_000 <= report.nodes <= 30_000


def test_a_mate_is_found_at_its_true_distance():
    state, turn = turn_in(load_game("chess"), start="r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1")
    report = MoveChooser(parse_bot("search,threads=3,depth=12,hash=1")).search(state, turn)
    assert (report.move, report.win_in) == ("f6a6", 5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "game"),
    [
        ("search", "chess"),
        ("search", f"{EXAMPLES}/isolation.py"),
        ("search,algorithm=paranoid", "dotsandboxes,players=3"),
        (f"{EXAMPLES}/centre_bot.py", "connect4"),
        ("mcts", f"{EXAMPLES}/ur.py"),
    ],
)
def test_the_followers_join_in(bot, game, translating):
    game, chooser = add_game(game), MoveChooser(parse_bot(f"{bot},threads=2,hash=1"))
    chooser.translate(game)
    first = open_moves(game.start())[0]
    state, turn = turn_in(game, [first])
    their_nodes = []

    def has_had_help(_):
        their_nodes.append(chooser._team.hear())
        return their_nodes[-1] > 2000

    assert chooser.search(state, turn, stop=has_had_help).move in turn.legal
    assert their_nodes[-1] > 2000


@pytest.mark.slow
def test_the_followers_simulations_count_for_the_moves():
    chooser = MoveChooser(parse_bot("mcts,threads=2,hash=4"))
    theirs = []

    def has_heard(_):
        theirs.append(sum(sum(each.tallies[::4]) for each in chooser._team.findings().values()))
        return len(theirs) > 100 and theirs[-1] > 500  # the follower may be first, so let the leader search too

    report = chooser.search(*turn_in(load_game("connect4"), ["4", "4"]), stop=has_heard)
    assert sum(each.visits for each in report.candidates) == report.simulations > theirs[-1] > 500


@pytest.mark.slow
@pytest.mark.parametrize("game", [EXAMPLES / "pig.py", "dotsandboxes,players=3"])
def test_analyse_says_where_threads_are_of_no_use(game):
    assert "uses only one thread" in plyhall("analyse", game, "--depth=2", "--threads=2").stderr
    assert "only one thread" not in plyhall("analyse", game, "--nodes=500", "--bot=mcts", "--threads=2").stderr


@pytest.mark.slow
@pytest.mark.parametrize(("threads", "matches"), [(1, 8), (3, 4), (20, 1)])
def test_a_ladder_runs_fewer_matches_at_once_for_bots_with_threads(monkeypatch, threads, matches):
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    lineup = Lineup([f"search,threads={threads}", "random"], [], [], [])
    entrants = Entrants(load_game("chess"), lineup, BotRules(None, None), Path())
    assert _concurrency(None, entrants, entrants.cores_for_a_match()) == matches
    assert _concurrency(5, entrants, entrants.cores_for_a_match()) == 5


@pytest.mark.slow
def test_a_ladder_is_played_with_threads():
    bots = ["--bot=search,threads=2,depth=6,hash=1", "--bot=mcts,threads=2,nodes=5000,hash=1"]
    plyhall("ladder", "connect4", *bots, "--pairs=1")
    assert [match["reason"] for match in plyhall_json("matches")] == ["rules", "rules"]


@linux_only
@pytest.mark.slow
async def test_a_confined_bots_followers_work_are_frozen_with_it_and_end_with_it():
    source = """
        import os, tempfile, time
        leader, flag = os.getpid(), tempfile.gettempdir() + "/a follower has evaluated"
        deadline_s = time.monotonic() + 30
        def evaluate(state, seat):
            if os.getpid() != leader:
                open(flag, "w").close()
            while not os.path.exists(flag):
                assert time.monotonic() < deadline_s
                time.sleep(0.01)
            return 0
    """
    Path("mine.py").write_text(textwrap.dedent(source))
    before = children()
    async with ThinkerPool(parse_bot("mine.py,threads=18,depth=3,hash=80")) as pool:
        (thinker,) = children() - before
        family = [thinker, *thinker.children()]
        turn = turn_in(load_game("connect4"))[1]
        assert (await pool.think("match", lambda _: turn)).info["depth"] == 3
        assert len(family) == 18
        wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in family))
    wait_until(lambda: not alive(family))
