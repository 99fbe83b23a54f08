"""The command's side of a running ladder: opens it, feeds it openings and entrants, and hosts the local bots."""

from __future__ import annotations

import asyncio
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..games import Game
from ..protocol import Disconnected, Refused, events, limits, requests
from .bot_pool import BotPool
from .errors import Failure, WrongUsage
from .ladder_entrants import Entrants
from .ladder_plan import STANDING_OPENINGS
from .ladder_progress import LadderProgress
from .output import note
from .running import first_of
from .where import Where, open_venue, public_address, require_game

_BATCH = 200  # openings
_BATCH_MOVES = 50_000
_RESCAN_S = 2


class Organiser:
    def __init__(
        self,
        plan: requests.OpenLadder,
        entrants: Entrants,
        supply: Iterator[requests.Opening],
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

    def wind_down(self) -> bool:
        """The first Ctrl-C."""
        if self.winding_down or self._progress.latest is None:
            return False
        self.winding_down = True
        self._asked_to_finish.set()
        note("Letting the running matches finish. Press Ctrl-C again to stop at once.")
        return True

    async def run(self, where: Where, game: Game, admin_token: str | None) -> None:
        async with open_venue(where, game, admin_token) as venue:
            if venue.admin_token is None:
                raise Failure("a ladder on another machine's server needs its --admin-token")
            joinable = (
                self._entrants.remote
                or self._with_roster
                or not (self._plan.pairs or self._entrants.specs or self._entrants.folders)
            )
            if joinable and venue.temporary:
                raise Failure("others can join only on a running server; start `plyhall serve --host 0.0.0.0` first")
            async with venue.connect() as client:
                require_game(client, game)
                flags = [f"--server={venue.url}", f"--ladder={self._plan.name}", f"--capacity={self._plan.concurrency}"]
                flags += [f"--game={game.spec}"]
                flags += [f"--engine-log={self._engine_log}"] if self._engine_log else []
                self._client, self._pool = client, BotPool(self._entrants, flags, may_change=self._plan.sprt is None)
                await self._begin(game, announce=not venue.temporary)
                await self._organise()

    async def _begin(self, game: Game, announce: bool) -> None:
        if self._with_roster:
            members = (await self._client.request(requests.Roster(), events.Roster)).members
            self._entrants.add_remote([member["name"] for member in members])
            if not members or len(members) > limits.LADDER_ENTRANTS:
                raise Failure(f"the roster must have 1 to {limits.LADDER_ENTRANTS} members; see `plyhall admin roster`")
        await self._open(self._next_openings())
        if announce:
            address = public_address(self._client)
            note(f"Standings: {address}/ladders/{self._plan.name.replace(' ', '%20')}")
            if self._entrants.remote or self._plan.pairs is None:
                join = ["plyhall", "bot", "FILE.py", "--name", "NAME", "--server", address, "--ladder", self._plan.name]
                join += [] if game.path is None else ["--game", game.path.name]
                note(f"To join: {shlex.join(join)}")

    async def _organise(self) -> None:
        # The bots are stopped only after the ladder is closed, so that none loses a match by being stopped.
        hosting = asyncio.create_task(self._pool.run())
        try:
            await first_of(self._follow(), self._finish_when_asked(), self._rescan(), _watch(hosting))
        finally:
            with suppress(Refused, ConnectionError, TimeoutError):
                async with asyncio.timeout(2):
                    self._progress.show(
                        await self._client.request(requests.CloseLadder(name=self._plan.name), events.Ladder)
                    )
            hosting.cancel()
            await asyncio.gather(hosting, return_exceptions=True)

    def _next_openings(self) -> list[requests.Opening]:
        """A test may stop long before its cap, so it is kept only a batch ahead."""
        wanted = self._plan.pairs or STANDING_OPENINGS
        played_pairs = self._progress.latest.games // 2 if self._progress.latest else 0
        if self._plan.sprt and self._openings_sent > played_pairs + _BATCH // 2 + self._plan.concurrency:
            return []
        batch: list[requests.Opening] = []
        moves = 0
        while len(batch) < min(_BATCH, wanted - self._openings_sent) and moves < _BATCH_MOVES:
            batch.append(next(self._supply))
            moves += len(batch[-1].moves)
        return batch

    async def _open(self, openings: list[requests.Opening]) -> None:
        changes = {"entrants": self._entrants.listing(), "openings": openings, "first_opening": self._openings_sent}
        try:
            report = await self._client.request(self._plan.model_copy(update=changes), events.Ladder)
        except Refused as refusal:
            raise (WrongUsage if refusal.code == "bad_message" else Failure)(str(refusal)) from None
        self._openings_sent += len(openings)
        self._pool.passes = report.passes or {}
        self._progress.show(report)

    async def _follow(self) -> None:
        while self._progress.latest is None or self._progress.latest.status in ("running", "stopping"):
            if not self.winding_down and (openings := self._next_openings()):
                await self._open(openings)
                if self._plan.sprt is None:
                    continue
            match await anext(self._client):
                case events.Ladder() as report:
                    self._progress.show(report)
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
