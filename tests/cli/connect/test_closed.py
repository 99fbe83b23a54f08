"""A student's commands on a closed server, from a computer that has none of the organiser's tokens."""

import json
import re
import shlex
from pathlib import Path

import pytest
import typer

from plyhall.cli.main import COMMANDS, _build
from tests.support.commands import plyhall, plyhall_json
from tests.support.wire import Wire, play, start_match


@pytest.fixture
def classroom(serve, monkeypatch, tmp_path):
    server = serve("--closed")
    Path("class.csv").write_text("Name\nStudent A\nStudent B\n")
    (roster,) = plyhall_json("admin", "roster", "class.csv")
    server.tokens = {each["name"]: each["token"] for each in roster["members"]}
    (tmp_path / "laptop").mkdir()
    monkeypatch.chdir(tmp_path / "laptop")
    monkeypatch.setenv("PLYHALL_CONFIG", str(tmp_path / "laptop" / "config"))
    return server


@pytest.mark.slow
async def test_a_student_who_follows_the_refusal_can_use_every_command_that_reads(classroom):
    players = [await Wire.join(classroom.url, name, token=token) for name, token in classroom.tokens.items()]
    match = await start_match(*players, game="tictactoe", rated=True)
    await play(match, players, ["a1", "b1", "a2", "b2"])
    await players[0].ask("resign", match=match, reason="crashed", log="my traceback")
    at, student = ("--server", classroom.url), ("--name", "Student A")

    assert "--name NAME --token TOKEN" in plyhall("matches", *at, code=1).stderr
    assert "closed" in plyhall("matches", *at, *student, "--token", "wrong", code=1).stderr
    assert match in plyhall("matches", *at, *student, "--token", classroom.tokens["Student A"]).stdout

    def read(*words):  # the token has been saved
        return plyhall(*words, *at, *student).stdout

    assert '[Player1 "Student A"]' in read("export", "--format", "pgn")
    assert json.loads(read("replay", match, "--json"))["moves"] == ["a1", "b1", "a2", "b2"]
    assert len(json.loads(read("review", match, "--json"))["plies"]) == 4
    assert "Student B" in read("standings", "--game", "tictactoe")
    assert json.loads(read("explore", "tictactoe", "--json"))["games"] == 1
    assert json.loads(read("stats", "student b", "--json"))["reports"] == []
    assert "my traceback" in read("log", match)

    assert "Best move" in read("analyse", "tictactoe", "--bot", "search,book=on", "--depth", 1)

    left = plyhall("play", "tictactoe", "--against", "house-1", *at, *student, input="b2\nresign\n").stderr
    _, *again = shlex.split(re.search("To see it again: (.*)", left)[1])
    assert "house-1" in plyhall(*again).stdout
    assert "leave out --server" in plyhall("play", "tictactoe", "--against", "random", *at, *student, code=1).stderr


def test_every_command_that_a_student_may_point_at_a_server_takes_a_name_and_a_token():
    for name in COMMANDS.keys() - {"admin", "ladder", "worker"}:
        command = typer.main.get_command(_build(name)).commands[name]
        flags = {flag for each in command.params for flag in each.opts}
        assert "--server" not in flags or {"--name", "--token"} <= flags, name
