"""Every child is started in one way, so none is handed a token, and none outlives its parent."""

import ast
import asyncio
import os
import sys
from pathlib import Path

import psutil
import pytest

from plyhall.processes.child import ChildProcess
from tests.support import needs
from tests.support.commands import alive, wait_until
from tests.support.usergames import write_game
from tests.support.wire import Wire, play, start_match

SECRETS = {"PLYHALL_MQTT_PASSWORD": "hush", "PLYHALL_TOKEN": "hush" * 8}

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux kills a child when its parent dies")


def python(source):
    return [sys.executable, "-Suc", source]


async def test_a_child_has_the_variables_that_it_is_given_and_no_other_secret(monkeypatch):
    for name in ("PLYHALL_ADMIN_TOKEN", "PLYHALL_DB", "PLYHALL_MQTT", "PGPASSWORD", "PLYHALL_NAME", *SECRETS):
        monkeypatch.setenv(name, "ours")
    command = python("import os; print(*sorted(f'{k}={v}' for k, v in os.environ.items() if v in ('ours', 'its')))")
    child = await ChildProcess.start(command, variables={"PLYHALL_TOKEN": "its"})
    try:
        assert await child.read() == "PLYHALL_NAME=ours PLYHALL_TOKEN=its"
    finally:
        await child.close()


def test_a_character_that_comes_in_two_reads_is_kept_whole():
    child = ChildProcess(on_output=None)
    for part in (b"caf\xc3", b"\xa9"):
        child.pipe_data_received(2, part)
    assert child.last_output == "café"


@pytest.mark.parametrize(
    ("source", "fate", "complaint"),
    [
        ("import sys; sys.exit('first\\nlast')", "exited with status 1", "last"),
        ("import os; os.write(2, b'chatter'); os.kill(os.getpid(), 9)", "was killed (Killed", ""),
    ],
)
async def test_a_child_that_has_exited_says_how(source, fate, complaint):
    child = await ChildProcess.start(python(source))
    with pytest.raises(EOFError):
        await child.read()
    await child.close()
    assert (child.fate()[: len(fate)], child.complaint()) == (fate, complaint)


@pytest.mark.slow
def test_nothing_else_in_the_product_starts_a_process():
    starters = {
        "Popen",
        "check_call",
        "check_output",
        "multiprocessing",
        "ProcessPoolExecutor",
        "popen",
        "fork",
        "posix_spawn",
    }
    starters |= {"create_subprocess_exec", "create_subprocess_shell", "subprocess_exec", "subprocess_shell"}
    qualified = {"subprocess.run", "os.system"}  # alone, these words have other uses
    found = set()
    for package in ("bots", "cli", "games", "ladder", "processes", "protocol", "records", "server", "storage"):
        for path in (needs.ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                names = {getattr(node, field, None) for field in ("attr", "module", "name")}
                if starters & names or (isinstance(node, ast.Attribute) and ast.unparse(node) in qualified):
                    found.add(path.relative_to(needs.ROOT).as_posix())
    assert {each.partition("/")[0] for each in found} == {"processes"}


def assert_no_secrets_and_no_survivors(command, modules):
    """The children are suspended first, so that they cannot notice that their input has closed."""
    family = command.family()
    try:
        assert modules <= {word.rpartition(".")[2] for each in family for word in each.cmdline()}
        assert [each.cmdline() for each in family if {*SECRETS.values()} & {*each.environ().values()}] == []
        for each in family:
            each.suspend()
        command.process.kill()
        wait_until(lambda: not alive(family), patience_s=10)
    finally:
        for each in alive(family):
            each.kill()


@linux_only
async def test_the_children_of_a_server_have_no_secrets_and_die_with_it(serve, monkeypatch):
    for name, value in SECRETS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PGPASSWORD", "for the database")
    server = serve()
    ada, bo = [await Wire.join(server.url, name) for name in ("ada", "bo")]
    await play(await start_match(ada, bo), [ada, bo], "1212121")
    assert (await ada.ask("explore", game="connect4", moves=[]))["games"] == 1
    holders = [each.cmdline()[-1] for each in server.family() if "PGPASSWORD" in each.environ()]
    assert holders == ["plyhall.storage.statistics.process"]
    await asyncio.to_thread(assert_no_secrets_and_no_survivors, server, {"house", "thinker", "process"})


@linux_only
@pytest.mark.parametrize("module", ["second_process", "engine"])
def test_the_children_of_check_have_no_secrets_and_die_with_it(background, module):
    pause = "import time; time.sleep(60)"
    Path("slow.engine").write_text(pause)
    game = write_game(f"import sys\nif sys.argv[0].endswith('second_process.py'): {pause}")
    subject = f"ugi:{sys.executable} slow.engine" if module == "engine" else game
    check = background("check", subject, env=os.environ | SECRETS)

    def has_started():
        """Until a fork has become its program, it shows the arguments and the environment of `check`."""
        words = [word for each in check.family()[-1:] for word in each.cmdline()[-2:]]
        return "check" not in words and any(word.endswith(f".{module}") for word in words)

    wait_until(has_started)
    assert psutil.Process(check.process.pid).environ().items() >= SECRETS.items()
    assert_no_secrets_and_no_survivors(check, {module})
