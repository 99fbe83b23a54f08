"""A child that dies, hangs or is suspended is replaced."""

import asyncio
import sys
from pathlib import Path

import pytest

from plyhall.processes import supervisor
from plyhall.processes.child import ChildProcess
from plyhall.processes.supervisor import Exit, Supervisor

pytestmark = pytest.mark.slow

# Its beats are quick, and it takes itself for stuck after three.
CHILD = """
import os, signal, sys, time
from plyhall.processes import parent as module
module.BEAT_S = 0.02
parent = module.Parent()
parent.start_heartbeat(stuck_s=0.06)
print("ready by mistake")
"""


@pytest.fixture(autouse=True)
def quick_beats(monkeypatch):
    monkeypatch.setattr(supervisor, "BEAT_S", 0.1)
    monkeypatch.setattr(supervisor, "_HUNG_BEATS", 8)
    monkeypatch.setattr(supervisor, "_STARTING_BEATS", 300)
    monkeypatch.setattr(supervisor, "_FIRST_DELAY_S", 0.001)


def supervising(source, patience_s=0):
    return Supervisor(lambda: ChildProcess.start([sys.executable, "-uc", CHILD + source]), patience_s)


@pytest.mark.parametrize(
    ("then", "ended"),
    [
        ("sys.exit('no more')", Exit("exited with status 1", "no more", was_ready=True)),
        ("time.sleep(60)", Exit("stopped answering", was_ready=True, was_unresponsive=True)),
        ("os.kill(os.getpid(), signal.SIGSTOP)", Exit("was suspended", was_ready=True, was_unresponsive=True)),
    ],
)
async def test_each_way_to_fail_has_its_name(then, ended):
    said = []
    assert await supervising(f"parent.say_ready('v1'); {then}").run_once(said.append) == ended
    assert said == ["v1"]


async def test_a_program_that_is_not_there_is_a_failure_like_any_other():
    ended = await Supervisor(lambda: ChildProcess.start(["./absent"])).run_once(print)
    assert ended == Exit("cannot run: No such file or directory")


async def test_children_are_started_until_one_is_well_and_that_one_may_wait_and_then_tidy_up():
    source = """
open("starts", "a").write("x")
if len(open("starts").read()) < 3:
    sys.exit("not yet")
parent.on_close = lambda: (open("tidied", "w"), os._exit(0))
parent.say_ready()
parent.read()
"""
    watching, exits, ready = supervising(source, patience_s=10), [], asyncio.Event()
    running = asyncio.create_task(watching.keep_running(lambda _: ready.set(), exits.append, longest_delay_s=1))
    try:
        await asyncio.wait_for(ready.wait(), 30)
        await asyncio.wait([running], timeout=1)  # longer than a hang takes to show
        assert (watching.is_ready, exits) == (True, [Exit("exited with status 1", "not yet")] * 2)
    finally:
        running.cancel()
        await asyncio.wait([running])
    assert Path("tidied").exists()
