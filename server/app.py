"""Puts a server together, and takes it apart in the right order."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..games import Game, builtin_names, load_game
from ..storage.database import open_reader, open_writer
from ..storage.location import Postgres
from ..storage.read.archive import Archive
from ..storage.server_file import ServerFile
from ..storage.write.journal import Journal
from .accounts import Accounts
from .archive.leaderboards import Leaderboards
from .archive.positions import Positions
from .archive.review_queue import ReviewQueue
from .archive.stats_process import StatsProcess
from .course.service import Course
from .dispatch import Dispatch
from .files.bundles import Bundles
from .files.games import UploadedGames
from .gateway import Gateway
from .guests import Guests
from .http.health import Health
from .http.listener import Listener
from .http.origins import lan_address
from .http.pages import Pages
from .ladders.context import Context
from .ladders.service import Ladders
from .lobby.service import Lobby
from .mqtt.feed import Feed
from .net.rate_limit import Shares
from .play.hints import Hints
from .play.hosted_games import HostedGames
from .play.registry import MatchRegistry
from .play.services import Services
from .play.timekeeper import Timekeeper
from .runtime.metrics import Metrics
from .runtime.tasks import Tasks
from .session import Session
from .settings import Settings
from .tournaments.service import Tournaments
from .workers.jobs import Jobs
from .workers.pool import Workers

_GOODBYE_S = 2
_LOOK_S = 1


class CannotListen(Exception):
    pass


@dataclass(frozen=True)
class Running:
    url: str  # for clients on this machine
    port: int
    lan_url: str | None
    admin_token: str
    worker_token: str
    token_place: str
    recovered: int  # how many unfinished matches it took up
    health: Health
    load: Callable[[], int]  # how many connections and running matches it has
    _writer: asyncio.Task[None]
    _dispatch: Dispatch

    def users_games(self) -> list[Game]:
        return self._dispatch.hosted_games.from_files()

    async def next_upload(self, known: list[Game]) -> None:
        """Return once `users_games` are no longer those that are `known`, and no house bot is playing on a clock."""
        changed, registry = self._dispatch.uploaded_games.changed, self._dispatch.registry
        while set(self.users_games()) == set(known):
            changed.clear()
            await changed.wait()
        while any(each.match.clock and registry.house & {*each.identities} for each in registry.running.values()):
            await asyncio.sleep(_LOOK_S)

    async def serve_forever(self) -> None:
        """Raises `DatabaseLost` if another server takes the database over, or it is moved or ruined."""
        await asyncio.shield(self._writer)


@asynccontextmanager
async def run_server(settings: Settings) -> AsyncIterator[Running]:
    """Raises `StorageError` or `CannotListen`. Leaving it charges nobody: running matches go on at the next start."""
    database = settings.database
    async with AsyncExitStack() as stack:
        journal = Journal(stack.enter_context(open_writer(database)))
        epoch = journal.take_over()
        archive = Archive(stack.enter_context(open_reader(database)))
        server_file = _new_server_file(settings, epoch)
        server_file.write(database)
        writer = await stack.enter_async_context(_background(journal.run(), journal.close, None))

        feed = Feed(settings.broker, settings.publishes_matches) if settings.broker else None
        services = Services(journal, Timekeeper(), Tasks(), feed, settings.limits, Metrics())
        stack.push_async_callback(services.tasks.cancel)
        stack.callback(services.time.stop)
        stats_process = StatsProcess(database, eager=not settings.temporary)
        services.tasks.start(stats_process.run())
        gateway = assemble(settings, services, archive, stats_process, server_file.admin_token)
        dispatch = gateway.dispatch
        stack.callback(dispatch.uploaded_games.close)
        await recover(settings, dispatch)
        if await archive.has_uncounted():
            stats_process.nudge()
        if feed is not None:  # only now does it know which retained states are those of running matches
            await stack.enter_async_context(_background(feed.run(), feed.close, _GOODBYE_S))

        _add_metrics(services, gateway)
        health = Health(archive)
        health.watch("cannot write to the database", lambda: journal.trouble or journal.refusal)
        health.watch("the position statistics wait", lambda: stats_process.trouble)
        pages = Pages(settings, archive, health, services.metrics, server_file.admin_token)
        listener = Listener(settings, pages, partial(Session, services, gateway))
        url, port, gateway.lan_url = await _listen(settings, listener)
        try:
            replace(server_file, url=url).write(database)
            yield Running(
                url=url,
                port=port,
                lan_url=gateway.lan_url,
                admin_token=server_file.admin_token,
                worker_token=dispatch.accounts.worker_token,
                token_place=server_file.token_place(database),
                recovered=len(gateway.registry.running),
                health=health,
                load=lambda: gateway.addresses.connections + len(gateway.registry.running),
                _writer=writer,
                _dispatch=dispatch,
            )
        finally:
            services.time.stop()
            gateway.closing = True
            await listener.close(_GOODBYE_S)


def assemble(
    settings: Settings, services: Services, archive: Archive, stats_process: StatsProcess, admin_token: str
) -> Gateway:
    """Wire up all that answers requests."""
    journal, limits = services.journal, settings.limits
    hosted_games = HostedGames([*map(load_game, builtin_names()), *settings.games])
    accounts = Accounts(archive, journal, admin_token, settings)
    registry = MatchRegistry(services, archive, hosted_games)
    registry.on_end.append(lambda _: stats_process.nudge())
    lobby = Lobby(services, archive, hosted_games, registry)
    shares, workers, bundles = Shares(limits), Workers(), Bundles(archive, journal)
    uploaded_games = UploadedGames(archive, journal, bundles, hosted_games)
    context = Context(services, archive, registry, lobby.challenges, hosted_games, accounts, workers, Jobs(workers))
    ladders = Ladders(context, uploaded_games)
    dispatch = Dispatch(
        shares=shares,
        registry=registry,
        lobby=lobby,
        hosted_games=hosted_games,
        archive=archive,
        positions=Positions(archive, journal, hosted_games, registry, stats_process, shares),
        reviews=ReviewQueue(journal, archive, hosted_games, limits),
        hints=Hints(registry),
        stats_process=stats_process,
        ladders=ladders,
        tournaments=Tournaments(services, archive, registry, hosted_games),
        leaderboards=Leaderboards(archive, registry),
        accounts=accounts,
        course=Course(context, ladders, bundles, uploaded_games),
        workers=workers,
        jobs=context.jobs,
        bundles=bundles,
        uploaded_games=uploaded_games,
    )
    return Gateway(settings, dispatch, Guests(journal, dispatch))


async def recover(settings: Settings, dispatch: Dispatch) -> None:
    """Take up what the last server left. A temporary one has no workers, so it leaves their work to the next."""
    if not settings.temporary:
        await dispatch.uploaded_games.recover()
    await dispatch.registry.recover(settings.restart_wait_ms, settings.temporary)
    await dispatch.lobby.invitations.recover()
    if not settings.temporary:
        await dispatch.tournaments.recover(settings.restart_wait_ms)
        await dispatch.course.recover()


def _add_metrics(services: Services, gateway: Gateway) -> None:
    journal, add = services.journal, services.metrics.add_reading
    journal.on_commit = services.metrics.committed
    add("connections", "Open WebSockets.", lambda: gateway.addresses.connections)
    add("matches_running", "Matches that have not ended.", lambda: len(gateway.registry.running))
    workers = gateway.dispatch.workers
    add("worker_slots", "The slots of all connected workers.", lambda: sum(w.slots for w in workers.present.values()))
    add("worker_slots_busy", "Those that are in use.", lambda: sum(map(workers.busy, workers.present.values())))
    add("reviews_queued", "Matches waiting for analysis, or in it.", lambda: len(gateway.dispatch.reviews.jobs))
    add("database_up", "0 while nothing can be stored.", lambda: journal.trouble is None)
    add("stalled_seconds_total", "Time that no clock was charged for.", lambda: services.time.excused_ms / 1000)


def _new_server_file(settings: Settings, epoch: int) -> ServerFile:
    """It keeps the tokens of the database's last server."""
    last = ServerFile.read(settings.database) or ServerFile(None, secrets.token_urlsafe(24))
    known_as = last.token_place(settings.database) if isinstance(settings.database, Postgres) else None
    return ServerFile(None, settings.admin_token or last.admin_token, settings.temporary, epoch, known_as)


async def _listen(settings: Settings, listener: Listener) -> tuple[str, int, str | None]:
    """Returns the socket's URL for this machine, the port, and the address for other machines, if they may come."""
    try:
        host, port = await listener.listen()
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        cause = os.strerror(code).lower() if code and code > 0 else "this machine has no such address"
        raise CannotListen(f"cannot listen on {settings.host}, port {settings.port}: {cause}") from None
    lan = lan_address() if host == "0.0.0.0" else None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"ws://[{host}]:{port}/ws" if ":" in host else f"ws://{host}:{port}/ws"
    return url, port, f"http://{lan}:{port}" if lan else None


@asynccontextmanager
async def _background(
    work: Coroutine[Any, Any, None], close: Callable[[], None], patience_s: float | None
) -> AsyncIterator[asyncio.Task[None]]:
    """Run `work` beside the body. Afterwards `close` asks it to end, and it is cancelled if it takes too long."""
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        close()
        await asyncio.wait([task], timeout=patience_s)
        # `wait_for`, which aiomqtt uses, can swallow a cancellation, so go on until one takes.
        while task.cancel():
            await asyncio.wait([task], timeout=0.05)
