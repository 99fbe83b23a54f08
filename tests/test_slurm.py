"""deploy/worker.sbatch, on a real Slurm. `SCANCELS=N` stops more jobs."""

import itertools
import os
import random
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from tests.support import needs
from tests.support.commands import free_port, plyhall, plyhall_json, wait_until
from tests.support.sandboxes import bot_that, working_in, write
from tests.support.slurm import running_cluster

pytestmark = pytest.mark.slow

SCRIPT = needs.ROOT / "deploy" / "worker.sbatch"
SCANCELS = int(os.environ.get("SCANCELS", "2"))
STOPS = [["scancel"], ["scancel", "--signal=KILL", "--full"], ["scancel", "--signal=TERM", "--full"]]


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as running:
        yield running


@pytest.fixture
def slurm(cluster):
    yield cluster
    cluster.cancel_all()


def workers():
    return plyhall_json("admin", "workers")[0]["workers"]


def standings():
    return plyhall_json("standings", "cup")[0]


@pytest.mark.timeout(120 + 20 * SCANCELS)
def test_sbatch_adds_workers_to_a_running_ladder_and_scancel_costs_nobody_a_match(slurm, serve, tmp_path):
    server = serve("--no-house-bots")
    token = plyhall("admin", "worker-token").stdout.strip()
    # While the file `hurry` is missing, a match lasts long enough to be caught in the middle.
    slow = bot_that(f"time.sleep(0 if os.path.exists({str(tmp_path / 'hurry')!r}) else 0.5)")
    write({"token": f"{token}\n", "class/a.py": slow, "class/b/bot.py": slow})
    pairs = 3 * SCANCELS
    plyhall("ladder", "connect4", "--bot=class", f"--pairs={pairs}", "--move-time=5s", "--name=cup", "--detach")

    def add(count):
        array = slurm.run("sbatch", "--parsable", f"--array=1-{count}", "-c1", SCRIPT, server.url, "token")
        return [f"{array}_{index + 1}" for index in range(count)]

    def all_play(count):
        return len(workers()) == count == sum(each["reason"] is None for each in plyhall_json("matches"))

    jobs = add(3)
    wait_until(lambda: all_play(3))
    assert [each["slots"] for each in workers()] == [1, 1, 1]  # though each may run on any core
    assert not [each for each in psutil.process_iter(["cmdline"]) if token in " ".join(each.info["cmdline"] or [])]
    assert "Requeue=1" in slurm.run("scontrol", "show", "job", jobs[0])

    for stop in itertools.islice(itertools.cycle(STOPS), SCANCELS):
        if len(jobs) == 1:
            jobs += add(2)
        time.sleep(random.uniform(0, 1 if SCANCELS == 2 else 4))
        slurm.run(*stop, jobs.pop(random.randrange(len(jobs))))
    wait_until(lambda: len(workers()) == len(jobs))
    Path("hurry").touch()
    wait_until(lambda: standings()["status"] == "finished", patience_s=30 + 5 * SCANCELS)

    matches = plyhall_json("matches")
    assert {each["reason"] for each in matches} == {"rules", "aborted"}
    assert list(Counter(each["tags"]["Round"] for each in matches if each["scores"]).values()) == [1] * 2 * pairs
    slurm.cancel_all()
    server.stop()
    wait_until(lambda: set(working_in(tmp_path)) <= set(psutil.Process().children()))


def test_a_token_in_place_of_its_file_is_refused_and_not_logged(slurm):
    job = slurm.run("sbatch", "--parsable", SCRIPT, f"ws://127.0.0.1:{free_port()}", "s3cret")
    wait_until(lambda: not slurm.jobs())
    log = Path(f"slurm-{job}.out").read_text()
    assert "the token's file" in log
    assert "s3cret" not in log
