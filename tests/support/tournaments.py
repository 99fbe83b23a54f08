"""Opens a tournament over the wire, and waits on it."""

import asyncio

from tests.support.wire import PATIENCE_S

TERMS = {"name": "Cup", "game": "tictactoe", "time": {"move_ms": 600_000}, "pause_s": 0}


async def open_tournament(owner, players=(), **terms):
    opened = await owner.ask("open_tournament", **TERMS | terms)
    assert opened["type"] == "tournament", opened
    for each in players:
        assert (await each.ask("join_tournament", tournament=opened["tournament"]))["type"] == "tournament"
    return opened["tournament"]


async def report_when(wire, tournament, condition):
    async with asyncio.timeout(3 * PATIENCE_S):
        while not condition(report := await wire.ask("tournament", tournament=tournament)):
            await asyncio.sleep(0.05)
    return report


def finished(report):
    return report["status"] == "finished"
