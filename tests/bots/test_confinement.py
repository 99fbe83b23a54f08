"""Honest bots go on working when they are confined, and each gets its fair share and no more."""

import asyncio
import hashlib
import json
import os
import shutil
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import psutil
import pytest

from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.hosting.thinker_handle import ThinkerHandle
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Forfeit, Turn
from plyhall.games import load_game
from plyhall.games.user.dependencies import files_in
from plyhall.processes.child import ChildProcess
from plyhall.processes.sandbox import Confinement
from plyhall.processes.secrets import hide_database
from tests.support import needs
from tests.support.sandboxes import bot_that, linux_only, write

pytestmark = [linux_only, pytest.mark.slow]


@pytest.fixture
async def start():
    async with AsyncExitStack() as stack:
        yield lambda text: stack.enter_async_context(ThinkerPool(parse_bot(text)))


async def think(pool, game="connect4", **times):
    turn = Turn("match", game, None, [], list(load_game(game).start().moves()), 0, **times)
    answer = await pool.think("match", lambda _: turn)
    pool.after_move("match")
    return answer


async def forfeit_of(pool):
    with pytest.raises(Forfeit) as caught:
        await think(pool)
    return caught.value


def readable(*names):
    """The source of a bot that forfeits with a list of those files that it can read."""
    return bot_that(f"""
        found = []
        for name in {names!r}:
            try:
                found += [open(name).close() or name]
            except PermissionError:
                pass
        raise RuntimeError(f"<{{' '.join(found)}}>")
    """)


# What goes on working


async def test_a_named_file_has_numpy_its_modules_its_packages_and_its_data(start):
    needs.module("numpy").save("weights.npy", [[1, 0], [0, 2]])
    write({"helper.py": "ONE = 1", "package/__init__.py": "", "package/deep.py": "ONE = 1", "books/first.txt": "1"})
    write({"plain/module.py": "ONE = 1"})
    source = """
        import numpy, helper, package.deep, plain.module
        def choose(state, clock):
            weights = numpy.load("weights.npy")
            book = int(open("books/first.txt").read())
            return str(round(numpy.linalg.det(weights)) + helper.ONE + package.deep.ONE + plain.module.ONE + book)
    """
    write({"mine.py": source})
    assert (await think(await start("mine.py"))).move == "6"


async def test_a_bot_can_use_the_standard_ways_to_work_in_parallel_and_keep_files(start):
    does = """
        import asyncio, multiprocessing, shutil, sqlite3, tempfile
        from concurrent.futures import ThreadPoolExecutor
        assert list(ThreadPoolExecutor(2).map(abs, [-1])) == [1]
        asyncio.run(asyncio.sleep(0))
        with tempfile.TemporaryDirectory() as folder:
            sqlite3.connect(f"{folder}/cache").executescript("create table a (b); insert into a values (1)")
            shutil.copyfile(__file__, f"{folder}/copy")
        ours, theirs = multiprocessing.Pipe()
        multiprocessing.Process(target=theirs.send, args=[1]).start()
        assert ours.poll(10)
    """
    write({"mine.py": bot_that(does)})
    assert (await think(await start("mine.py"))).move == "1"


async def test_a_named_file_reads_what_is_beside_it_but_not_other_bots_or_hidden_files(start):
    names = ["data.txt", "rival.py", "team/bot.py", ".env", "../outside.txt"]
    write({f"work/{name}": bot_that("pass") for name in names} | {"work/mine.py": readable(*names)})
    assert "<data.txt>" in (await forfeit_of(await start("work/mine.py"))).detail


async def test_a_submission_reads_its_own_folder_and_what_it_is_given_and_no_neighbour(start):
    names = ["deep/data.txt", "../data.txt", "../../shared/book.txt", "../../given.txt", "../../other.txt"]
    Path("in/mine").mkdir(parents=True)
    write({f"in/mine/{name}": "" for name in names} | {"in/mine/bot.py": readable(*names)})
    forfeit = await forfeit_of(await start("in/mine,neighbours=off,read=shared,read=given.txt"))
    assert "<deep/data.txt ../../shared/book.txt ../../given.txt>" in forfeit.detail


async def test_a_named_file_may_lie_beside_the_folder_of_its_libraries(start, tmp_path, monkeypatch):
    write({"mine.py": bot_that("import library"), ".venv/packages/library.py": ""})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / ".venv/packages"))
    assert (await think(await start("mine.py"))).move == "1"


async def test_a_submission_reads_no_neighbour_even_where_all_else_is_readable(start):
    write({"course/in/mine.py": readable("rival.py", "../book.txt"), "course/in/rival.py": "", "course/book.txt": ""})
    assert "<../book.txt>" in (await forfeit_of(await start("course/in/mine.py,neighbours=off,read=course"))).detail


@pytest.mark.parametrize("name", ["week-1/mine.py", "week-1/team"])
async def test_a_submission_keeps_its_files_whatever_a_rival_or_the_database_is_called(start, tmp_path, name):
    hide_database(tmp_path / "week")
    write({"week-1/mine.py": bot_that("pass"), "week-1/team/bot.py": bot_that("pass"), f"{name}.server": ""})
    assert (await think(await start(f"{name},neighbours=off"))).move == "1"


async def test_stockfish_plays_with_more_threads_and_a_larger_table(start):
    pool = await start(f"uci:{needs.program('stockfish')},depth=6,option.Threads=2,option.Hash=128")
    assert (await think(pool, "chess")).info["depth"] == 6


PYTHON_ENGINE = """
import sys, helper
for line in sys.stdin:
    answers = {"uci": "uciok", "isready": "readyok", "go": "bestmove " + helper.MOVE}
    print(answers.get(line.split()[0], ""), flush=True)
"""
SHELL_ENGINE = """#!/bin/sh
while read -r command rest; do
    case $command in
        uci) echo uciok ;;
        isready) echo readyok ;;
        go) for n in $(seq 40); do move=$(cat move.txt | tr A-Z a-z | sort | head -1) || exit; done
            echo bestmove $move ;;
    esac
done
"""


@pytest.mark.parametrize("command", ["./engine.py", f"{sys.executable} engine.py", "./engine.sh"])
async def test_an_engine_may_be_a_script(start, command):
    write({"work/engine.py": "#!/usr/bin/env python3" + PYTHON_ENGINE, "work/engine.sh": SHELL_ENGINE})
    write({"work/helper.py": "MOVE = open('move.txt').read().lower()", "work/move.txt": "E2E4"})
    assert (await think(await start(f"uci:{command},depth=1,dir=work"), "chess")).move == "e2e4"


# Fair shares


@pytest.mark.parametrize(
    ("does", "words"),
    [
        ("kept = [open(__file__) for _ in range(300)]", "it may have at most 256 open files"),
        ("open(os.environ['TMPDIR'] + '/big', 'wb').truncate(2**30)", "it may write at most 64 MiB"),
        ("bytes(2**31)", "it may use at most 1024 MiB of memory"),
    ],
    ids=["open files", "one file", "memory"],
)
async def test_a_limit_that_the_kernel_applies_is_named(start, does, words):
    write({"mine.py": bot_that(does)})
    assert words in (await forfeit_of(await start("mine.py"))).detail


@pytest.mark.parametrize(("option", "cores"), [("", 1), (",cores=2", 2)])
async def test_a_bot_has_one_core_unless_it_is_given_more(start, option, cores):
    write({"mine.py": "import os\ndef choose(state, clock):\n    return str(len(os.sched_getaffinity(0)))"})
    assert int((await think(await start(f"mine.py{option}"))).move) == min(cores, len(os.sched_getaffinity(0)))


async def runs_in_a_pause(pool, pause_s):
    """Whether its thinker gets more than a few ticks of processor time meanwhile."""
    thinker = psutil.Process(pool._slots[0].process.child.pid)
    before_s = sum(thinker.cpu_times()[:2])
    for _ in range(round(pause_s / 0.01)):
        await asyncio.sleep(0.01)
        if sum(thinker.cpu_times()[:2]) - before_s > 0.035:
            return True
    return False


SPINS = "while time.process_time() < 5: pass"


@pytest.mark.parametrize("ponders", [False, True])
async def test_a_bot_runs_on_its_opponents_turn_only_if_it_may_ponder(start, ponders):
    write({"mine.py": bot_that(f"threading.Thread(target=exec, args=['{SPINS}', globals()]).start()")})
    pool = await start("mine.py,ponder=on" if ponders else "mine.py")
    await think(pool)
    assert await runs_in_a_pause(pool, 20 if ponders else 0.4) == ponders


async def test_a_bot_that_ignores_the_stop_gets_no_real_time_from_it_and_plays_on(start):
    source = f"""
        import signal, time
        def choose(state, clock):
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            yield "4"
            {SPINS}
    """
    write({"mine.py": source})
    pool = await start("mine.py")
    assert (await think(pool, cutoff_ms=50)).move == "4"
    assert not await runs_in_a_pause(pool, 0.5)
    assert (await think(pool, cutoff_ms=50)).move == "4"


@pytest.mark.parametrize(("option", "is_reached"), [("", True), (",require=choose", False)])
async def test_a_bot_that_must_choose_can_neither_import_nor_read_the_search(start, option, is_reached):
    search = Path(sys.modules["plyhall.bots"].__file__).parent / "search"
    does = f"""
        import importlib
        for name in [name for name, module in sys.modules.items() if module is None]:
            del sys.modules[name]
        reached = []
        for attempt in ["importlib.import_module('plyhall.bots.search.deepening')", "open('{search}/alphabeta.py')"]:
            try:
                reached.append(bool(eval(attempt)))
            except (ImportError, OSError):
                reached.append(False)
        raise RuntimeError(reached)
    """
    write({"mine.py": bot_that(does)})
    assert str([is_reached] * 2) in (await forfeit_of(await start(f"mine.py{option}"))).detail


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"b'\x80\x04\xff garbage'", "not a move"),
        ("b'[' * 5_000_000", "not a move"),
        ("""b'{"done": true, "answer": {"move": "9", "info": null, "book_entry": null}, "forfeit": null}'""", "'9'"),
    ],
    ids=["garbage", "huge", "illegal"],
)
async def test_a_thinker_that_sends_nonsense_only_forfeits(start, line, words):
    does = f"""
        (host,) = [each for frame in sys._current_frames().values() if (each := frame.f_locals.get("self"))]
        open(host._outgoing, "wb", closefd=False).write({line} + b"\\n")
        time.sleep(5)
    """
    write({"mine.py": bot_that(does)})
    assert words in (await forfeit_of(await start("mine.py"))).detail


# Versions


def version(text):
    return parse_bot(text).version()


@pytest.mark.parametrize(
    ("bot", "changed", "is_new"),
    [
        ("work/bot.py", "work/book.txt", True),
        ("work/bot.py", "work/helper.py", True),
        ("work/bot.py", "work/unnamed.txt", False),
        ("work/bot.py", "work/mine.log", False),
        ("work/bot.py", "work/hall.db", False),
        ("work", "work/unnamed.txt", True),
        ("work", "work/mine.log", False),
        ("work", "work/hall.db", False),
        ("work", "work/hall.db-wal", False),
        ("work", "given/table.txt", False),
        ("work,read=given", "given/table.txt", True),
        (f"uci:{sys.executable} work/bot.py", "work/book.txt", True),
    ],
)
def test_a_version_covers_what_a_bot_depends_on_and_nothing_else(bot, changed, is_new):
    files = ["book.txt", "helper.py", "unnamed.txt", "mine.log", "hall.db", "hall.db-wal", "hall.db.server"]
    write({f"work/{name}": "" for name in files} | {"given/table.txt": ""})
    write({"work/bot.py": bot_that("import helper; 'book.txt', 'mine.log', 'hall.db'")})
    before = version(bot)
    write({changed: "# changed"})
    assert (version(bot) != before) == is_new


def test_a_version_does_not_depend_on_where_a_bot_lies():
    write({"work/bot.py": bot_that("open('book.txt')"), "work/book.txt": "4"})
    shutil.copytree("work", "moved/elsewhere")
    assert version("work") == version("moved/elsewhere")


@pytest.mark.parametrize("options", ["", ",trust=on", ",neighbours=off"])
def test_the_version_of_a_bot_in_one_file_is_still_the_digest_of_its_text(options):
    write({"mine.py": bot_that("pass"), "notes.txt": ""})
    assert version(f"mine.py{options}") == hashlib.sha256(bot_that("pass").encode()).hexdigest()[:12]


async def test_a_bot_that_is_slow_to_stop_keeps_its_process_and_stops_on_its_own_time(start, monkeypatch):
    monkeypatch.setattr(ThinkerHandle, "stop_s", 20)  # which is real time, and the bot needs processor time
    source = """
        import signal, time
        turns = []
        def choose(state, clock):
            turns.append(1)
            yield str(len(turns))
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # as a long call into C would
            until = time.process_time() + 0.15
            while time.process_time() < until:
                pass
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    """
    write({"mine.py": source})
    pool = await start("mine.py")
    assert (await think(pool, cutoff_ms=50)).move == "1"
    assert not await runs_in_a_pause(pool, 0.3)
    assert (await think(pool, cutoff_ms=50)).move == "2"


async def test_a_bot_that_blames_the_rules_while_it_loads_has_crashed():
    claim = {"reason": "aborted", "detail": "made up", "log": "", "line": []}
    report = json.dumps({"done": True, "answer": None, "forfeit": claim}).encode() + b"\n"
    write({"mine.py": f"import os, time\nos.write(4, {report!r})\ntime.sleep(5)"})
    with pytest.raises(Forfeit, match="made up") as raised:
        async with ThinkerPool(parse_bot("mine.py")):
            pass
    assert raised.value.reason == "crashed"


async def test_a_scratch_folder_is_deleted_however_deep_its_folders_lie():
    nests = "import os\nprint(os.environ['TMPDIR'])\nos.chdir(os.environ['TMPDIR'])\n"
    nests += "for _ in range(990): os.mkdir('d'), os.chdir('d')\nos.mkdir('shut', 0)\nprint('done')"
    child = await ChildProcess.start([sys.executable, "-uc", nests], confinement=Confinement())
    scratch = Path(await child.read())
    with suppress(EOFError):
        await child.read()
    assert (scratch / "d/d").is_dir()
    await child.close()
    assert not scratch.exists()


def test_a_submission_that_is_deep_or_has_an_endless_import_line_is_read_all_the_same():
    write({"eve/bot.py": "def choose(state, clock): pass", "eve/notes.py": "from x" + " import " * 40_000})
    deep = Path("eve", *"d" * 100)
    deep.mkdir(parents=True)
    (deep / "far.py").touch()
    assert parse_bot("eve").path.name == "bot.py"
    assert [each.name for each in files_in(Path("eve"))] == ["bot.py", "notes.py"]
