import signal
from collections import Counter
from pathlib import Path

import pytest

from plyhall.games import builtin_names
from tests import needs
from tests.commands import alive, free_port, plyhall, plyhall_json, wait_until

SLOW = "import random, time\ndef choose(state, clock):\n    time.sleep(0.03)\n    return random.choice(state.moves())\n"


def slow_ladder(*options):
    Path("slow.py").write_text(SLOW)
    return [
        "ladder",
        "connect4",
        "--bot=slow.py",
        "--bot=random",
        "--pairs=6",
        "--move-time=5s",
        "--name=cup",
        *options,
    ]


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
    plyhall("ladder", game, "--bot", "search,nodes=3000", "--bot", "search,nodes=3000", "--pairs", 1)
    second, first = plyhall_json("matches")
    assert (first["players"], first["reason"]) == (["search", "search-2"], "rules")
    assert first["moves"] == second["moves"], "equal bots that start each match afresh play the same moves"
    assert first["detail"] in plyhall("replay", first["match"]).stdout


def test_three_seats_rotate_and_a_listing_goes_past_one_page():
    plyhall("ladder", "dotsandboxes,rows=1,columns=2,players=3", *["--bot=random"] * 3, "--pairs=40")
    matches = plyhall_json("matches", "--game", "dotsandboxes")
    assert len({each["match"] for each in matches}) == 120
    assert Counter(each["players"][0] for each in matches) == {"random": 40, "random-2": 40, "random-3": 40}


@pytest.mark.parametrize("example", ["centre_bot", "playout_bot"])
def test_the_example_bots_play(example):
    bots = ["--bot", needs.ROOT / f"examples/{example}.py", "--bot", "random"]
    plyhall("ladder", "connect4", *bots, "--pairs", 1, "--move-time", "100ms", "--time-margin", "1s")
    assert [each["reason"] for each in plyhall_json("matches", "--player", example)] == ["rules", "rules"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_ladder_leaves_no_process_and_goes_on_where_it_was(background, how):
    ladder = background(*slow_ladder())
    ladder.wait_for("3/12")
    family = ladder.family()
    assert len(family) == 4
    assert ladder.stop(how) == (130 if how == signal.SIGINT else -how)
    wait_until(lambda: not alive(family), patience_s=0 if how == signal.SIGINT else 10)
    assert "Traceback" not in ladder.output()

    assert "was begun with pairs 6, not 7" in plyhall(*slow_ladder("--pairs=7"), code=2).stderr
    assert plyhall_json(*slow_ladder())[0]["games"] == 12
    assert played_once_each(plyhall_json("matches"))


def test_after_kill_9_of_the_server_the_bots_reconnect_and_finish(serve, background):
    server = serve("--no-house-bots", port=free_port())
    ladder = background(*slow_ladder("--server", server.url))
    ladder.wait_for("3/12")
    server.stop(signal.SIGKILL)
    ladder.wait_for("The server is away")
    serve("--no-house-bots", port=server.port)
    assert ladder.process.wait(60) == 0
    assert played_once_each(plyhall_json("matches", "--server", server.url))


def test_a_ladder_outlives_the_command_whose_server_it_shared(background):
    first = background("play", "connect4", "--wait")
    first.wait_for("Waiting")
    ladder = background(*slow_ladder())
    ladder.wait_for("2/12")
    first.stop()
    assert ladder.process.wait(60) == 0
    assert played_once_each(plyhall_json("matches"))


def test_a_forfeit_is_explained_and_a_bot_that_cannot_load_stops_the_ladder():
    Path("my bot (1).py").write_text("def choose(state, clock):\n    return '8'\n")
    arguments = ["ladder", "connect4", "--bot", "my bot (1).py", "--bot", "random", "--pairs", 1, "--move-time", "5s"]
    assert plyhall(*arguments).stderr.count("my bot _1_ made an illegal move: it returned '8'") == 2
    Path("my bot (1).py").write_text("import nothing\n")
    assert "did not start: ModuleNotFoundError" in plyhall(*arguments, code=1).stderr
