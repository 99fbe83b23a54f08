"""Fetches a game's leaderboard, or a ladder's report, which a server gives in pages."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from ...protocol import Refused, events, requests
from ...protocol.maps.ladders import best_first
from .archive import Ask, open_archive
from .server import running_server
from .source import Source

T = TypeVar("T")


async def fetch_ladder(source: Source, name: str) -> events.Ladder:
    return await _fetch(source, lambda ask: whole_ladder(ask, name))


async def fetch_leaderboard(source: Source, game: str) -> events.Leaderboard:
    return await _fetch(source, lambda ask: ask(requests.Leaderboard(game=game), events.Leaderboard))


async def _fetch(source: Source, read: Callable[[Ask], Awaitable[T]]) -> T:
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
