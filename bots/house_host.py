"""Runs all of a server's house bots, and its analyst, which also gives hints."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from ..games import Game
from ..protocol import Refused
from ..protocol.passes import make_pass
from .analysis.review_bot import analyse_matches, analyst_client
from .hosting.adviser import give_hints
from .hosting.host import connect_bot
from .hosting.pool import ThinkerPool
from .house import HOUSE_BOTS, LEVEL_BOTS, PROCESS_OWNERS
from .spec import parse_bot
from .translating.builds import Builds

_CAPACITY = 1000  # People think for far longer than these do, so one thinker serves the matches of several bots.


async def host_house_bots(url: str, admin_token: str, games: Sequence[Game], on_ready: Callable[[], None]) -> None:
    """Play until cancelled. `games` are the users'. Raises `Forfeit`, `Unreachable` or `Refused`."""
    builds = Builds(parse_bot("search"), games)
    async with AsyncExitStack() as stack:
        pools = {name: ThinkerPool(spec, builds=builds) for name, spec in LEVEL_BOTS.items()}
        hosts = []
        for name, spec in HOUSE_BOTS.items():
            token = make_pass(admin_token, name)
            pool = pools[PROCESS_OWNERS.get(name, spec).name]
            connecting = connect_bot(spec, pool, url, name=name, token=token, capacity=_CAPACITY)
            hosts.append(await stack.enter_async_context(connecting))
        analyst = await stack.enter_async_context(analyst_client(url, admin_token))
        on_ready()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(analyse_matches(analyst))
                tasks.create_task(give_hints(analyst, builds))
                for host in hosts:
                    tasks.create_task(host.run())
        except* (Refused, ConnectionError) as errors:
            raise errors.exceptions[0] from None
