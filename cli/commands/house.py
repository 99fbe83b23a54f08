"""The process that `serve` starts for its house bots."""

from __future__ import annotations

import os
from contextlib import AsyncExitStack, suppress
from typing import Any

from ...bots.analysis.review_bot import ANALYST, analyse_matches
from ...bots.hosting.host import connect_bot, make_crew
from ...bots.house import CAPACITY, HOUSE_BOTS
from ...games import GameError, add_game
from ...protocol import Client
from ...protocol.passes import make_pass
from ..runtime.event_loop import first_of, run
from ..runtime.supervisor import READY


def command(url: str, game: list[str] | None = None) -> None:
    for spec in game or []:
        with suppress(GameError):  # the file has changed since the server read it, and the other games must go on
            add_game(spec)
    with suppress(KeyboardInterrupt):
        run(_host_all(url, os.environ.get("PLYHALL_ADMIN_TOKEN", "")), supervised=True)


async def _host_all(url: str, admin_token: str) -> None:
    async with AsyncExitStack() as stack:
        hosts = [
            await stack.enter_async_context(
                connect_bot(
                    spec, make_crew(spec, 1), url, name=name, token=make_pass(admin_token, name), capacity=CAPACITY
                )
            )
            for name, spec in HOUSE_BOTS.items()
        ]
        hello: dict[str, Any] = {"name": ANALYST, "token": make_pass(admin_token, ANALYST), "bot": True, "games": []}
        analyst = await stack.enter_async_context(Client(url, **hello))
        print(READY, flush=True)
        await first_of(analyse_matches(analyst), *(host.run() for host in hosts))
