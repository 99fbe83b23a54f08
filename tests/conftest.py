import gc
import os
import shutil
import tempfile

import pytest
from hypothesis import settings

from plyhall.games import catalog, load_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.location import read_location
from tests.support import needs
from tests.support.commands import PLYHALL, Background
from tests.support.postgres import PostgresServer
from tests.support.wire import Wire

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=300)
settings.load_profile("seeded")

SLOW_FIXTURES = {"background", "browser", "postgres", "translating"}
KEPT_VARIABLES = {"PLYHALL_SUITES", "PLYHALL_NATIVE", "PLYHALL_CACHE"}


def pytest_configure(config):
    """Users' games run in Python unless a test asks for `translating`, and the user's own cache is never touched."""
    cache = tempfile.mkdtemp(prefix="plyhall-cache-")
    config.add_cleanup(lambda: shutil.rmtree(cache))
    os.environ.update(PLYHALL_NATIVE="off", PLYHALL_CACHE=cache)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    needs.in_quick_test = item.get_closest_marker("slow") is None


@pytest.fixture(autouse=True)
def private_configuration(tmp_path, monkeypatch):
    """No test reads or writes the user's own tokens or settings, or leaves a database in the checkout."""
    for variable in [name for name in os.environ if name.startswith("PLYHALL_") and name not in KEPT_VARIABLES]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PLYHALL_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("PLYHALL_WORKERS", "0")  # few tests need one, and each takes time to start
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def short_lived_rules_processes(monkeypatch):
    """They would otherwise pile up in the tests' own process."""
    monkeypatch.setattr("plyhall.games.remote.pool._END_AFTER_S", 3)


@pytest.fixture(autouse=True)
def forgotten_games():
    """A bot's process loads every game that was added here, and a server's statistics start a process for each."""
    yield
    catalog._files.clear()


@pytest.fixture(scope="module", autouse=True)
def short_collections():
    """A full collection would otherwise go through all that earlier modules have left, perhaps while a clock runs."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def translating(private_configuration, monkeypatch):
    """Users' games are translated, as they are by default. The tests of one process share a cache."""
    monkeypatch.delenv("PLYHALL_NATIVE")


@pytest.fixture
def database(tmp_path):
    return tmp_path / "plyhall.db"


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    yield server
    server.discard()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def either(request, tmp_path):
    """An empty database of each kind. A module runs on both by overriding `database` with it."""
    if request.param == "sqlite":
        return tmp_path / "plyhall.db"
    return read_location(request.getfixturevalue("postgres").new_database())


@pytest.fixture
async def server(database):
    """In the test's own process. It also has a small game for three."""
    games = (load_game("dotsandboxes,rows=1,columns=2,players=3"),)
    async with run_server(Settings(database, port=0, games=games)) as running:
        yield running


@pytest.fixture
async def join(server):
    wires = []

    async def join(name=None, **hello):
        wires.append(await Wire.join(server.url, name, **hello))
        return wires[-1]

    yield join
    for wire in wires:
        wire.socket.transport.abort()


@pytest.fixture
def background(tmp_path):
    started = []

    def start(*arguments, program=PLYHALL, **options):
        started.append(Background([program, *arguments], tmp_path / f"output-{len(started)}.txt", **options))
        return started[-1]

    yield start
    for each in started:
        each.discard()


@pytest.fixture
def serve(background):
    """Starts `plyhall serve`, and waits until it is ready."""

    def serve(*arguments, port=0):
        process = background("serve", "--port", port, *arguments)
        process.port = int(process.wait_for(r"serving at http://127\.0\.0\.1:(\d+)")[1])
        process.url = f"ws://127.0.0.1:{process.port}/ws"
        return process

    return serve
