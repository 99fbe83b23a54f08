"""Reads stored matches, from a database or through a server alike."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from ..protocol import events, requests
from .where import remote_venue

Ask = Callable[[requests.Record | requests.Matches], Awaitable[Any]]


@asynccontextmanager
async def open_records(where: Path | str) -> AsyncIterator[Ask]:
    """Gives a function that answers `record` and `matches` as the wire does. It never creates a database."""
    if isinstance(where, str):
        async with remote_venue(where).connect() as client:
            yield client.request
        return
    from ..server import queries
    from ..storage.archive import Archive
    from ..storage.database import open_reader

    async with open_reader(where) as engine:
        archive = Archive(engine)

        async def ask(request: requests.Record | requests.Matches) -> events.Event:
            if isinstance(request, requests.Record):
                return await queries.record(archive, request.match)
            return await queries.matches(archive, request)

        yield ask
