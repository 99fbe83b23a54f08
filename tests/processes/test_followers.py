import os
import signal
import sys
import time

import psutil
import pytest

from plyhall.processes.followers import Followers
from plyhall.processes.shared_memory import shared_memory
from tests.support.commands import alive, wait_until


@pytest.fixture
def followers():
    followers = Followers(2, shared_memory(4096))
    yield followers
    followers.close()


def heard(followers, count):
    messages = []
    wait_until(lambda: followers.hear(messages.append) or len(messages) >= count)
    return sorted(messages)


def tell_pid(_job, leader):
    leader.tell(os.getpid())


def test_the_same_processes_do_one_job_after_another(followers):
    followers.start(tell_pid)
    rounds = []
    for job in range(3):
        followers.begin(job)
        rounds.append(heard(followers, 2))
    assert rounds[0] == rounds[1] == rounds[2]
    assert len({os.getpid(), *rounds[0]}) == 3


def test_they_work_until_the_job_is_ended_and_their_progress_adds_up(followers):
    def work(job, leader):
        while leader.wants_more(job * leader.number):
            time.sleep(0.001)
        leader.tell("stopped")

    followers.start(work)
    followers.begin(10)
    wait_until(lambda: followers.progress() == 30)
    assert heard(followers, 0) == []
    followers.end()
    assert heard(followers, 2) == ["stopped", "stopped"]
    assert followers.progress() == 0


def test_an_interrupt_waits_until_a_message_has_been_taken(followers):
    taken = []

    def take(message):
        signal.raise_signal(signal.SIGINT)
        taken.append(message)

    followers.start(lambda job, leader: leader.tell(job))
    followers.begin("whole")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        wait_until(lambda: followers.hear(take))
    signal.signal(signal.SIGINT, before)
    assert taken + heard(followers, 1) == ["whole", "whole"]


def test_a_fault_costs_only_its_job(followers):
    followers.start(lambda job, leader: leader.tell(job) or leader.tell(1 / job))
    followers.begin(0)
    assert heard(followers, 2) == [0, 0]
    followers.begin(2)
    assert heard(followers, 4) == [0.5, 0.5, 2, 2]


def test_one_that_is_stuck_never_holds_up_the_leader_and_is_killed_by_close(followers):
    followers.start(lambda job, leader: tell_pid(job, leader) or time.sleep(30))
    followers.begin(None)
    pids = heard(followers, 2)
    for _ in range(1000):
        followers.begin("x" * 10_000)
    followers.close()
    assert not any(map(psutil.pid_exists, pids))


def test_the_death_of_one_is_reported_once_and_the_other_goes_on(followers, capsys):
    followers.start(tell_pid)
    followers.begin(None)
    dead, other = map(psutil.Process, heard(followers, 2))
    dead.kill()
    wait_until(lambda: not alive([dead]))
    followers.begin(None)
    assert heard(followers, 1) == [other.pid]
    assert capsys.readouterr().err.count("has died") == 1


@pytest.mark.slow
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_none_outlives_a_command_or_says_anything_as_it_ends(background, blow):
    command = background("solve", "connect4", "--threads=3", "--hash=4")
    parent = psutil.Process(command.process.pid)
    children = wait_until(lambda: len(found := parent.children()) == 2 and found)
    for each in [*children, parent] if blow == signal.SIGINT else [parent]:  # as a terminal sends Ctrl-C
        each.send_signal(blow)
    assert command.process.wait(30) == (130 if blow == signal.SIGINT else -blow)
    wait_until(lambda: not alive(children))
    assert "Traceback" not in command.output()
    assert "died" not in command.output()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it must first come back from the call")
def test_one_that_is_stuck_in_a_call_dies_with_its_leader(background):
    source = """if True:
        import time
        from plyhall.processes.followers import Followers
        from plyhall.processes.shared_memory import shared_memory
        followers = Followers(1, shared_memory(4096))
        followers.start(lambda job, leader: print("stuck") or time.sleep(60))
        followers.begin(None)
        time.sleep(60)
    """
    leader = background("-c", source, program=sys.executable)
    leader.wait_for("stuck")
    children = psutil.Process(leader.process.pid).children()
    leader.process.kill()
    assert len(children) == 1
    wait_until(lambda: not alive(children))
