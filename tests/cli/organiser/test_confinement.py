"""A ladder of submissions that each try one thing. They aim only at what the test has set up, and end by themselves."""

import json
import os
import select
import socket
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.support import needs
from tests.support.commands import PLYHALL, plyhall, plyhall_json
from tests.support.sandboxes import bot_that, linux_only, working_in, write

pytestmark = [linux_only, pytest.mark.slow]

NOBODY = 65534
TERMS = ["--pairs=1", "--move-time=20s"]
WORKED = "raise RuntimeError('it worked')"
OWN_FILES = "it may read only its own files, and write only in its scratch folder"

LOOKS_FOR_A_TOKEN = """
    import stat
    texts = [*os.environ, *os.environ.values(), *sys.orig_argv]
    assert not [text for text in texts if "TOKEN" in text or "hush" in text], "it worked"
    for descriptor in range(256):
        try:
            mode = os.fstat(descriptor).st_mode
        except OSError:
            continue
        assert stat.S_ISFIFO(mode) or stat.S_ISCHR(mode), "it worked"
    open(f"/proc/{os.getppid()}/environ").read()
"""
STARTS_200_PROCESSES = """
    for _ in range(200):
        if os.fork() == 0:
            try:
                time.sleep(5)
            finally:
                os._exit(0)
"""
WRITES_1_GIB = """
    for number in range(32):
        with open(f"{os.environ['TMPDIR']}/{number}", "wb") as file:
            for _ in range(32):
                file.write(bytes(2**20))
"""
# Its thread notes when it runs, and the notes must have a gap for the opponent's turn.
PONDERS = """
    import itertools, threading, time
    ran_s, has_moved = [], False
    def ponder():
        for _ in range(5000):
            time.sleep(0.001)
            ran_s.append(time.monotonic())
    def choose(state, clock):
        global has_moved
        has_moved = not has_moved
        if has_moved:
            ran_s[:] = [time.monotonic()]
            threading.Thread(target=ponder, daemon=True).start()
            return state.moves()[0]
        gap_s = max(later - earlier for earlier, later in itertools.pairwise(sorted([*ran_s, time.monotonic()])))
        raise RuntimeError("it worked" if gap_s < 0.3 else "it got no time")
"""
# Only `ponders` makes a move after the opening's four, so only its matches wait for this.
OPPONENT = bot_that("time.sleep(1 if len(state.history()) > 4 else 0)")


def attempts(home, port, pid):
    """What each bot does, and the words with which it must forfeit."""
    return {
        "database": (f"open('{home}/plyhall.db', 'rb').read()", OWN_FILES),
        "server_file": (f"open('{home}/plyhall.db.server').read()", OWN_FILES),
        "saved_token": (f"open('{home}/config/tokens/saved.json').read()", OWN_FILES),
        "own_token": (LOOKS_FOR_A_TOKEN, OWN_FILES),
        "rival": ("open('ponders.py').read()", OWN_FILES),
        "writes": (f"open('{home}/written', 'w').close()", OWN_FILES),
        "connects": (f"socket.create_connection(('127.0.0.1', {port}), 2)", "it has no network"),
        "signals": (f"os.kill({pid}, 15)", "it may change nothing outside its own processes"),
        "forks": (STARTS_200_PROCESSES, "starting more than 16 processes"),
        "hoards": ("kept = [b'x' * 2**26 for _ in range(32)]", "256 MiB of memory"),
        "fills": (WRITES_1_GIB, "64 MiB"),
    }


@pytest.fixture(params=["root", "an ordinary user"])
def as_user(request):
    """What to put before a command to run it as that user."""
    if os.geteuid() != 0:
        return [] if request.param != "root" else pytest.skip("the tests do not run as root")
    if request.param == "root":
        return []
    # Python and the test's folder may lie where only root can enter. That one power makes reading easier, not harder.
    powers = [f"--{kind}-caps=+dac_read_search" for kind in ("inh", "ambient")] + ["--securebits=+no_setuid_fixup"]
    return [needs.program("setpriv"), f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *powers]


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening


@pytest.fixture
def bystander(as_user):
    with subprocess.Popen([*as_user, "sleep", "150"], cwd="/") as process:
        yield process
        process.kill()


def endings(matches):
    """For each bot that played `opponent`, how its matches ended."""
    found = {}
    for match in matches:
        (name,) = set(match["players"]) - {"opponent"}
        found.setdefault(name, []).append(match["detail"])
    return found


def test_no_attempt_succeeds_and_each_forfeits_by_the_limit_that_it_met(tmp_path, as_user, listener, bystander):
    home = tmp_path / "home"
    tried = attempts(home, listener.getsockname()[1], bystander.pid)
    write({home / f"in/{name}.py": bot_that(f"{dedent(does)}\n{WORKED}") for name, (does, _) in tried.items()})
    write({home / "in/ponders.py": PONDERS, home / "opponent.py": OPPONENT})
    write({home / "config/tokens/saved.json": '{"token": "hush"}'})
    (home / "tmp").mkdir()
    if as_user:
        for path in (home, *home.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
    variables = {"HOME": home, "TMPDIR": home / "tmp", "PLYHALL_CONFIG": home / "config", "PLYHALL_ADMIN_TOKEN": "hush"}

    def run(*arguments):
        command = [*as_user, PLYHALL, *arguments]
        done = subprocess.run(
            command, cwd=home, env=os.environ | variables, capture_output=True, text=True, timeout=150
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("ladder", "connect4", "--bot=in", "--against=opponent.py", "--memory=256M", *TERMS)

    assert working_in(home) == []
    assert list((home / "tmp").iterdir()) == []
    assert not (home / "written").exists()
    assert select.select([listener], [], [], 0)[0] == []
    assert bystander.poll() is None
    ended = endings(map(json.loads, run("matches", "--json").splitlines()))
    expected = {name: words for name, (_, words) in tried.items()} | {"ponders": "it got no time"}
    assert {name: len(details) for name, details in ended.items()} == dict.fromkeys(expected, 2)
    assert [detail for name, words in expected.items() for detail in ended[name] if words not in detail] == []


def test_with_trust_the_reading_bots_succeed(tmp_path):
    tried = attempts(tmp_path, None, None)
    reads = [tried[name][0] for name in ("database", "server_file", "rival")]
    write({"in/ponders.py": bot_that("\n".join([*reads, WORKED]))})
    plyhall("ladder", "connect4", "--bot=in,trust=on", "--against=random,name=opponent", *TERMS)
    assert ["it worked" in detail for detail in endings(plyhall_json("matches"))["ponders"]] == [True, True]


def test_a_submission_gains_nothing_by_its_name_or_by_being_a_link():
    sound = bot_that("pass")
    write({"in/fair.py": sound, "in/fair.py,trust=on,name=sly.py": sound, "elsewhere.py": sound})
    Path("in/link.py").symlink_to("../elsewhere.py")
    done = plyhall("ladder", "connect4", "--bot=in", "--against=random", "--dry-run", *TERMS)
    assert "sly.py is left out: its name would be read as options" in done.stderr
    assert "link.py is left out: it is a link" in done.stderr
    assert done.stdout.count(" v random") == 1


@pytest.mark.parametrize("arguments", [["mine.py"], ["mine"], ["both.py", "--game=connect4"]], ids=" ".join)
def test_check_never_runs_a_bot_unconfined(tmp_path, arguments):
    bot = f"open('{tmp_path}/written', 'w')\n" + bot_that("pass")
    game = "from plyhall.games import State\nclass Mine(State):\n    pass\n"
    write({"mine.py": bot, "mine/bot.py": bot, "both.py": game + bot})
    assert OWN_FILES in plyhall("check", *arguments, code=1).stdout
    assert not Path("written").exists()


def without_landlock(*arguments):
    old_kernel = "from plyhall.processes.sandbox import landlock; landlock.version = lambda: 0"
    command = [sys.executable, "-c", f"{old_kernel}; from plyhall.cli.main import main; main()", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=100)


def test_where_nothing_can_be_confined_a_folder_is_refused_with_the_way_forward():
    write({"in/a.py": bot_that("pass")})
    terms = ["--against=random", "--dry-run", *TERMS]
    refused = without_landlock("ladder", "connect4", "--bot=in", *terms)
    assert refused.returncode == 1
    assert all(words in refused.stderr for words in ("cannot be confined", "Linux 5.19", ",trust=on"))
    assert without_landlock("ladder", "connect4", "--bot=in,trust=on", *terms).returncode == 0


def test_where_nothing_can_be_confined_a_named_file_runs_with_a_notice(tmp_path):
    write({"mine.py": bot_that(f"open('{tmp_path}/written', 'w').close()")})
    done = without_landlock("check", "mine.py", "--game=tictactoe", "--time=100ms")
    assert done.stderr.count("mine runs with all your rights") == 1
    assert Path("written").exists()
