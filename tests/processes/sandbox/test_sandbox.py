"""What a confined process can and cannot do. Each attempt is bounded, and aims only at what its test has set up."""

import asyncio
import os
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from contextlib import AsyncExitStack
from pathlib import Path

import psutil
import pytest

from plyhall.processes.child import ChildProcess
from plyhall.processes.sandbox import Confinement
from plyhall.processes.sandbox.guard import Guard
from tests.support.commands import alive, wait_until
from tests.support.sandboxes import linux_only, write

pytestmark = linux_only

PRELUDE = """
import errno, os, sys, time
def outcome(attempt):
    try:
        eval(attempt)
    except OSError as error:
        return errno.errorcode[error.errno]
    return "done"
"""


@pytest.fixture
async def start(tmp_path, monkeypatch):
    """Starts Python in a sandbox, with its scratch folder in the test's own."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    async with AsyncExitStack() as stack:

        async def start(source, **confinement):
            command = [sys.executable, "-Suc", PRELUDE + textwrap.dedent(source)]
            child = await ChildProcess.start(command, confinement=Confinement(**confinement))
            stack.push_async_callback(child.close)
            return child

        yield start


@pytest.fixture
def outcomes(start):
    """Says how each of some expressions ends: `done`, or the name of its error."""

    async def outcomes(attempts, **confinement):
        child = await start(f"for each in {list(attempts)!r}: print(outcome(each))", **confinement)
        return {each: await child.read() for each in attempts}

    return outcomes


async def fate_of(child):
    with pytest.raises(EOFError):
        await child.read()
    return child.fate()


async def test_the_scratch_folder_works_is_private_and_goes_with_its_process(start, outcomes):
    owner = await start("""
        import tempfile
        os.chdir(tempfile.mkdtemp())
        open("draft", "w").write("mine")
        os.rename("draft", "../kept")
        print(os.path.abspath("../kept"))
        input()
    """)
    kept = Path(await owner.read())
    assert kept.read_text() == "mine"
    attempts = [f"open('{kept}')", f"os.listdir('{kept.parent}')", f"open('{kept.parent}/new', 'w')"]
    assert set((await outcomes(attempts)).values()) == {"EACCES"}
    await owner.close()
    assert not kept.parent.exists()


async def test_the_next_host_deletes_a_scratch_folder_that_was_left_behind_but_none_in_use(start, tmp_path):
    in_use = Path(await (await start("print(os.environ['TMPDIR']); input()")).read())
    left, unrelated = in_use.with_name(f"{in_use.name}-left"), in_use.with_name("unrelated")
    write({left / "file": "", unrelated / "file": ""})
    for folder in (in_use, left, unrelated):
        os.utime(folder, (0, 0))
    host = "from plyhall.processes.sandbox import Confinement, Sandbox; Sandbox(Confinement()).close()"
    subprocess.run([sys.executable, "-c", host], env=os.environ | {"TMPDIR": str(tmp_path / "tmp")}, check=True)
    assert set((tmp_path / "tmp").iterdir()) == {in_use, unrelated}


async def test_it_has_a_users_name_even_where_no_variable_gives_one(start, monkeypatch):
    for variable in ("USER", "LOGNAME"):
        monkeypatch.delenv(variable, raising=False)
    assert await (await start("import getpass; print(getpass.getuser())")).read()


async def test_a_readable_file_cannot_be_changed_in_any_way(outcomes, tmp_path):
    write({"data/book": "e4"})
    before = Path("data/book").stat()
    attempts = [
        "open('data/book', 'a')",
        "os.open('data/book', os.O_RDONLY | os.O_TRUNC)",
        "os.truncate('data/book', 0)",
        "os.ftruncate(os.open('data/book', os.O_RDONLY), 0)",
        "os.chmod('data/book', 0o777)",
        "os.fchmod(os.open('data/book', os.O_RDONLY), 0o777)",
        "os.utime('data/book', (0, 0))",
        "os.setxattr('data/book', 'user.mark', b'x')",
        "os.remove('data/book')",
        "os.rename('data/book', os.environ['TMPDIR'] + '/book')",
        "os.link('data/book', os.environ['TMPDIR'] + '/book')",
        "open('data/new', 'w')",
    ]
    ended = await outcomes([*attempts, "open('data/book').read()"], readable=(tmp_path / "data",))
    assert [each for each, outcome in ended.items() if outcome == "done"] == ["open('data/book').read()"]
    after = Path("data/book").stat()
    assert (after.st_mode, after.st_size, after.st_ctime_ns) == (before.st_mode, 2, before.st_ctime_ns)


async def test_a_readable_folder_gives_no_secret_nothing_hidden_and_nothing_that_a_link_leads_to(outcomes, tmp_path):
    closed = ["old.db", "old.db.server", "old.db-wal", "config/tokens/a.json", "private/a"]
    write(dict.fromkeys([*closed, "notes", "own/notes"], ""))
    Path("own/link").symlink_to("../private/a")
    expected = {f"open('{name}')": "EACCES" for name in (*closed, "own/link")} | {"open('notes')": "done"}
    assert await outcomes(expected, readable=(tmp_path,), hidden=(tmp_path / "private",)) == expected


@pytest.mark.parametrize(
    ("source", "fate"),
    [
        (
            "import threading\nfor _ in range(100): threading.Thread(target=time.sleep, args=[5]).start()",
            "was stopped for starting more than 64 threads",
        ),
        (
            "for n in range(1100): open(f\"{os.environ['TMPDIR']}/{n}\", 'w').close()\ntime.sleep(5)",
            "was stopped for writing more than 64 MiB, or 1000 files",
        ),
        (
            "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(3)]\n"
            "for file in kept: file.write(bytes(30 << 20))\ntime.sleep(5)",
            "was stopped for writing more than 64 MiB, or 1000 files",
        ),
        (
            "os.fork(), os.fork()\nkept = b'x' * (40 << 20)\ntime.sleep(5)",
            "was stopped for using more than 100 MiB of memory",
        ),
        ("for _ in range(300): os.write(1, bytes(1 << 20))", "was stopped for printing more than 256 MiB"),
    ],
    ids=["threads", "files", "nameless files", "memory in all", "output"],
)
async def test_a_broken_limit_is_named(start, source, fate):
    assert await fate_of(await start(source, memory_mib=100)) == fate


async def with_its_guard(starting):
    before = set(threading.enumerate())
    child = await starting
    (guard,) = (each for each in set(threading.enumerate()) - before if isinstance(each, Guard))
    return child, guard


async def test_the_guard_sleeps_during_a_pause_and_then_holds_the_limits_again(start):
    source = """
        print("started"), input()
        os.fork(), os.fork()
        kept = b"x" * (40 << 20)
        time.sleep(5)
    """
    child, guard = await with_its_guard(start(source, memory_mib=100))
    assert await child.read() == "started"

    def is_asleep():
        switches = psutil.Process(guard.native_id).num_ctx_switches
        before = switches()
        time.sleep(0.2)
        return switches() == before

    child.pause()
    wait_until(is_asleep)
    child.resume()
    child.write("go on")
    assert await fate_of(child) == "was stopped for using more than 100 MiB of memory"


async def test_the_guard_of_a_paused_process_ends_with_it(start):
    child, guard = await with_its_guard(start("input()"))
    child.pause()
    await asyncio.sleep(0.1)
    await child.close()
    wait_until(lambda: not guard.is_alive())


async def test_memory_that_forked_processes_share_counts_once(start):
    child = await start(
        "kept = b'x' * (40 << 20)\nos.fork(), os.fork()\ntime.sleep(0.2)\nprint('alive')", memory_mib=100
    )
    assert "alive" in await child.read()


async def test_python_runs_although_it_lies_in_a_hidden_folder(start):
    child = await start("import json; print('started')", hidden=(Path(sys.prefix), Path(sys.base_prefix)))
    assert await child.read() == "started"


async def test_threads_and_processes_that_have_ended_do_not_count(start):
    child = await start("""
        import subprocess, threading
        for _ in range(100):
            thread = threading.Thread()
            thread.start(), thread.join()
        for _ in range(40):
            subprocess.run(["true"], check=True)
        print("finished")
    """)
    assert await child.read() == "finished"


async def test_it_can_end_its_own_child_but_cannot_leave_its_group_or_its_cores(start, outcomes):
    expected = {
        "__import__('subprocess').Popen(['sleep', '5']).kill()": "done",
        "os.sched_setaffinity(0, range(64))": "EPERM",
    }
    assert await outcomes(expected, cores=1) == expected
    child = await start("if not os.fork(): os.setsid(), os.setpgid(0, 0), print(os.getpgrp())\nelse: os.wait()")
    assert int(await child.read()) == child.pid


@pytest.mark.slow
def test_what_it_has_started_dies_when_its_host_is_killed(background, tmp_path):
    host = """
        import asyncio
        from plyhall.processes.child import ChildProcess
        from plyhall.processes.sandbox import Confinement
        async def main():
            command = ["sh", "-c", "sleep 20 & sleep 20 & echo started; wait"]
            running, paused = [await ChildProcess.start(command, confinement=Confinement()) for _ in range(2)]
            await running.read(), await paused.read()
            paused.pause()
            print("started", flush=True)
            await asyncio.sleep(20)
        asyncio.run(main())
    """
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    running = background("-c", textwrap.dedent(host), program=sys.executable, env=variables)
    running.wait_for("started")
    family = running.family()
    assert len(family) == 6
    running.process.kill()
    try:
        wait_until(lambda: not alive(family), patience_s=10)
    finally:
        for each in alive(family):  # one that is paused would never end
            each.kill()


async def test_the_shared_memory_that_it_is_given_cannot_grow_and_takes_no_room_in_its_scratch_folder(start):
    source = """
        import mmap
        given = int(os.environ["PLYHALL_SHARED_MEMORY"])
        memory = mmap.mmap(given, 70 << 20)
        if not os.fork():
            memory[-1] = 7
            os._exit(0)
        os.wait()
        time.sleep(0.2)  # for the guard to add up
        print(memory[-1], outcome("os.ftruncate(given, 1 << 20)"), outcome("mmap.mmap(-1, 4096)"))
        print(outcome("os.pwrite(given, b'x', 70 << 20)") != "done")
    """
    child = await start(source, shared_mib=70)
    assert [await child.read(), await child.read()] == ["7 EPERM ENOSYS", "True"]
