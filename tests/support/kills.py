"""Kills `plyhall serve` again and again while a crowd plays. benchmarks/kills.py is the long run."""

import asyncio
import random
import signal

from tests.support.crowd import OUTAGE_S, Crowd


async def survive(start, kills, players, seed):
    """`start` gives a serving process. Returns the crowd, and the records once every match is played out."""
    chance = random.Random(seed)
    server = await asyncio.to_thread(start)
    async with Crowd(server.url, players, seed) as crowd:
        for number in range(kills):
            await crowd.play(chance.randrange(1, 30 * players))  # the smallest come while players are still returning
            await asyncio.sleep(chance.uniform(0, 0.01))
            await asyncio.to_thread(server.stop, signal.SIGKILL)
            if number % 20 == 0:
                await asyncio.sleep(OUTAGE_S)
            server = await asyncio.to_thread(start)
            crowd.url = server.url
        return crowd, await crowd.finish()
