"""The house bot that works out hints: one at a time, with the search and the weights that a house bot plays by."""

from contextlib import AsyncExitStack, suppress
from typing import NoReturn

from ...protocol import Client, ConnectionLost, Refused, events, requests
from .. import timing
from ..spec import parse_bot
from ..translating.builds import Builds
from ..turn import Forfeit, Turn
from .pool import ThinkerPool

SEARCH = parse_bot("search,hash=16")

_HINT_MS = 500
_FAILURE_CHARACTERS = 200


async def give_hints(client: Client, builds: Builds) -> NoReturn:
    """Answer until cancelled. The client must be one that the server trusts."""
    async with AsyncExitStack() as stack:
        pool: ThinkerPool | None = None
        while True:
            asked = await client.request(requests.TakeHint(), events.TakeHint)
            try:
                if pool is None:  # its process starts only now, since most servers are never asked for a hint
                    pool = await stack.enter_async_context(ThinkerPool(SEARCH, builds=builds))
                found = requests.Hinted(match=asked.match, move=await _best_move(pool, asked))
            except Forfeit as forfeit:
                found = requests.Hinted(match=asked.match, failure=forfeit.detail[:_FAILURE_CHARACTERS])
            with suppress(Refused, ConnectionLost):  # the link has broken, and the server has given the hint up
                await client.request(found)


async def _best_move(pool: ThinkerPool, asked: events.TakeHint) -> str:
    turn = Turn(asked.match, asked.game, asked.start, asked.moves, asked.legal, asked.seat)
    try:
        return (await pool.think(asked.match, lambda _: turn.within(timing.fixed(_HINT_MS)))).move
    finally:
        pool.after_match(asked.match)
