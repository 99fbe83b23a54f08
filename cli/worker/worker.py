"""Does what a server asks of a worker: keeps each ladder's bots up, and runs jobs. It remembers nothing."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version

from ...bots.spec import BadBot
from ...processes.sandbox.scratch import scratch_folder
from ...protocol import Client, Disconnected, Refused, Unreachable, events, requests
from ...records.submissions.zips import CannotUnpack
from ..errors import Failure
from ..runtime.bot_pool import BotPool
from ..runtime.supervisor import SupervisedCommand
from .jobs import Job
from .programs import bot_text, game_text
from .store import Store

log = logging.getLogger(__name__)

_RETRY_S = 2
_SETTLING_S = 1  # in which it shows whether a failure was the server's going, or this worker's being stopped
_TROUBLES = (Failure, BadBot, CannotUnpack, Refused, OSError)


async def work(url: str, token: str, name: str, slots: int, on_ready: Callable[[], None]) -> None:
    """Work until cancelled. Raises `Refused` if the server turns it away."""
    identity = secrets.token_hex(8)
    client = Client(url, name=name, token=token, worker=identity, slots=slots, version=version("plyhall"), games=[])
    with scratch_folder() as folder:
        async with _connected(client):
            on_ready()
            await Worker(client, identity, slots, Store(client, folder)).run()


@asynccontextmanager
async def _connected(client: Client) -> AsyncIterator[Client]:
    """A scheduler may start a worker before its server, so it waits for one."""
    async with AsyncExitStack() as stack:
        told = None
        while True:
            try:
                await stack.enter_async_context(client)
                break
            except Unreachable as error:
                if str(error) != told:
                    log.warning("Waiting for the server, since %s", told := str(error))
                await asyncio.sleep(_RETRY_S)
        yield client


class Worker:
    def __init__(self, client: Client, identity: str, slots: int, store: Store) -> None:
        self._client = client
        self._identity = identity
        self._slots = slots
        self._store = store
        self._pools: dict[str, BotPool] = {}  # by ladder, as are the needs
        self._needs: dict[str, events.LadderNeeds] = {}
        self._jobs: set[asyncio.Task[None]] = set()
        self._outages = 0
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        try:
            async with self._tasks:
                async for event in self._client:
                    match event:
                        case events.LadderNeeds(ladder=str() as ladder):
                            self._need(ladder, event)
                        case events.CheckJob() | events.OpeningsJob():
                            self._jobs.add(task := self._tasks.create_task(self._do(event)))
                            task.add_done_callback(self._jobs.discard)
                        case Disconnected():
                            self._lose_server()
        except* Refused as refusals:
            raise refusals.exceptions[0] from None

    def _lose_server(self) -> None:
        """Bots that are up stay up, and go on with their matches if it comes back. It will say anew what it needs."""
        log.warning("The server is away. This worker keeps trying to reconnect.")
        self._outages += 1
        for pool in self._pools.values():
            pool.need([])
        for job in self._jobs:
            job.cancel()

    def _need(self, ladder: str, needs: events.LadderNeeds) -> None:
        if ladder not in self._pools:
            self._pools[ladder] = BotPool(partial(self._run_bot, ladder), at_once=self._slots)
            self._tasks.create_task(self._pools[ladder].run())
        self._needs[ladder] = needs
        self._pools[ladder].need(needs.entrants)

    async def _run_bot(self, ladder: str, name: str, on_started: Callable[[], None]) -> None:
        game, bot, outages = self._needs[ladder].game, (self._needs[ladder].bots or {}).get(name), self._outages
        if game is None or bot is None:
            return
        flags = [f"--server={self._client.url}", f"--ladder={ladder}", f"--name={name}", f"--capacity={self._slots}"]
        flags += [f"--worker={self._identity}", f"--known-as={bot.version}", "--supervised"]
        try:
            async with self._store.unpacked(game.files) as rules, self._store.unpacked(bot.files) as folder:
                text = await asyncio.to_thread(bot_text, bot.text, folder)
                arguments = ["bot", *flags, f"--game={game_text(game.text, rules)}", "--", text]
                await SupervisedCommand(name, arguments, {"PLYHALL_TOKEN": bot.token}).run_once(lambda _: on_started())
        except _TROUBLES as trouble:
            await asyncio.sleep(_SETTLING_S)
            if self._outages == outages:
                log.warning("%s", detail := str(trouble) if isinstance(trouble, Failure) else f"{name}: {trouble}")
                await self._report(requests.CannotRun(ladder=ladder, entrant=name, detail=detail))

    async def _do(self, order: events.CheckJob | events.OpeningsJob) -> None:
        file = self._store.folder / f"{secrets.token_hex(8)}.json"
        bot_files = order.bot.files if isinstance(order, events.CheckJob) else None
        try:
            async with self._store.unpacked(order.game.files) as rules, self._store.unpacked(bot_files) as folder:
                file.write_bytes(Job(order=order, game_folder=rules, bot_folder=folder).model_dump_json().encode())
                await SupervisedCommand("its job", ["job", str(file)], {}).run_once(lambda _: None)
                done = requests.JobDone.model_validate_json(file.read_bytes())
        except _TROUBLES as trouble:
            await asyncio.sleep(_SETTLING_S)
            log.warning("%s", trouble)
            done = requests.JobDone(job=order.job, trouble=str(trouble))
        finally:
            file.unlink(missing_ok=True)
        await self._report(done)

    async def _report(self, request: requests.Request) -> None:
        with suppress(Refused):  # if this worker has been turned away, its stream of events says so
            await self._client.request(request)
