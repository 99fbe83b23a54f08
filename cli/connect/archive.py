"""Reads stored matches and standings for a command, from a database or through a server alike."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Protocol, TypeVar

from ...protocol import Refused, events, requests
from ...protocol.maps import best_first
from ...records import MatchRecord
from ..errors import WrongUsage
from ..terminal.output import note
from . import game_paths
from .server import running_server
from .source import Source

E = TypeVar("E", bound=events.Event)
T = TypeVar("T")

_PAGE_MATCHES = 100
_STATS_MATCHES = 200  # the newest, of which a bot's figures are made


class Ask(Protocol):
    """Answers a request with an event of the type `answer`, as `Client.request` does. Raises `Refused`."""

    async def __call__(self, request: requests.Request, answer: type[E]) -> E: ...


@asynccontextmanager
async def open_archive(source: Source) -> AsyncIterator[Ask]:
    """Connect to the source's server, or else open its database. No server is started, and no database created."""
    if isinstance(source.target, str):
        async with source.connect() as client:
            yield client.request
        return
    from ...server.archive.offline import open_offline  # SQLAlchemy takes a while to import

    with open_offline(source.target, lambda: note("Counting the positions of new matches.")) as archive:

        async def ask(request: requests.Request, answer: type[E]) -> E:
            event = await archive.answer(request)
            assert isinstance(event, answer)
            return event

        yield ask


async def ask_once(source: Source, request: requests.Request, answer: type[E]) -> E:
    async with open_archive(source) as ask:
        return await ask(request, answer)


async def stored_match(source: Source, match: str) -> MatchRecord:
    return MatchRecord.model_validate((await ask_once(source, requests.Record(match=match), events.Record)).record)


async def bot_stats(source: Source, request: requests.Stats) -> events.Stats:
    """Ask for a bot's figures. They take its games' rules, which must be loaded here if there is no server."""
    async with open_archive(source) as ask:
        if not isinstance(source.target, str):
            query = requests.Matches(player=request.name, brief=True)
            played = [record async for record in stored_matches(ask, query, _STATS_MATCHES)]
            for newest in {record.game: record for record in reversed(played)}.values():
                game_paths.recall_for(newest)
        return await ask(request, events.Stats)


async def stored_matches(ask: Ask, query: requests.Matches, limit: int | None) -> AsyncIterator[MatchRecord]:
    """Yield the newest `limit` matches that fit, or all, in the query's order. A `brief` query leaves `plies` empty."""
    if query.oldest_first and limit is not None:
        query = query.model_copy(update={"after": await _newest_left_out(ask, query, limit)})
    count = 0
    while count != limit:
        size = _PAGE_MATCHES if limit is None else min(_PAGE_MATCHES, limit - count)
        try:
            page = await ask(query.model_copy(update={"limit": size}), events.Matches)
        except Refused as refusal:
            if refusal.code == "not_found":
                raise WrongUsage(f"--game: {refusal}") from None
            raise
        for fields in page.records:
            yield MatchRecord.model_validate({"plies": [], **fields})
        if not page.more:
            return
        count += len(page.records)
        query = query.model_copy(update={"after" if query.oldest_first else "before": page.records[-1]["match"]})


async def _newest_left_out(ask: Ask, query: requests.Matches, limit: int) -> str | None:
    """Return the id of the match that comes just before the newest `limit`, if there is one."""
    newest_first = query.model_copy(update={"oldest_first": False, "brief": True})
    ids = [record.match async for record in stored_matches(ask, newest_first, limit + 1)]
    return ids[limit] if len(ids) > limit else None


async def ask_server_first(source: Source, read: Callable[[Ask], Awaitable[T]]) -> T:
    """Prefer the database's server, since only that knows whether a ladder runs, and who is absent."""
    if not isinstance(source.target, str) and (handle := await running_server(source.target)) is not None:
        with suppress(Refused, ConnectionError):
            async with handle.connect() as client:
                return await read(client.request)
    async with open_archive(source) as ask:
        return await read(ask)


async def whole_ladder(ask: Ask, name: str, first: events.Ladder | None = None) -> events.Ladder:
    """Put a report's pages together. While a ladder runs, new rows push old ones on, so some may come twice."""
    pages = [first or await ask(requests.Ladder(name=name), events.Ladder)]
    while pages[-1].more:
        pages.append(await ask(requests.Ladder(name=name, page=len(pages)), events.Ladder))
    standings = {row["name"]: row for page in pages for row in page.standings}
    pairings = {(row["a"], row["b"]): row for page in pages for row in page.pairings}
    return pages[0].model_copy(
        update={"standings": best_first(standings.values()), "pairings": list(pairings.values()), "more": False}
    )
