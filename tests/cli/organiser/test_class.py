"""A teacher's term: roster, submissions, bots that connect from elsewhere, grades."""

import csv
import io
from pathlib import Path

import pytest

from benchmarks.class_tournament import SOUND, play, unexplained, write_class
from tests.support.commands import plyhall, plyhall_json, wait_until
from tests.support.sandboxes import bot_that
from tests.support.wire import Wire, get
from tests.support.zips import zipped


def rows_of(text):
    return {row["name"] or row["bot"]: row for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))}


def hand_in(files):
    for name, source in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(source)


@pytest.mark.slow
def test_faulty_bots_forfeit_with_reasons_and_harm_nobody_and_not_all_are_up_at_once(database):
    write_class(Path("in"), 12)
    matches, most_up, left = play(Path("in"), database, "--move-time=1s", "--against=random")
    assert (len(matches), unexplained(matches), left) == (24, [], [])
    assert most_up < 12


def test_from_roster_to_grades(serve, monkeypatch):
    server = serve("--no-house-bots", "--public-url", "https://hall.example.org")
    roster = "Class list;\r\n\r\nName;Id\r\nStudent A;=1+1\r\nStudent B;2\r\nStudent Ç;3\r\nStudent D;4\r\n"
    Path("class.csv").write_bytes(roster.encode("cp1252"))
    members = rows_of(plyhall("admin", "roster", "class.csv").stdout)
    assert members["Student Ç"]["link"].startswith("https://hall.example.org/account#name=Student+%C3%87&token=")
    assert rows_of(plyhall("admin", "roster", "class.csv").stdout) == members

    hand_in(
        {
            "student_a/bot.py": "from helper import choose\n",
            "student_a/helper.py": "def choose(state, _):\n    return open('a.txt').read() and state.moves()[0]\n",
            "student_a/a.txt": "x",
            "Student-B.py": "def evaluate(state, seat):\n    return 0\n",
            "student_ç/main.py": "from helper import oops\ndef choose(state, clock):\n    oops()\n",
            "student_ç/helper.py": "def oops():\n    print('my last words')\n    1 / 0\n",
            "-cheat.py": "from plyhall.bots.search.deepening import think\n" + SOUND,
            "__MACOSX/._student_a.py": "",
            "empty/notes.txt": "",
        }
    )
    against = ["--against=random", "--against=search,depth=9"]
    done = plyhall(
        "ladder", "tictactoe", "--bot=in", *against, "--pairs=1", "--move-time=2s", "--require=choose", "--name=hw"
    )
    assert "your rights" not in done.stderr
    assert "empty is left out" in done.stderr
    assert "Student-B.py must define choose" in done.stderr

    grades = rows_of(plyhall("admin", "grades", "hw").stdout)
    columns = ("status", "games", "forfeits: crashed")
    assert {name: [row[each] for each in columns] for name, row in grades.items()} == {
        "Student A": ["played", "4", "0"],
        "Student B": ["played", "4", "4"],
        "Student Ç": ["played", "4", "4"],
        "Student D": ["absent", "0", ""],
        "'-cheat": ["played", "4", "4"],
    }
    assert (grades["Student A"]["Id"], float(grades["Student B"]["score against random"])) == ("'=1+1", 0)

    match = plyhall_json("matches", "--player", "student_ç")[0]["match"]
    monkeypatch.setenv("PLYHALL_CONFIG", "another-machine")

    def log_for(name, **options):
        return plyhall(
            "log", match, "--server", server.url, "--name", name, "--token", members[name]["token"], **options
        )

    assert all(words in log_for("Student Ç").stdout for words in ("my last words", "helper.py", "ZeroDivisionError"))
    assert "only for the organiser" in log_for("Student A", code=1).stderr


@pytest.mark.slow
def test_a_canvas_download_is_held_to_one_search_at_one_depth_and_graded():
    Path("class.csv").write_text('Student,ID\n"A, Student",1001\n"B, Student",1002\n"C, Student",1003\n')
    plyhall("admin", "roster", "class.csv")
    both = "from tables import ZERO\ndef evaluate(state, seat): return ZERO\ndef choose(state, clock): 1 / 0\n"
    in_a_package = "from mine import ZERO\ndef evaluate(state, seat): return ZERO\n"
    download = {
        "astudent_1001_5550001_agent-1.py": both,
        "astudent_1001_5550002_tables-1.py": "ZERO = 0\n",
        "bstudent_LATE_1002_5550003_hw.zip": zipped({"hw/bot.py": SOUND}),
        "visitor_2000_5550004_hw.zip": zipped({"mine/__init__.py": "ZERO = 0", "mine/bot.py": in_a_package}),
    }
    Path("in.zip").write_bytes(zipped(download))
    rules = ["--bot=in.zip,depth=2", "--require=evaluate", "--against=random", "--assign=visitor_2000=Student C"]
    assert "bot.py must define evaluate" in plyhall("ladder", "connect4", *rules, "--pairs=1", "--name=hw").stderr
    grades = rows_of(plyhall("admin", "grades", "hw").stdout)
    assert {name: (row["games"], row["forfeits: crashed"]) for name, row in grades.items()} == {
        "Student A": ("2", "0"),
        "Student B": ("2", "2"),
        "Student C": ("2", "0"),
    }
    plies = [ply for match in plyhall_json("matches", "--player=Student A") for ply in match["plies"]]
    assert max(ply["info"]["depth"] for ply in plies if ply.get("info")) == 2


@pytest.mark.slow
def test_a_folder_that_a_class_may_read_gives_away_no_submission():
    def reader(path):
        return bot_that(f"open({str(Path(path).absolute())!r}).close()")

    Path("book.txt").touch()
    Path("more.zip").write_bytes(zipped({"c.py": reader("more.zip")}))
    hand_in({"a_1_555_bot.py": reader("in/b_2_556_bot.py"), "b_2_556_bot.py": reader("book.txt")})
    bots = ["--bot=in,read=.", "--bot=more.zip,read=.", "--against=random"]
    (report,) = plyhall_json("ladder", "tictactoe", *bots, "--pairs=1", "--move-time=5s")
    crashes = {row["name"]: row["forfeits"].get("crashed", 0) for row in report["standings"]}
    assert crashes == {"a_1": 2, "b_2": 0, "c": 2, "random": 0}


async def test_a_closed_server_admits_only_its_roster_even_to_read(serve):
    early = serve("--no-house-bots")
    await Wire.join(early.url, "outsider")
    await Wire.join(early.url, "Student A")  # somebody who took the name first
    early.stop()
    server = serve("--closed")
    Path("class.csv").write_text("Student A\n")
    token = plyhall_json("admin", "roster", "class.csv")[0]["members"][0]["token"]
    for name in (None, "outsider", "newcomer", "Student A"):
        assert (await Wire.join(server.url, name)).welcome["code"] == "unauthorized"
    member = await Wire.join(server.url, "Student A", token=token)
    await member.send("challenge", game="chess", opponents=["house-1"], seat=0)
    match = (await member.expect("state"))["match"]
    assert (await get(server.url, f"/api/matches/{match}"))[0] == 403
    assert len(plyhall_json("matches", "--server", server.url)) == 1  # the organiser, on this machine

    new = plyhall_json("admin", "reset-token", "student a")[0]["members"][0]["token"]
    await member.socket.wait_closed()
    assert [(await Wire.join(server.url, "Student A", token=each)).welcome["type"] for each in (token, new)] == [
        "error",
        "welcome",
    ]


def test_entrants_connect_from_elsewhere(serve, background):
    arguments = ["ladder", "connect4", "--entrant=far", "--against=random", "--pairs=2", "--move-time=2s", "--name=cup"]
    assert "only on a running server" in plyhall(*arguments, code=1).stderr
    server = serve("--no-house-bots")
    ladder = background(*arguments)
    ladder.wait_for("Waiting for: far")
    background("bot", "search,depth=4", "--server", server.url, "--name=far", "--ladder=cup")
    assert ladder.process.wait(60) == 0
    assert len(plyhall_json("matches", "--player=far", "--ladder=cup")) == 4


def test_a_standing_ladder_notices_new_and_changed_files_until_it_is_stopped(serve, background):
    def played():
        return {
            row["name"].partition("@")[0] + "@" * (not row["current"])
            for row in plyhall_json("standings", "term")[0]["standings"]
            if row["games"]
        }

    serve("--no-house-bots")
    slow = "import time\n" + SOUND.replace("    return", "    time.sleep(0.02)\n    return")
    hand_in({"a.py": slow, "b.py": slow})
    ladder = background("ladder", "tictactoe", "--bot=in", "--standing", "--move-time=2s", "--name=term")
    ladder.wait_for("(?s)To join.* leads")
    wait_until(lambda: played() == {"a", "b"})
    hand_in({"a.py": slow + "# better\n", "c.py": slow})
    wait_until(lambda: played() == {"a", "a@", "b", "c"})
    plyhall("admin", "stop", "term")
    assert ladder.process.wait(60) == 0
    assert {each["reason"] for each in plyhall_json("matches")} == {"rules"}


def test_in_a_standing_ladder_with_fixed_opponents_the_others_meet_only_those(background):
    def meetings():
        return {frozenset(each["players"]) for each in plyhall_json("matches")}

    bots = ["--bot=random,name=a", "--bot=random,name=b", "--against=random,name=fixed"]
    ladder = background("ladder", "tictactoe", *bots, "--standing", "--move-time=5s", "--name=term")
    ladder.wait_for(" leads")
    wait_until(lambda: len(meetings()) > 1)
    assert ladder.stop() == 0
    assert meetings() == {frozenset({"a", "fixed"}), frozenset({"b", "fixed"})}


def test_a_file_replaced_during_a_ladder_enters_as_a_new_version_and_names_fit_the_roster(background):
    Path("class.csv").write_text('Name\nPat O\'Name\n"Last, First"\n')
    plyhall("admin", "roster", "class.csv")
    hand_in({f"{name}.py": SOUND for name in [*"ABC", "Last, First", "Pat O'Name"]})
    ladder = background(
        "ladder", "tictactoe", "--bot=in", "--against=random", "--pairs=1", "--move-time=5s", "--name=hw"
    )
    wait_until(ladder.family)
    hand_in({"Pat O'Name.py": SOUND + "# corrected\n"})
    assert ladder.process.wait(90) == 0
    done = plyhall("admin", "grades", "hw")
    assert [rows_of(done.stdout)[name]["games"] for name in ("Pat OName", "First Last")] == ["2", "2"]
    assert "match nobody on the roster" in done.stderr
