import os
import signal
import subprocess
import sys
import time
from itertools import count

import psutil
import pytest

from plyhall.processes.forks import ForkDied, in_forks


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for_end(pids):
    for _ in range(1000):
        if all(map(has_ended, pids)):
            return True
        time.sleep(0.01)
    return False


def test_every_job_is_done_once_and_each_core_has_one_process():
    results = list(in_forks(lambda job: (job * job, os.getpid()), range(20), cores=3))
    squares, pids = zip(*results, strict=True)
    assert sorted(squares) == [job * job for job in range(20)]
    assert len(set(pids) - {os.getpid()}) == 3
    assert all(map(has_ended, pids))


def test_a_job_may_depend_on_the_results_so_far():
    results = [1]
    results.extend(in_forks(lambda job: 2 * job, (results[-1] for _ in range(4)), cores=1))
    assert results == [1, 2, 4, 8, 16]


def test_the_deadline_drops_a_job_that_hangs():
    assert list(in_forks(time.sleep, [60], 1, time.monotonic() + 0.05)) == []


def test_closing_kills_what_a_job_has_started():
    results = in_forks(lambda _: subprocess.Popen(["sleep", "30"]).pid, count(), cores=1)
    sleeper = next(results)
    results.close()
    assert wait_for_end([sleeper])


def test_an_error_is_raised_in_the_parent():
    with pytest.raises(ZeroDivisionError):
        list(in_forks(lambda job: 1 / job, [1, 0], cores=1))


def test_a_process_that_dies_is_reported():
    with pytest.raises(ForkDied, match="exited with code 3"):
        list(in_forks(os._exit, [3], cores=1))


def test_without_fork_the_jobs_are_done_in_this_process(monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert list(in_forks(lambda job: (job, os.getpid()), [1, 2], cores=2)) == [(1, os.getpid()), (2, os.getpid())]


@pytest.mark.slow
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_no_fork_outlives_its_parent(blow):
    program = """if True:
        import os, signal, time
        from plyhall.processes.forks import in_forks
        signal.signal(signal.SIGINT, signal.default_int_handler)
        list(in_forks(lambda _: (os.write(2, b"%d\\n" % os.getpid()), time.sleep(30)), range(2), cores=2))
    """
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        pids = [int(parent.stderr.readline()) for _ in range(2)]
        parent.send_signal(blow)
        assert wait_for_end(pids)
