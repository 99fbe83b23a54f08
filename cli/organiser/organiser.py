"""The command's side of a running ladder: opens it, feeds it openings and entrants, and hosts the local bots."""

from __future__ import annotations

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from ...games import Game, load_game
from ...protocol import Disconnected, Refused, events, limits, requests
from ...storage.background import in_background
from ..connect.ladder_pages import with_other_pages
from ..connect.server import ServerHandle, open_server, public_address, require_game
from ..connect.source import Source
from ..errors import Failure, WrongUsage
from ..runtime.event_loop import first_of
from ..terminal.ladder_progress import LadderProgress
from ..terminal.output import counted, note
from .bot_pool import BotPool
from .entrants import Entrants
from .openings import BATCH, OpeningSupply

E = TypeVar("E", bound=events.Event)

_RESCAN_S = 2
_PAGES_S = 60


class Organiser:
    def __init__(
        self,
        plan: requests.OpenLadder,
        entrants: Entrants,
        supply: OpeningSupply,
        with_roster: bool,
        engine_log: Path | None,
        progress: LadderProgress,
    ) -> None:
        self.winding_down = False
        self._plan = plan
        self._entrants = entrants
        self._supply = supply
        self._with_roster = with_roster
        self._engine_log = engine_log
        self._progress = progress
        self._openings_sent = 0
        self._asked_to_finish = asyncio.Event()
        self._progressed = asyncio.Event()

    def wind_down(self) -> bool:
        """The first Ctrl-C."""
        if self.winding_down or self._progress.latest is None:
            return False
        self.winding_down = True
        self._asked_to_finish.set()
        note("Letting the running matches finish. Press Ctrl-C again to stop at once.")
        return True

    async def run(self, source: Source, game: Game) -> None:
        async with self._prepared(source, game) as handle:
            flags = [f"--server={handle.url}", f"--ladder={self._plan.name}", f"--capacity={self._plan.concurrency}"]
            flags += [f"--game={game.spec}"]
            flags += [f"--engine-log={self._engine_log}"] if self._engine_log else []
            self._pool = BotPool(self._entrants, flags, may_change=self._plan.sprt is None)
            if self._supply.is_searched and (missing := self._supply.wanted - self._openings_sent) > 0:
                note("Choosing the openings." if self._plan.sprt else f"Choosing {counted(missing, 'opening')}.")
            await self._open(await in_background(self._supply.next_batch))
            if not handle.temporary:
                self._announce(game)
            await self._organise(source)

    async def find_bounds(self, source: Source, game: Game) -> events.LadderPlan:
        """Take the first steps of `run`, with the same refusals, and store nothing."""
        with TemporaryDirectory() as folder:
            if isinstance(path := source.target, Path) and not path.exists() and path.parent.is_dir():
                source = replace(source, target=Path(folder, path.name))  # so that no database is left behind
            async with self._prepared(source, game):
                return await self._request(await in_background(self._supply.next_batch), events.LadderPlan)

    @asynccontextmanager
    async def _prepared(self, source: Source, game: Game) -> AsyncIterator[ServerHandle]:
        """Reach the server, and learn from it the roster and the openings that the ladder has already."""
        await self._entrants.require_engines()
        async with open_server(source.target, game, source.admin_token) as handle:
            if handle.admin_token is None:
                raise Failure("a ladder on another machine's server needs its --admin-token")
            joinable = (
                self._entrants.remote
                or self._with_roster
                or not (self._plan.pairs or self._entrants.specs or self._entrants.folders)
            )
            if joinable and handle.temporary:
                own_game = () if game.id == load_game(game.name).id and game.file is None else ("--game", game.spec)
                serve = source.command_line("serve", "--host", "0.0.0.0", *own_game)
                raise Failure(f"others can join only on a running server; start `{serve}` first")
            async with handle.connect() as self._client:
                require_game(self._client, game)
                if self._with_roster:
                    await self._add_roster()
                self._openings_sent = await in_background(self._supply.resume, await self._stored_openings())
                yield handle

    async def _add_roster(self) -> None:
        members = (await self._client.request(requests.Roster(), events.Roster)).members
        self._entrants.add_remote([member["name"] for member in members])
        if not members or len(self._entrants.names()) > limits.LADDER_ENTRANTS:
            raise Failure(
                f"the roster must have members, and a ladder at most {limits.LADDER_ENTRANTS} entrants; "
                "see `plyhall admin roster`"
            )

    async def _stored_openings(self) -> list[requests.Opening]:
        stored: list[requests.Opening] = []
        while True:
            request = requests.LadderOpenings(name=self._plan.name, first=len(stored))
            if not (page := (await self._client.request(request, events.LadderOpenings)).openings):
                return stored
            stored += map(requests.Opening.model_validate, page)

    def _announce(self, game: Game) -> None:
        address = public_address(self._client)
        note(f"Standings: {address}/ladders/{self._plan.name.replace(' ', '%20')}")
        if self._entrants.remote or self._plan.pairs is None:
            join = ["plyhall", "bot", "FILE.py", "--name", "NAME", "--server", address, "--ladder", self._plan.name]
            join += [] if game.path is None else ["--game", game.path.name]
            note(f"To join: {shlex.join(join)}")

    async def _organise(self, source: Source) -> None:
        # The bots are stopped only after the ladder is closed, so that none loses a match by being stopped.
        hosting = asyncio.create_task(self._pool.run())
        try:
            await first_of(
                self._follow(), self._send_openings(), self._finish_when_asked(), self._rescan(), _watch(hosting)
            )
        finally:
            with suppress(Refused, ConnectionError, TimeoutError):
                async with asyncio.timeout(2):
                    self._progress.show(
                        await self._client.request(requests.CloseLadder(name=self._plan.name), events.Ladder)
                    )
            hosting.cancel()
            await asyncio.gather(hosting, return_exceptions=True)
            await self._complete_report(source)

    async def _complete_report(self, source: Source) -> None:
        if (first := self._progress.latest) is not None and first.more:
            try:
                async with asyncio.timeout(0 if self._pool.server_is_away else _PAGES_S):
                    self._progress.latest = await with_other_pages(self._client.request, first)
            except (Refused, ConnectionError, TimeoutError):
                again = source.command_line("standings", first.name)
                note(f"The server gave only part of the results. For all of them: {again}")

    async def _send_openings(self) -> None:
        """Play goes on meanwhile. A test may stop long before its cap, so it is kept only a batch ahead."""
        while not self.winding_down:
            played_pairs = self._progress.latest.games // 2 if self._progress.latest else 0
            if self._plan.sprt and self._openings_sent > played_pairs + BATCH // 2 + self._plan.concurrency:
                self._progressed.clear()
                await self._progressed.wait()
            elif openings := await in_background(self._supply.next_batch):
                await self._open(openings)
            else:
                break
        await asyncio.Future()

    async def _request(self, openings: list[requests.Opening], answer: type[E]) -> E:
        """It is a dry run if the answer is to be a plan."""
        changes = {"entrants": self._entrants.listing(), "openings": openings, "first_opening": self._openings_sent}
        request = self._plan.model_copy(update=changes | {"dry_run": answer is events.LadderPlan})
        try:
            return await self._client.request(request, answer)
        except Refused as refusal:
            raise (WrongUsage if refusal.code == "bad_message" else Failure)(str(refusal)) from None

    async def _open(self, openings: list[requests.Opening]) -> None:
        report = await self._request(openings, events.Ladder)
        self._openings_sent += len(openings)
        self._pool.passes = report.passes or {}
        self._progress.show(report)

    async def _follow(self) -> None:
        while self._progress.latest is None or self._progress.latest.status in ("running", "stopping"):
            match await anext(self._client):
                case events.Ladder() as report:
                    self._progress.show(report)
                    self._progressed.set()
                case events.LadderNeeds() as needs:
                    self._pool.need(needs.entrants)
                case Disconnected():
                    self._pool.server_is_away = True
                    note("The server is away. The ladder goes on when it is back.")
                case events.Welcome() if self._pool.server_is_away:
                    if self.winding_down:
                        return
                    await self._open([])
                    self._pool.server_is_away = False

    async def _finish_when_asked(self) -> None:
        await self._asked_to_finish.wait()
        with suppress(Refused):
            await self._client.request(requests.CloseLadder(name=self._plan.name, finish=True))
            await asyncio.Future()

    async def _rescan(self) -> None:
        """A standing ladder keeps looking for new, changed and withdrawn files. Any other looks when it meets one."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RESCAN_S if self._plan.pairs is None else None):
                    await self._pool.noticed_a_change.wait()
            self._pool.noticed_a_change.clear()
            if await asyncio.to_thread(self._entrants.scan) and not self.winding_down:
                await self._open([])


async def _watch(task: asyncio.Task[Any]) -> None:
    await asyncio.shield(task)
