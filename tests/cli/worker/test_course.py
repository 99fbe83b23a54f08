"""A course by commands, with real workers."""

import csv
import io
import json
import signal
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.commands import alive, free_port, plyhall, plyhall_json, wait_until
from tests.support.sandboxes import bot_that, write
from tests.support.usergames import write_game

FIRST = "def choose(state, clock):\n    return state.moves()[0]\n"
TALKS = "from helper import NAME\ndef choose(state, clock):\n    print('I am', NAME)\n    return state.moves()[0]\n"
# It passes its check, which gives it less time, and then hangs inside C code.
HANGS = """def ponder():
    sum(range(10**12))
def choose(state, clock):
    if clock.remaining_ms() > 100:
        print("thinking")
        ponder()
    return state.moves()[0]
"""


def standings(name):
    return plyhall_json("standings", name)[0]


def test_from_a_game_and_a_roster_to_grades(serve):
    server = serve("--no-house-bots", "--closed", "--workers=1")
    Path("class.csv").write_text("Student A\nStudent B\n")
    tokens = {each["name"][-1]: each["token"] for each in plyhall_json("admin", "roster", "class.csv")[0]["members"]}
    terms = ["--against=search,depth=1", "--pairs=1", "--move-time=700ms", "--require=choose", "--deadline=1h"]
    (report,) = plyhall_json("ladder", write_game(), "--detach", "--submissions", *terms, "--name=hw")
    assert (report["name"], report["status"], report["submissions"]["open"]) == ("hw", "running", True)

    def student(letter, *arguments, **options):
        who = ["--server", server.url, "--name", f"Student {letter}", "--token", tokens[letter]]
        return plyhall(*arguments, *who, **options)

    write({"agent.py": TALKS, "helper.py": "NAME = 'A'", "b/main.py": HANGS, "broken.py": FIRST.replace("[0]", "[9]")})
    accepted = json.loads(student("A", "submit", "agent.py", "--ladder=hw", "--json").stdout)
    failure = student("A", "submit", "broken.py", "--ladder=hw", code=1).stdout
    assert 'File "broken.py", line 2' in failure
    assert "IndexError" in failure
    student("B", "submit", "b", "--ladder=hw")
    wait_until(lambda: standings("hw")["games"] == 4)
    assert {row["name"]: row["version"] for row in standings("hw")["standings"]}["Student A"] == accepted["version"]

    match = json.loads(student("A", "progress", "hw", "--json").stdout)["matches"][0]["match"]
    assert "I am A" in student("A", "log", match, "--prints").stdout
    loss = json.loads(student("B", "progress", "hw", "--json").stdout)["matches"][0]
    assert loss["detail"].endswith("It was at main.py, line 2")
    assert all(words in student("B", "log", loss["match"]).stdout for words in ("thinking", "in choose", "sum(range"))
    assert plyhall("progress", "hw", "--for=Student A", "--read=1", "--file=agent.py/helper.py").stdout == "NAME = 'A'"

    plyhall("admin", "deadline", "hw", "2020-01-01")
    assert "the deadline passed" in student("B", "submit", "agent.py", "--ladder=hw", code=1).stderr
    grades = list(csv.DictReader(io.StringIO(plyhall("admin", "grades", "hw").stdout)))
    assert [(row["name"], row["games"], row["forfeits: time"]) for row in grades] == [
        ("Student A", "2", "0"),
        ("Student B", "2", "2"),
    ]
    plyhall("admin", "download", "hw", "all.zip")
    assert ZipFile("all.zip").read("Student B/b/main.py").decode() == HANGS


def test_a_ladder_outlives_a_killed_server_and_a_killed_worker_and_nobody_forfeits(serve, background, tmp_path):
    server = serve("--no-house-bots", port=free_port())
    token = plyhall("admin", "worker-token").stdout.strip()
    workers = [background("worker", "--server", server.url, "--token", token, "--slots=1") for _ in range(2)]
    # While the file `hurry` is missing, the ladder is too slow to end before both have been killed.
    slow = bot_that(f"time.sleep(0 if os.path.exists({str(tmp_path / 'hurry')!r}) else 0.15)")
    write({"class/a.py": slow, "class/b/bot.py": slow})
    plyhall(
        "ladder", "connect4", "--bot=class", "--against=random", "--pairs=6", "--move-time=5s", "--name=cup", "--detach"
    )
    wait_until(lambda: standings("cup")["games"] >= 2)
    server.stop(signal.SIGKILL)
    serve("--no-house-bots", port=server.port)
    played = standings("cup")["games"]
    wait_until(lambda: standings("cup")["games"] >= played + 3)
    family = workers[0].family()
    workers[0].stop(signal.SIGKILL)
    Path("hurry").touch()
    wait_until(lambda: standings("cup")["status"] == "finished", patience_s=90)
    matches = plyhall_json("matches")
    assert {each["reason"] for each in matches} <= {"rules", "aborted"}
    assert list(Counter(each["tags"]["Round"] for each in matches if each["scores"]).values()) == [1] * 24
    assert (alive(family), workers[1].stop(signal.SIGTERM)) == ([], 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--detach", "--bot=random"], 1, "needs a server"),
        (["--detach", "--bot=mine.py,trust=on"], 2, "confines every bot"),
        (["--submissions"], 2, "needs --detach"),
        (["--detach", "--bot=random", "--deadline=7d"], 2, "for a ladder with --submissions"),
        (["--detach", "--submissions", "--submission-options=dept=4"], 2, "no option dept"),
    ],
)
def test_what_workers_could_not_do_is_refused_before_anything_is_stored(flags, code, words):
    write({"mine.py": FIRST})
    assert words in plyhall("ladder", "connect4", "--against=random", "--move-time=1s", *flags, code=code).stderr
    assert not Path("plyhall.db").exists()
