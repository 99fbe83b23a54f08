"""Reads stored matches, from a database or through a server alike."""

from __future__ import annotations

import asyncio
import itertools
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any

from ...games import load_game
from ...protocol import Refused, events, requests
from ...protocol.names import name_key
from ...records import MatchRecord
from ...storage.errors import StorageError
from ...storage.location import Location
from ..errors import WrongUsage
from ..terminal.output import note
from . import game_paths
from .source import Source

if TYPE_CHECKING:
    from ...storage.read.archive import Archive

Query = requests.Record | requests.Matches | requests.Ladder | requests.Leaderboard | requests.Explore | requests.Stats
Ask = Callable[[Query], Awaitable[Any]]

_PAGE = 100


@asynccontextmanager
async def open_records(source: Source) -> AsyncIterator[Ask]:
    """Gives a function that answers a `Query` as the wire does. It never creates a database."""
    target = source.target
    if isinstance(target, str):
        async with source.connect() as client:
            yield client.request
        return
    from ...server.archive import bot_stats, queries
    from ...server.archive.leaderboards import rank
    from ...server.ladders.reports import read_report
    from ...storage.database import open_reader, readable
    from ...storage.read.archive import Archive
    from ...storage.read.listing import Filter

    with readable(target) as database, open_reader(database) as engine:
        archive = Archive(engine)

        async def ask(request: Query) -> events.Event:
            match request:
                case requests.Record():
                    return await queries.record(archive, request.match)
                case requests.Matches():
                    return await queries.matches(archive, request)
                case requests.Stats():
                    newest = await archive.page(
                        Filter(None, name_key(request.name)), None, bot_stats.MATCHES, plies=False
                    )
                    game_paths.recall_for({each.record.game: each.record for each in reversed(newest)}.values())
                    return await queries.stats(archive, request)
                case requests.Explore():
                    return await _explore(archive, database, request)
                case requests.Ladder():
                    return (await archive.read(read_report, request.name)).whole()
                case requests.Leaderboard():
                    return rank(request.game, await archive.rated_meetings(request.game))

        yield ask


async def _explore(archive: Archive, database: Location, request: requests.Explore) -> events.Explore:
    from ...server.archive.explorer import explore
    from ...storage.database import open_reader
    from ...storage.read.archive import Archive
    from ...storage.sqlite.backup import writable

    game = load_game(request.game)
    with ExitStack() as stack:
        if await archive.is_behind(game):
            database = stack.enter_context(writable(database))
            archive = Archive(stack.enter_context(open_reader(database)))
        return await explore(archive, game, request, lambda: _count(database, game.id))


async def _count(database: Location, game_id: str) -> bool:
    from ...storage.statistics.counting import catch_up
    from ...storage.write.side_writer import open_side_writer

    def count() -> None:
        try:
            with open_side_writer(database) as writer:
                catch_up(writer, game_id=game_id)
        except StorageError:  # the answer then says that it is not complete
            return
        counted.set()

    counted = threading.Event()
    thread = threading.Thread(target=count, daemon=True)  # so that Ctrl-C need not wait for it
    thread.start()
    for polls in itertools.count():
        if not thread.is_alive():
            break
        if polls == 200:
            note("Counting the positions of new matches.")
        await asyncio.sleep(0.01)
    return counted.is_set()


async def ask_once(source: Source, query: Query) -> Any:
    async with open_records(source) as ask:
        return await ask(query)


async def stored_matches(ask: Ask, query: requests.Matches, limit: int | None) -> AsyncIterator[MatchRecord]:
    """A page at a time. In a `brief` one, `plies` is empty."""
    count = 0
    while count != limit:
        size = _PAGE if limit is None else min(_PAGE, limit - count)
        try:
            page = await ask(query.model_copy(update={"limit": size}))
        except Refused as refusal:
            if refusal.code == "not_found":
                raise WrongUsage(f"--game: {refusal}") from None
            raise
        for fields in page.records:
            yield MatchRecord.model_validate({"plies": []} | fields)
        if not page.more:
            return
        count += len(page.records)
        query = query.model_copy(update={"after" if query.oldest_first else "before": page.records[-1]["match"]})
