"""Puts together a ladder's report, which a server gives in pages."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from ...ladder.standings import best_first
from ...protocol import events, requests

Ask = Callable[[requests.Ladder], Awaitable[Any]]


async def whole_ladder(ask: Ask, name: str) -> events.Ladder:
    return await with_other_pages(ask, await ask(requests.Ladder(name=name)))


async def with_other_pages(ask: Ask, first: events.Ladder) -> events.Ladder:
    """While a ladder runs, new rows push old ones on to the next page, so some may come twice."""
    pages = [first]
    while pages[-1].more:
        pages.append(await ask(requests.Ladder(name=first.name, page=len(pages))))
    standings = {row["name"]: row for page in pages for row in page.standings}
    pairings = {(row["a"], row["b"]): row for page in pages for row in page.pairings}
    return first.model_copy(
        update={"standings": best_first(standings.values()), "pairings": list(pairings.values()), "more": False}
    )
