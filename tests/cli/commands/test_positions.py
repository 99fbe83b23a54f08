"""analyse, solve and perft."""

import signal
from pathlib import Path

import pytest

from plyhall.bots.search.deepening import COMPILED
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json


def test_analyse_gives_a_line_for_each_depth_and_only_json_on_standard_output():
    done = plyhall("analyse", "chess", "--position", "1. f3 e5 2. g4", "--depth", 3)
    assert done.stdout.splitlines()[-1] == "Best move for Black: Qh4# (wins in 1)"
    (found,) = plyhall_json("analyse", "connect4", "--position", "4455", "--nodes", 50_000)
    assert found["move"] == found["pv"][0] and found["move"] in "36"
    assert (found["win_in"], found["compiled"]) == (3, COMPILED)
    depths = plyhall("analyse", "othello", "--depth", 4).stdout.splitlines()[1:-1]
    assert [line.split()[0] for line in depths] == list("1234")


def test_analyse_runs_a_users_bot_where_its_prints_and_traceback_can_be_seen():
    Path("mine.py").write_text("def choose(state, clock):\n    print('thinking')\n    return state.moves()[2]\n")
    done = plyhall("analyse", "connect4", "--bot", "mine.py", "--move-time", "1s", "--json")
    assert ('"move": "3"' in done.stdout, "thinking" in done.stdout, "thinking" in done.stderr) == (True, False, True)
    Path("mine.py").write_text("def evaluate(state, seat):\n    return state.borad\n")
    stderr = plyhall("analyse", "connect4", "--bot", "mine.py", "--depth", 2, code=1).stderr
    assert "return state.borad" in stderr
    assert [line for line in stderr.splitlines() if "File " in line and "mine.py" not in line] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_bot_saved_by_any_editor_loads(encoding):
    Path("mine.py").write_bytes("# Zoë\r\ndef choose(state, clock):\r\n    return 'b2'\r\n".encode(encoding))
    assert plyhall_json("analyse", "tictactoe", "--bot", "mine.py", "--move-time", "1s")[0]["move"] == "b2"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "lines"), [("L3_R1", 1000), ("L2_R1", 1000), ("L2_R2", 200), ("L1_R1", 1000), ("L1_R2", 15)]
)
def test_solve_agrees_with_pascal_pons(name, lines):
    known = needs.suite(f"connect4/Test_{name}").read_text().splitlines()[:lines]
    solved = plyhall_json("solve", "connect4", "--file", "-", "--hash", 16, input="\n".join(known))
    assert [each["score"] for each in solved] == [int(line.split()[1]) for line in known]


@pytest.mark.slow
def test_solve_reads_the_othello_suite_as_it_is_written():
    suite = needs.suite("othello/fforum-1-19.obf")
    known = [int(line.split(";")[1].split(":")[1]) for line in suite.read_text().splitlines() if line.strip()]
    assert [each["score"] for each in plyhall_json("solve", "othello", "--file", suite)] == known


def test_solve_takes_the_start_and_a_finished_game():
    assert plyhall("solve", "tictactoe").stdout.startswith("score 0: a draw, by ")
    (over,) = plyhall_json("solve", "connect4", "--position", "1212121")
    assert (over["score"], over["move"]) == (-18, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_as_people_save_it_reads_as_the_clean_one(encoding):
    Path("in.txt").write_bytes('# two wins\r\n\r\n"121212","18"\r\n 4455\t18 \r\n,\r\n'.encode(encoding))
    solved = plyhall_json("solve", "connect4", "--file", "in.txt")
    assert [(each["line"], each["score"]) for each in solved] == [(3, 18), (4, 18)]


def test_a_bad_line_is_named_and_the_others_are_done():
    done = plyhall("perft", "connect4", "--depth", 1, "--file", "-", input="4\n49\n444444\n", code=1)
    assert [line.split(" in ")[0] for line in done.stdout.splitlines()] == ["line 1: 7", "line 3: 6"]
    assert "standard input, line 2: move 2: '9' is not legal" in done.stderr


@pytest.mark.slow
def test_perft_reads_the_chess_suite_as_it_is_written():
    suite = needs.suite("chess/standard.epd")
    known = [line.split(";D2 ")[1].split()[0] for line in suite.read_text().splitlines() if ";D2 " in line]
    counted = plyhall_json("perft", "chess", "--depth", 2, "--file", suite)
    lines = suite.read_text().splitlines()
    assert [str(each["nodes"]) for each in counted if ";D2 " in lines[each["line"] - 1]] == known


def test_a_long_solve_shows_progress_and_stops_on_ctrl_c(background):
    solver = background("solve", "othello", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    solver.wait_for(r"Solving: .* nodes in \d+ s")
    assert solver.stop() == 130
    assert "Traceback" not in solver.output()
