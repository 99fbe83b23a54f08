import os
import shutil

import pytest

from tests.support import needs

FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def site(serve):
    """A real `plyhall serve`, with house bots and a game for three."""
    server = serve("--game", "dotsandboxes,rows=1,columns=2,players=3")
    server.address = f"http://127.0.0.1:{server.port}"
    return server


@pytest.fixture
async def browser():
    playwright = needs.module("playwright.async_api")
    playwright.expect.set_options(timeout=20_000)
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


@pytest.fixture
async def visit(browser, site, complaints):
    """Opens a page for a new visitor, or with `beside`, in a second tab of the same one."""

    async def visit(path="/", beside=None, **device):
        context = beside.context if beside else await browser.new_context(**device)
        page = await context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda request: request.url.startswith(site.address) or complaints.append(request.url))
        await page.goto(path if "://" in path else site.address + path)
        return page

    return visit
