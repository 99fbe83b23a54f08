import random
import signal
import time
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from plyhall.games import builtin_names
from tests.support import needs
from tests.support.commands import alive, free_port, plyhall, plyhall_json, wait_until

pytestmark = pytest.mark.slow

# It is slow only until `hurry`, so that a ladder can be interrupted, and then takes no time to finish.
SLOW = """import os, random, time
def choose(state, clock):
    time.sleep(0 if os.path.exists("hurry") else 0.03)
    return random.choice(state.moves())
"""
CUP = ["ladder", "connect4", "--move-time=5s", "--name=cup"]


def slow_ladder(*options):
    Path("slow.py").write_text(SLOW)
    return [*CUP, "--bot=slow.py,trust=on", "--bot=random", "--pairs=6", *options]


def hurry():
    Path("hurry").touch()


def played_once_each(matches):
    counts = Counter((*each["players"], *each["moves"][:4]) for each in matches if each["scores"])
    return list(counts.values()) == [1] * 12 and {each["reason"] for each in matches} <= {"rules", "aborted"}


def test_search_beats_random_and_the_matches_can_be_listed_and_replayed():
    bots = ["--bot", "search,depth=8", "--bot", "random"]
    (report,) = plyhall_json(
        "ladder", "connect4", *bots, "--pairs", 5, "--seed", 1, "--name", "First", "--concurrency", 2
    )
    assert (report["name"], report["games"]) == ("First", 10)
    assert {"name": "search", "games": 10, "time_losses": 0}.items() <= report["standings"][0].items()
    assert report["standings"][0]["wins"] == report["standings"][1]["losses"] >= 9
    assert sum(report["pairings"][0]["pentanomial"]) == 5

    matches = plyhall_json("matches", "--ladder", "first", "--game", "connect4", "--player", "RANDOM")
    seatings = Counter((*each["moves"][: each["opening"]],) for each in matches)
    assert list(seatings.values()) == [2] * 5
    assert Counter(each["players"][0] for each in matches) == {"search": 5, "random": 5}
    assert plyhall_json("matches", "--limit", 3) == matches[:3]
    assert plyhall_json("matches", "--game", "chess") == []
    assert plyhall_json("replay", matches[0]["match"]) == matches[:1]
    replay = plyhall("replay", matches[0]["match"].upper()).stdout
    assert matches[0]["detail"] in replay
    assert all(word in replay for word in ("Depth", "Table hits", "%", "wins in 1"))
    assert "there is no such match" in plyhall("replay", "nothing", code=1).stderr


@pytest.mark.parametrize("game", builtin_names())
def test_every_game_works_in_a_ladder_and_a_replay(game):
    plyhall("ladder", game, "--bot", "search,nodes=300", "--bot", "search,nodes=300", "--pairs", 1)
    second, first = plyhall_json("matches")
    assert (first["players"], first["reason"]) == (["search", "search-2"], "rules")
    assert first["moves"] == second["moves"], "equal bots that start each match afresh play the same moves"
    assert first["detail"] in plyhall("replay", first["match"]).stdout


def test_three_seats_rotate_and_a_listing_goes_past_one_page():
    plyhall("ladder", "dotsandboxes,rows=1,columns=2,players=3", *["--bot=random"] * 3, "--pairs=34")
    matches = plyhall_json("matches", "--game", "dotsandboxes")
    assert len({each["match"] for each in matches}) == 102
    assert Counter(each["players"][0] for each in matches) == {"random": 34, "random-2": 34, "random-3": 34}


@pytest.mark.parametrize("example", ["centre_bot", "playout_bot"])
def test_the_example_bots_play(example):
    bots = ["--bot", needs.ROOT / f"examples/{example}.py", "--bot", "random"]
    plyhall("ladder", "connect4", *bots, "--pairs", 1, "--move-time", "20ms", "--time-margin", "10s")
    assert [each["reason"] for each in plyhall_json("matches", "--player", example)] == ["rules", "rules"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_ladder_leaves_no_process_and_goes_on_where_it_was(background, how):
    ladder = background(*slow_ladder())
    ladder.wait_for(r"\d/12")
    family = ladder.family()
    assert len(family) == 4
    assert ladder.stop(how) == (130 if how == signal.SIGINT else -how)
    wait_until(lambda: not alive(family), patience_s=0 if how == signal.SIGINT else 10)
    assert "Traceback" not in ladder.output()
    assert how == signal.SIGKILL or {each["reason"] for each in plyhall_json("matches")} == {"rules"}

    assert "begun with time move_ms=5000, not move_ms=9" in plyhall(*slow_ladder("--move-time=9ms"), code=2).stderr
    hurry()
    assert plyhall_json(*slow_ladder())[0]["games"] == 12
    assert played_once_each(plyhall_json("matches"))


def test_after_kill_9_of_the_server_the_bots_reconnect_and_finish(serve, background):
    server = serve("--no-house-bots", port=free_port())
    ladder = background(*slow_ladder("--server", server.url))
    ladder.wait_for(r"\d/12")
    server.stop(signal.SIGKILL)
    ladder.wait_for("The server is away")
    hurry()
    serve("--no-house-bots", port=server.port)
    assert ladder.process.wait(60) == 0
    assert played_once_each(plyhall_json("matches", "--server", server.url))


def test_a_ladder_outlives_the_command_whose_server_it_shared(background):
    first = background("play", "connect4", "--wait")
    first.wait_for("Waiting")
    ladder = background(*slow_ladder())
    ladder.wait_for(r"\d/12")
    first.stop()
    hurry()
    assert ladder.process.wait(60) == 0
    assert played_once_each(plyhall_json("matches"))


def test_a_second_ctrl_c_stops_at_once_and_the_match_is_played_again(background):
    Path("stuck.py").write_text("import time\ndef choose(state, clock):\n    open('begun', 'w')\n    time.sleep(99)\n")
    ladder = background("ladder", "connect4", "--bot=stuck.py,trust=on", "--bot=random", "--move-time=2m")
    wait_until(Path("begun").exists)
    family = ladder.family()
    ladder.process.send_signal(signal.SIGINT)
    ladder.wait_for("Ctrl-C again")
    assert ladder.stop() == 130
    assert alive(family) == []
    assert [each["reason"] for each in plyhall_json("matches")] == ["aborted"]


def test_killed_at_random_moments_it_ends_as_an_unbroken_run_does(background):
    def counted(database):
        matches = plyhall_json("matches", "--db", database)
        assert {each["reason"] for each in matches} <= {"rules", "aborted"}
        return sorted((*each["players"], *each["moves"][: each["opening"]]) for each in matches if each["scores"])

    arguments = slow_ladder("--pairs=20", "--concurrency=2")
    chance = random.Random(1)
    for number in range(6):
        ladder = background(*arguments)
        if number % 2:  # the others fall while it is starting
            ladder.wait_for(r"\d/40")
        time.sleep(chance.uniform(0, 0.2) if number % 2 else chance.uniform(0.1, 0.9))
        family = ladder.family()
        assert ladder.stop(signal.SIGKILL) == -signal.SIGKILL
        wait_until(lambda family=family: not alive(family))
    assert 0 < plyhall_json("standings", "cup")[0]["games"] < 40
    hurry()
    assert plyhall_json(*arguments)[0]["games"] == 40
    plyhall(*arguments, "--db=unbroken.db")
    assert counted("plyhall.db") == counted("unbroken.db")


def test_a_late_or_changed_entrant_plays_only_its_own_matches_and_is_rated_apart():
    def run(*bots, pairs=2):
        (report,) = plyhall_json(
            "ladder", "tictactoe", *(f"--bot={bot}" for bot in bots), "--name=cup", f"--pairs={pairs}"
        )
        return {row["name"]: row["games"] for row in report["standings"]}

    assert run("random", "search,depth=1") == {"random": 4, "search": 4}
    assert run("random", "search,depth=1", "random,name=late") == {"random": 8, "search": 8, "late": 8}
    played = run("random", "search,depth=2", "random,name=late")
    assert played == {"random": 12, "search": 8, "late": 12, "search@search-0.1.0,depth=1": 8}
    assert run("random", "search,depth=2", "random,name=late", pairs=3)["search"] == 12
    (board,) = plyhall_json("standings", "--game", "tictactoe")
    assert sorted(row["games"] for row in board["standings"] if row["name"] == "search") == [8, 12]


def test_against_fixed_opponents_with_an_anchor_and_a_dry_run():
    bots = [
        "--bot=search,depth=2,name=a",
        "--bot=search,depth=3,name=b",
        "--against=random",
        "--against=search,depth=1",
    ]
    arguments = ["ladder", "connect4", *bots, "--pairs=3", "--anchor=random=1000", "--name=cup"]
    (plan,) = plyhall_json(*arguments, "--dry-run", "--clock=3m+0s", "--concurrency=2")
    assert (plan["games"], plan["hours"], Path("plyhall.db").exists()) == (24, 1.2, False)
    done = plyhall(*arguments)
    assert "error bars are rough" in done.stderr
    (report,) = plyhall_json("standings", "cup")
    assert [(each["a"], each["b"]) for each in report["pairings"]] == [
        tuple(each["players"]) for each in plan["meetings"]
    ]
    assert {"name": "random", "elo": 1000, "elo_error": 0}.items() <= report["standings"][-1].items()


@pytest.mark.parametrize(("order", "verdict"), [(1, "H1"), (-1, "H0")])
def test_an_sprt_stops_by_itself_and_refuses_a_changed_bot(order, verdict):
    bots = ["--bot=search,depth=6,name=deep", "--bot=search,depth=1,name=shallow"][::order]
    arguments = ["ladder", "connect4", *bots, "--sprt=0,100", "--name=test", "--concurrency=2"]
    (report,) = plyhall_json(*arguments)
    (pairing,) = report["pairings"]
    assert (pairing["verdict"], report["status"], abs(pairing["llr"]) > 2.94) == (verdict, "finished", True)
    assert 2 * sum(pairing["pentanomial"]) <= report["games"] < 300
    assert plyhall_json(*arguments)[0]["games"] == report["games"]
    changed = [each.replace("depth=6", "depth=7") for each in arguments]
    assert "deep at version search-0.1.0,depth=6, not deep at" in plyhall(*changed, code=2).stderr


def test_an_even_sprt_is_fed_openings_up_to_its_cap():
    Path("openings.txt").write_text("\n".join(map(" ".join, product("123567", repeat=3))))
    bots = ["--bot=search,depth=1,hash=0"] * 2
    terms = ["--sprt=-0.1,0.1", "--pairs=210", "--openings=openings.txt", "--max-plies=4", "--concurrency=4"]
    (report,) = plyhall_json("ladder", "connect4", *bots, *terms)
    assert (report["games"], report["pairings"][0]["verdict"], report["pairings"][0]["elo"]) == (420, None, 0)


def test_openings_from_a_file_adjudication_and_repeated_matches():
    Path("openings.epd").write_text('4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - - id "won";\n4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n')
    bots = ["--bot=search,depth=1", "--bot=search,depth=2"]
    done = plyhall("ladder", "chess", *bots, "--openings=openings.epd", "--pairs=3", "--win-score=900", "--max-plies=8")
    assert "only 2 openings" in done.stderr
    assert "2 of the matches repeated an earlier one" in done.stderr
    outcomes = {(each["start"][:7], each["reason"], *each["scores"]) for each in plyhall_json("matches")}
    assert outcomes - {("4k3/8/8", "rules", 1, 0)} == {
        ("4k3/8/8", "adjudicated", 1, 0),
        ("4k3/ppp", "adjudicated", 0.5, 0.5),
    }


def test_a_clean_sweep_says_what_can_be_concluded_and_a_void_match_is_played_again():
    Path("my bot (1).py").write_text("def choose(state, clock):\n    return '8'\n")
    arguments = [*CUP, "--bot=random", "--bot=my bot (1).py", "--pairs=10"]
    done = plyhall(*arguments)
    assert done.stderr.count("my bot _1_ made an illegal move: it returned '8'") == 20
    assert "with 95% confidence, at least +140 Elo" in done.stdout
    match = plyhall_json("matches", "--limit=1")[0]["match"]
    plyhall("admin", "void", match)
    assert plyhall_json("replay", match)[0]["voided"]
    assert (
        plyhall_json("standings", "cup")[0]["games"]
        == plyhall_json("standings", "--game=connect4")[0]["standings"][0]["games"]
        == 19
    )
    assert plyhall_json(*arguments)[0]["games"] == 20
