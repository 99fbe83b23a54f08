"""The command's side of a ladder: opens it, and unless it is detached, feeds it openings and hosts its bots."""

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from ...games import Game, load_game
from ...games.text import counted
from ...protocol import Disconnected, Refused, constants, events, requests
from ...storage.background import in_background
from ..connect.archive import whole_ladder
from ..connect.server import ServerHandle, public_address, require_game, running_server
from ..connect.source import Source
from ..errors import Failure, WrongUsage
from ..runtime.event_loop import first_of
from ..terminal.ladder_progress import LadderProgress
from ..terminal.output import note
from . import shipping
from .admin import as_organiser
from .entrants import Entrants
from .local_bots import LocalBots
from .openings import BATCH, OpeningSupply

E = TypeVar("E", bound=events.Event)

_RESCAN_S = 2
_CLOSING_S = 2
_PAGES_S = 60


@dataclass
class Organiser:
    source: Source
    game: Game
    request: requests.OpenLadder  # with no openings
    size: int | None  # in matches, if that is known
    entrants: Entrants
    openings: OpeningSupply
    with_roster: bool
    engine_log: Path | None

    def __post_init__(self) -> None:
        self.progress = LadderProgress()
        self.winding_down = asyncio.Event()
        self._openings_sent = 0
        self._shipped: list[requests.Entrant] | None = None  # the entrants of a detached ladder
        self._progressed = asyncio.Event()

    def wind_down(self) -> bool:
        """Answer Ctrl-C by letting the running matches finish. Returns False if it should stop the ladder at once."""
        if self.winding_down.is_set() or self.progress.latest is None:
            return False
        self.winding_down.set()
        note("Letting the running matches finish. Press Ctrl-C again to stop at once.")
        return True

    async def run(self) -> None:
        async with self._prepared(self.source) as handle:
            request, engine_log = self.request, self.engine_log
            flags = [f"--server={handle.url}", f"--ladder={request.name}", f"--capacity={request.concurrency}"]
            flags += [f"--game={self.game.spec}", *([f"--engine-log={engine_log}"] if engine_log else [])]
            self._bots = LocalBots(self.entrants, flags, may_change=request.sprt is None)
            if self.openings.is_searched and (missing := self.openings.wanted - self._openings_sent) > 0:
                note("Choosing the openings." if request.sprt else f"Choosing {counted(missing, 'opening')}.")
            await self._open(await in_background(self.openings.next_batch))
            if not handle.temporary:
                self._announce()
            await self._organise()

    async def detach(self) -> events.Ladder:
        """Hand the ladder to its server, with all the openings of a file. Workers choose any others but the first."""
        target = self.source.target
        if not isinstance(target, str) and ((server := await running_server(target)) is None or server.temporary):
            raise Failure(f"a detached ladder needs a server; start `{self.source.command_line('serve')}` first")
        async with self._prepared(self.source):
            is_chosen, openings = self.request.choose_openings, []
            if not (is_chosen and self._openings_sent):
                openings = await in_background(self.openings.next_batch)
            report = await self._ask(openings, events.Ladder)
            while not is_chosen and (openings := await in_background(self.openings.next_batch)):
                report = await self._ask(openings, events.Ladder)
            self._announce()
            return report

    async def dry_run(self) -> events.LadderPlan:
        """Take the first steps of `run`, with the same refusals, and store nothing."""
        source = self.source
        with TemporaryDirectory() as folder:
            if isinstance(path := source.target, Path) and not path.exists() and path.parent.is_dir():
                source = replace(source, target=Path(folder, path.name))  # so that no database is left behind
            async with self._prepared(source, dry_run=True):
                return await self._ask(await in_background(self.openings.next_batch), events.LadderPlan, dry_run=True)

    @asynccontextmanager
    async def _prepared(self, source: Source, dry_run: bool = False) -> AsyncIterator[ServerHandle]:
        """Reach the server, and learn from it the roster and the openings that the ladder has already."""
        game, entrants = self.game, self.entrants
        if not self.request.detach:
            await entrants.require_engines()
        async with as_organiser(source, game) as (handle, self._client):
            stands_empty = self.request.pairs is None and not entrants.has_local()
            if handle.temporary and not self.request.detach and (entrants.remote or self.with_roster or stands_empty):
                own_game = () if game.id == load_game(game.name).id and game.file is None else ("--game", game.spec)
                serve = source.command_line("serve", "--host", "0.0.0.0", *own_game)
                raise Failure(f"others can join only on a running server; start `{serve}` first")
            if (
                self.request.detach
                and not dry_run
                and await shipping.is_to_be_sent(self._client, game, self.request.name)
            ):
                await shipping.ship_game(self._client, game)
            else:
                require_game(self._client, game)
            if self.with_roster or entrants.classes:
                await self._use_roster()
            self._openings_sent = await in_background(self.openings.resume, await self._stored_openings())
            if self.request.detach:
                self._shipped = [await self._ship(each, dry_run) for each in entrants.listing()]
            yield handle

    async def _ship(self, entrant: requests.Entrant, dry_run: bool) -> requests.Entrant:
        if (spec := self.entrants.specs.get(entrant.name)) is None:
            return entrant
        return await shipping.ship_bot(self._client, entrant, shipping.shipment_of(spec, self.game), dry_run)

    async def _use_roster(self) -> None:
        members = (await self._client.request(requests.Roster(), events.Roster)).members
        await asyncio.to_thread(self.entrants.match_to, members)
        if not self.with_roster:
            return
        self.entrants.add_remote([member["name"] for member in members])
        if not members or len(self.entrants.listing()) > constants.LADDER_ENTRANTS:
            raise Failure(
                f"the roster must have members, and a ladder at most {constants.LADDER_ENTRANTS} entrants; "
                "see `plyhall admin roster`"
            )

    async def _stored_openings(self) -> list[requests.Opening]:
        stored: list[requests.Opening] = []
        while True:
            request = requests.LadderOpenings(name=self.request.name, first=len(stored))
            if not (page := (await self._client.request(request, events.LadderOpenings)).openings):
                return stored
            stored += map(requests.Opening.model_validate, page)

    def _announce(self) -> None:
        game, address = self.game, public_address(self._client)
        note(f"Standings: {address}/ladders/{self.request.name.replace(' ', '%20')}")
        if self.request.submissions:
            submit = ["plyhall", "submit", "FILE.py", "--ladder", self.request.name, "--server", address]
            note(f"To hand in, use that page, or: {shlex.join(submit)} --name NAME --token TOKEN")
        elif self.entrants.remote or self.request.pairs is None:
            join = ["plyhall", "bot", "FILE.py", "--name", "NAME", "--server", address, "--ladder", self.request.name]
            join += [] if game.path is None else ["--game", game.path.name]
            note(f"To join: {shlex.join(join)}")

    async def _organise(self) -> None:
        # The bots are stopped only after the ladder is closed, so that none loses a match by being stopped.
        hosting = asyncio.create_task(self._bots.pool.run())
        hosting_failed = asyncio.wait_for(asyncio.shield(hosting), timeout=None)  # cancelling it stops no bot
        try:
            await first_of(
                self._follow(), self._send_openings(), self._finish_when_asked(), self._rescan(), hosting_failed
            )
        finally:
            with suppress(Refused, ConnectionError, TimeoutError):
                async with asyncio.timeout(_CLOSING_S):
                    last = await self._client.request(requests.CloseLadder(name=self.request.name), events.Ladder)
                    self.progress.show(last)
            hosting.cancel()
            await asyncio.gather(hosting, return_exceptions=True)
            await self._complete_report()

    async def _complete_report(self) -> None:
        if (first := self.progress.latest) is not None and first.more:
            try:
                async with asyncio.timeout(0 if self._bots.server_is_away else _PAGES_S):
                    self.progress.latest = await whole_ladder(self._client.request, first.name, first)
            except (Refused, ConnectionError, TimeoutError):
                again = self.source.command_line("standings", first.name)
                note(f"The server gave only part of the results. For all of them: {again}")

    async def _send_openings(self) -> None:
        """Send them while play goes on. A test may stop long before its cap, so it is kept only a batch ahead."""
        while not self.winding_down.is_set():
            played_pairs = self.progress.latest.games // 2 if self.progress.latest else 0
            if self.request.sprt and self._openings_sent > played_pairs + BATCH // 2 + (self.request.concurrency or 1):
                self._progressed.clear()
                await self._progressed.wait()
            elif openings := await in_background(self.openings.next_batch):
                await self._open(openings)
            else:
                break
        await asyncio.Future()  # only the ladder's end ends the command

    async def _ask(self, openings: list[requests.Opening], answer: type[E], dry_run: bool = False) -> E:
        """Send `open_ladder`, with the entrants as they are now and the next openings."""
        entrants = self._shipped or self.entrants.listing()
        changes = {"entrants": entrants, "openings": openings, "first_opening": self._openings_sent, "dry_run": dry_run}
        try:
            answered = await self._client.request(self.request.model_copy(update=changes), answer)
        except Refused as refusal:
            failure = WrongUsage if refusal.code == "bad_message" else Failure
            raise failure(str(refusal)) from None
        self._openings_sent += len(openings)
        return answered

    async def _open(self, openings: list[requests.Opening]) -> None:
        report = await self._ask(openings, events.Ladder)
        self._bots.admit(report.passes or {})
        self.progress.show(report)

    async def _follow(self) -> None:
        while self.progress.latest is None or self.progress.latest.status in ("running", "stopping"):
            match await anext(self._client):
                case events.Ladder() as report:
                    self.progress.show(report)
                    self._progressed.set()
                case events.LadderNeeds() as needs:
                    self._bots.need(needs.entrants)
                case Disconnected():
                    self._bots.lose_server()
                    note("The server is away. The ladder goes on when it is back.")
                case events.Welcome() if self._bots.server_is_away:
                    if self.winding_down.is_set():
                        return
                    await self._open([])

    async def _finish_when_asked(self) -> None:
        await self.winding_down.wait()
        with suppress(Refused):
            await self._client.request(requests.CloseLadder(name=self.request.name, finish=True))
            await asyncio.Future()

    async def _rescan(self) -> None:
        """Look for new, changed and withdrawn files: often in a standing ladder, and in any when one is met.

        In a game with chance it looks often too, since a bot whose files have changed declines every match.
        """
        often = self.request.pairs is None or self.game.initial.has_chance
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RESCAN_S if often else None):
                    await self._bots.noticed_a_change.wait()
            self._bots.noticed_a_change.clear()
            if await asyncio.to_thread(self.entrants.scan) and not self.winding_down.is_set():
                await self._open([])
