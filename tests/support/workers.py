"""Workers with none of plyhall's own code in them: one that a test steers, and one that plays by itself."""

import asyncio
import itertools
import random
import time
from contextlib import suppress
from importlib.metadata import version

import msgpack
from websockets.exceptions import ConnectionClosed

from tests.support.wire import Wire

RELEASE = version("plyhall")
_numbers = itertools.count()


def detached(names="ab", fixed="", **changes):
    """The fields of `open_ladder`."""
    entrants = [{"name": name, "version": "1", "bot": "random", "fixed": name in fixed} for name in names]
    pairs = changes.get("pairs", 1) or 1
    openings = [{"moves": list(line)} for line in itertools.islice(itertools.product("1234567", repeat=3), pairs)]
    usual = {"name": "Cup", "game": "connect4", "time": {"move_ms": 60_000}, "seed": 1, "pairs": 1, "detach": True}
    return usual | {"entrants": entrants, "openings": openings} | changes


class Worker:
    """It does nothing unless it is told to."""

    def __init__(self, url, token, slots=1, identity=None):
        self.url, self.id, self.slots = url, identity or f"worker{next(_numbers)}", slots
        self._token = token

    async def join(self):
        hello = {"token": self._token, "worker": self.id, "slots": self.slots, "version": RELEASE, "games": []}
        self.wire = await Wire.join(self.url, self.id, **hello)
        return self

    async def next_needs(self):
        while not (needs := await self.wire.expect("ladder_needs"))["bots"]:
            pass
        return needs

    async def start_bot(self, needs, name):
        bot = needs["bots"][name]
        hello = {"token": bot["token"], "version": bot["version"], "ladder": needs["ladder"], "worker": self.id}
        return await Wire.join(self.url, name, bot=True, capacity=self.slots, **hello)

    async def start_bots(self):
        """Start those that are asked for next."""
        self.needs = await self.next_needs()
        return [await self.start_bot(self.needs, name) for name in self.needs["bots"]]

    async def answer_check(self, **report):
        job = await self.wire.expect("check_job")
        await self.wire.ask("job_done", job=job["job"], **{"version": job["bot"]["files"][:12], **report})
        return job


async def next_match(bots):
    """Return its state, and the bots by seat."""
    for bot in bots:
        await bot.send("accept", challenge=(await bot.expect("challenged"))["challenge"])
    states = [await bot.expect("state") for bot in bots]
    return states[0], [bot for _, bot in sorted(zip((each["seat"] for each in states), bots, strict=True))]


class SimulatedWorker(Worker):
    """Its bots start at once, and wait `move_s` before each random move."""

    def __init__(self, url, token, slots=1, move_s=0.0):
        super().__init__(url, token, slots)
        self.thought_s = 0.0  # in all those waits
        self.match_began = asyncio.Event()  # whoever waits for the next clears it
        self._played_s = 0.0  # in the matches that have ended
        self._began_s = {}  # of the others
        self._move_s = move_s
        self._needs = {}
        self._up = set()

    @property
    def playing_s(self):
        """For how long its slots have had a match."""
        return self._played_s + sum(time.monotonic() - each for each in self._began_s.values())

    async def run(self):
        await self.join()
        async with asyncio.TaskGroup() as self._tasks:
            async for event in _events(self.wire):
                if event["type"] == "ladder_needs":
                    self._needs[event["ladder"]] = event
                    self._start_missing(event["ladder"])
                elif event["type"] == "check_job":
                    await self.wire.send("job_done", job=event["job"], version=event["bot"]["files"][:12])

    def _start_missing(self, ladder):
        for name in self._needs[ladder]["bots"]:
            if (ladder, name) not in self._up:
                self._up.add((ladder, name))
                self._tasks.create_task(self._host(self._needs[ladder], name))

    async def _host(self, needs, name):
        seats = {}
        async for event in _events(bot := await self.start_bot(needs, name)):
            if event["type"] == "state" and event["seat"] == 0:
                self._began_s[event["match"]] = time.monotonic()
                self.match_began.set()
            if event["type"] == "challenged":
                await _send(bot, "accept", challenge=event["challenge"])
            elif event["type"] == "ended":
                if seats.pop(event["match"]) == 0:
                    self._played_s += time.monotonic() - self._began_s.pop(event["match"])
            elif "turn" in event and seats.setdefault(event["match"], event.get("seat")) == event["turn"]:
                self._tasks.create_task(self._move(bot, event))
        self._up.remove((needs["ladder"], name))
        self._start_missing(needs["ladder"])

    async def _move(self, bot, event):
        await asyncio.sleep(self._move_s)
        self.thought_s += self._move_s
        await _send(bot, "move", match=event["match"], ply=event["ply"], move=random.choice(event["legal"]))


async def _events(wire):
    try:
        for event in wire.unread:
            yield event
        with suppress(ConnectionClosed):
            async for frame in wire.socket:
                yield msgpack.unpackb(frame)
    finally:
        wire.socket.transport.abort()


async def _send(wire, type, **fields):
    with suppress(ConnectionClosed):
        await wire.send(type, **fields)
