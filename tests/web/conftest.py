"""One browser serves all of a worker's tests, and each visitor has a fresh profile in it.

A test takes the cheapest server that will do:

- `site`, or `start_site` for other settings, is empty, has no house bots, and runs in the test's own process;
- `house_site` is one `plyhall serve` with house bots that many tests share, so a test looks only at its own matches;
- `serve_site` starts a `plyhall serve` for one test, which may kill it.
"""

import asyncio
import os
import shutil
from contextlib import AsyncExitStack, chdir
from pathlib import Path

import pytest
import pytest_asyncio

from plyhall.games import load_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support import needs
from tests.support.commands import free_port
from tests.support.usergames import ALONE, write_game
from tests.web.site import THREE_LARGE, ServedSite, Site, serving

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
WITH_A_BOARD = """
    def view(self):
        touches = {move: ["abcdefghi"[self.left - int(move)] + "1"] for move in self.moves()}
        return View([["|" if x < self.left else None for x in range(9)]], touches=touches)
"""


def pytest_collection_modifyitems(items):
    """The browser's driver belongs to one event loop, so every test in this folder runs in that loop."""
    for item in items:
        if pytest_asyncio.is_async_test(item) and item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    playwright = needs.module("playwright.async_api")
    playwright.expect.set_options(timeout=30_000)
    # The headless shell is the same engine, and opens a page in a third of the time.
    path = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium-browser")
    path = path or needs.program("chromium")
    async with playwright.async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        await browser.close()


@pytest.fixture
def complaints():
    """Console errors, uncaught exceptions and requests to other hosts. A test must leave none."""
    found = []
    yield found
    assert found == []


@pytest_asyncio.fixture(loop_scope="session")
async def start_site(browser, complaints, database):
    async def start(*games, **settings):
        games = tuple(map(load_game, games))
        server = await stack.enter_async_context(run_server(Settings(database, port=0, games=games, **settings)))
        return await stack.enter_async_context(Site(browser, complaints, server.url))

    async with AsyncExitStack() as stack:
        yield start


@pytest_asyncio.fixture(loop_scope="session")
async def site(start_site):
    return await start_site()


@pytest_asyncio.fixture(loop_scope="session")
async def serve_site(browser, complaints, serve):
    async def start(*flags):
        process = await asyncio.to_thread(serve, *flags, port=free_port())
        return await stack.enter_async_context(ServedSite(browser, complaints, serve, process))

    async with AsyncExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def house_url(tmp_path_factory):
    """The shared server also hosts a game for three, and users' games: `sticks`, `drawn` and `alone`."""
    folder = tmp_path_factory.mktemp("house")
    with chdir(folder):
        games = [write_game(), write_game(WITH_A_BOARD, "drawn"), write_game(ALONE, "alone"), THREE_LARGE]
    with serving(folder, games) as url:
        yield url


@pytest_asyncio.fixture(loop_scope="session")
async def house_site(browser, complaints, house_url):
    async with Site(browser, complaints, house_url) as site:
        yield site
