"""Reads stored matches, from a database or through a server alike."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from ..protocol import events, requests
from .where import remote_venue

Query = requests.Record | requests.Matches | requests.Ladder | requests.Leaderboard
Ask = Callable[[Query], Awaitable[Any]]


@asynccontextmanager
async def open_records(where: Path | str) -> AsyncIterator[Ask]:
    """Gives a function that answers a `Query` as the wire does. It never creates a database."""
    if isinstance(where, str):
        async with remote_venue(where).connect() as client:
            yield client.request
        return
    from ..server import queries
    from ..server.ladder_book import read_book
    from ..server.leaderboards import rank
    from ..storage.archive import Archive
    from ..storage.database import open_reader

    async with open_reader(where) as engine:
        archive = Archive(engine)

        async def ask(request: Query) -> events.Event:
            match request:
                case requests.Record():
                    return await queries.record(archive, request.match)
                case requests.Matches():
                    return await queries.matches(archive, request)
                case requests.Ladder():
                    return (await read_book(archive, request.name)).report()
                case requests.Leaderboard():
                    return rank(request.game, await archive.rated_meetings(request.game))

        yield ask
