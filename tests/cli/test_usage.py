"""Each mistake gets one clear line, and leaves nothing behind."""

import socket
import sys
from pathlib import Path

import pytest

from tests.support.commands import free_port, plyhall

BOTS = "--bot search --bot random"


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("fly", 2, "No such command 'fly'"),
        ("serve --prot 1", 2, "--port"),
        ("serve --port 70000", 2, "'--port': Input should be less than or equal to 65535"),
        ("serve --db mysql://u:secret@host/db", 2, "cannot use a mysql:// database"),
        ("serve --db .", 2, "is a folder"),
        ("serve --db no/such/folder.db", 1, "there is no folder"),
        ("serve --mqtt http://host", 2, "mqtt://HOST:PORT"),
        ("serve --game dotsandboxes,rows=11", 2, "rows must be from 1 to 10"),
        ("play go", 2, "the games are chess, connect4"),
        ("play connect4 --position 48", 2, "move 2: '8' is not legal"),
        ("play connect4 --clock 5+3", 2, "5m+3s or 5s+3s"),
        ("play connect4 --move-time 100", 2, "not a time with a unit"),
        ("play connect4 --move-time 31d", 2, "not between 1ms and 30d"),
        ("play connect4 --move-time 1s --clock 1m", 2, "not both"),
        ("play connect4 --db a.db --server localhost:1", 2, "not both"),
        ("play connect4 --server ftp://x", 2, "is not a server's address"),
        ("play connect4 --name house-7", 2, "reserved"),
        ("bot missing.py", 2, "no file missing.py"),
        (f"ladder connect4 {BOTS}", 2, "give --move-time"),
        ("ladder connect4 --bot search --move-time 1s", 2, "at least 2 bots"),
        (f"ladder dotsandboxes,players=3 {BOTS} --bot search,algorithm=alphabeta", 2, "has 3 seats"),
        (f"ladder connect4 --bot random --bot uci:{sys.executable} --move-time 1s", 2, "plays only chess"),
        (f"ladder connect4 {BOTS} --move-time 1s --sprt 5,0", 2, "--sprt"),
        (f"ladder connect4 {BOTS} --move-time 1s --sprt 0", 2, "is not like 0,5"),
        (f"ladder connect4 {BOTS} --bot random --move-time 1s --sprt 0,5", 2, "exactly two bots"),
        (f"ladder connect4 {BOTS} --move-time 1s --standing --pairs 3", 2, "takes no --pairs"),
        (f"ladder connect4 {BOTS} --move-time 1s --memory lots", 2, "such as 512M"),
        (f"ladder connect4 {BOTS} --move-time 1s --anchor nobody=0", 2, "they are search, random"),
        (f"ladder connect4 {BOTS} --move-time 1s --openings none.pgn", 2, "cannot read none.pgn"),
        ("admin roster none.csv", 2, "cannot read none.csv"),
        ("admin void abc", 1, "there is no database"),
        ("standings", 2, "a ladder's name or --game"),
        ("matches", 1, "there is no database"),
        ("replay abc", 1, "there is no database"),
        ("analyse connect4", 2, "say how long to search"),
        ("analyse chess --depth 1 --position 8/8/8/8/8/8/8/8", 2, "king"),
        ("solve connect4 --file missing.txt", 2, "cannot read missing.txt"),
        ("perft connect4", 2, "Missing option '--depth'"),
    ],
)
def test_a_mistake_gets_one_line(line, code, words):
    done = plyhall(*line.split(), code=code)
    (complaint,) = done.stderr.splitlines()
    assert words in complaint
    assert "secret" not in complaint
    assert done.stdout == ""
    assert list(Path().glob("*.db")) == []


def test_a_port_in_use_and_a_port_with_no_server_are_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: address already in use" in plyhall("serve", "--port", port, code=1).stderr
    assert "connection refused" in plyhall("matches", "--server", f"http://127.0.0.1:{free_port()}", code=1).stderr


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [("PLYHALL_PUBLIC_URL", "https://a.example/path", "--public-url is"), ("PLYHALL_PROXY", "nowhere", "--proxy is")],
)
def test_a_variable_stands_in_for_the_flag_of_its_name(monkeypatch, variable, value, words):
    monkeypatch.setenv(variable, value)
    assert words in plyhall("serve", "--port", 0, code=2).stderr
