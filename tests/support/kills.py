"""Kills `plyhall serve` again and again while a crowd plays. benchmarks/kills.py is the long run."""

import asyncio
import random
import signal
import time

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


async def take_over(start, takeovers, players, seed):
    """`start` gives a process of `serve --standby`, always on one port, once it serves or stands by.

    Returns the crowd, the records, and the seconds from each kill until the players have made moves again.
    """
    chance, pauses_s = random.Random(seed), []
    server = await asyncio.to_thread(start)
    async with Crowd(server.url, players, seed) as crowd:
        for _ in range(takeovers):
            standby = await asyncio.to_thread(start)
            await crowd.play(chance.randrange(1, 30 * players))
            killed_s = time.monotonic()
            await asyncio.to_thread(server.stop, signal.SIGKILL)
            await crowd.play(3 * players)  # more than can have been on their way
            server = standby
            pauses_s.append(time.monotonic() - killed_s)
        return crowd, await crowd.finish(), pauses_s
