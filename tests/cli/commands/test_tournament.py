import re

import pytest

from tests.support.commands import plyhall, plyhall_json, wait_until


def test_a_person_plays_each_round_at_the_terminal_against_a_house_bot_and_their_own(serve, background):
    server = serve()
    ada = ["--server", server.url, "--name", "Ada"]
    [opened] = plyhall_json("tournament", "open", "tictactoe", "--round-robin", "--title=[b]Cup", "--pause=0s", *ada)
    cup = opened["tournament"]
    assert opened["link"] == f"http://127.0.0.1:{server.port}/tournaments/{cup}"
    bot = background("bot", "random", "--name", "mine", "--tournament", opened["link"], "--server", server.url)
    person = background("tournament", "join", cup, *ada)
    bot.wait_for("has entered")
    person.wait_for("You have entered as Ada")
    assert "house-1" in plyhall("tournament", "add", cup, "house-1", *ada).stdout
    plyhall("tournament", "start", cup, *ada)
    for begun in (1, 2):
        wait_until(lambda: person.output().count("Your next match has begun") == begun)  # noqa: B023
        person.type("resign")
    assert (person.process.wait(30), bot.process.wait(30)) == (0, 0)
    for output in (person.output(), bot.output(), plyhall("tournament", "standings", cup, *ada).stdout):
        assert "[b]Cup (round-robin, tictactoe, 3m+2s). It has finished." in output
        assert re.search(r"3 +Ada +0 +0 +0 +0 +2", output)
    assert re.search(rf"{cup} +\[b\]Cup .* 3 +finished", plyhall("tournament", "list", *ada).stdout)
    assert "this tournament has finished" in plyhall("tournament", "leave", cup, *ada, code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["open", "connect4"], 1, "needs a server that stays up"),
        (["open", "connect4", "--round-robin", "--rounds=3"], 2, "takes no --rounds"),
        (["open", "connect4", "--wait=1h"], 2, "from 1s to 600s"),
        (["open", "connect4", "--title="], 2, "1 to 60 characters"),
        (["standings", "no such"], 2, "give a tournament's ID"),
    ],
)
def test_mistakes_are_explained(arguments, code, cause):
    assert cause in plyhall("tournament", *arguments, code=code).stderr
