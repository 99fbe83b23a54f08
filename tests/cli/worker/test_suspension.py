"""A scheduler may suspend a worker, to lend its cores to another job."""

import signal
import time
from contextlib import suppress

import psutil

from tests.support.commands import plyhall, plyhall_json, wait_until
from tests.support.sandboxes import bot_that, write


def test_a_bot_does_not_lose_on_time_because_its_worker_was_suspended(serve, background):
    server = serve("--no-house-bots", "--worker-token=s3cret")
    worker = background("worker", "--server", server.url, "--token=s3cret", "--slots=1")
    write(dict.fromkeys(("class/a.py", "class/b.py"), bot_that("time.sleep(0.3)")))
    plyhall("ladder", "connect4", "--bot=class", "--pairs=1", "--move-time=1s", "--name=cup", "--detach")
    wait_until(lambda: [each for each in plyhall_json("matches") if len(each["moves"]) > each["opening"]])

    def signal_all(number):
        for process in (worker.process, *worker.family()):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    signal_all(signal.SIGSTOP)
    time.sleep(2)  # past the flag's fall, but not so long that the server gives the worker up
    signal_all(signal.SIGCONT)
    assert wait_until(lambda: plyhall_json("matches")[-1]["reason"]) == "aborted"
