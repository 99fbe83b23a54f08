"""A server as one test sees it, and the pages that the test opens on it."""

import asyncio
import os
from contextlib import contextmanager

from tests.support.commands import PLYHALL, Background
from tests.support.wire import Wire

THREE_SMALL = "dotsandboxes,columns=2,players=3,rows=1"
THREE_LARGE = "dotsandboxes,columns=3,players=3,rows=3"


def http_address(url):
    return "http" + url.removeprefix("ws").removesuffix("/ws")


@contextmanager
def serving(folder, games):
    """Runs a `plyhall serve` with house bots for several tests, and gives its URL."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PLYHALL_")}
    environment |= {"PLYHALL_CONFIG": str(folder / "config"), "PLYHALL_CACHE": str(folder / "cache")}
    environment["PLYHALL_NATIVE"] = "off"
    command = [PLYHALL, "serve", "--port=0", *(f"--game={game}" for game in games)]
    process = Background(command, folder / "output.txt", cwd=folder, env=environment)
    try:
        port = process.wait_for(r"serving at http://127\.0\.0\.1:(\d+)")[1]
        yield f"ws://127.0.0.1:{port}/ws"
    finally:
        process.discard()


class Site:
    """On leaving it, the test's pages and connections are closed, so that the next test finds none."""

    def __init__(self, browser, complaints, url):
        self.url = url
        self.address = http_address(url)
        self._browser = browser
        self._complaints = complaints
        self._contexts = []
        self._wires = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for wire in self._wires:
            wire.socket.transport.abort()
        for context in self._contexts:
            await context.close()

    async def join(self, name=None, **hello):
        self._wires.append(await Wire.join(self.url, name, **hello))
        return self._wires[-1]

    async def visit(self, path="/", beside=None, fake_clock=False, **device):
        """Opens a page for a new visitor, or with `beside`, in a second tab of the same one.

        With `fake_clock`, time passes as usual, and `page.clock` can also move it on.
        """
        page = await self._new_page(beside.context if beside else await self._new_context(**device))
        if fake_clock:
            await page.clock.install()
        await page.goto(path if "://" in path else self.address + path)
        return page

    async def empty_page(self):
        """A page that may import the client's modules, and opens far sooner than the client."""
        page = await self._new_page(await self._new_context())
        await page.route(f"{self.address}/empty", lambda route: route.fulfill(content_type="text/html", body=""))
        await page.goto(f"{self.address}/empty")
        return page

    async def _new_context(self, **device):
        self._contexts.append(await self._browser.new_context(**device))
        return self._contexts[-1]

    async def _new_page(self, context):
        page = await context.new_page()
        page.on("console", self._check_message)
        page.on("pageerror", lambda error: self._complaints.append(error.stack))
        page.on("request", self._check_request)
        return page

    def _check_message(self, message):
        if message.type in ("error", "warning"):
            self._complaints.append(message.text)

    def _check_request(self, request):
        if not request.url.startswith(self.address):
            self._complaints.append(request.url)


class ServedSite(Site):
    """The site of a `plyhall serve` process that belongs to one test, which may stop it and start it again."""

    def __init__(self, browser, complaints, serve, process):
        super().__init__(browser, complaints, process.url)
        self.process = process
        self._serve = serve

    async def start(self, *flags):
        self.process = await asyncio.to_thread(self._serve, *flags, port=self.process.port)

    async def restart(self, *flags):
        await asyncio.to_thread(self.process.stop)
        await self.start(*flags)
