"""A client with none of plyhall's own code in it, so that tests see the wire as a stranger's program does."""

import asyncio
import itertools
import json
import urllib.error
import urllib.request

import msgpack
from websockets.asyncio.client import connect

PATIENCE_S = 20


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.unread = []
        self._ids = itertools.count(1)

    @classmethod
    async def open(cls, url, **options):
        return cls(await connect(url, proxy=None, close_timeout=0.2, **options))

    @classmethod
    async def join(cls, url, name=None, **hello):
        """A name's token is its own, reversed, unless one is given."""
        wire = await cls.open(url)
        token = {"token": name[::-1]} if name else {}
        wire.welcome = await wire.ask("hello", **{"protocol": 1, "name": name, **token, **hello})
        return wire

    async def send(self, type, **fields):
        await self.socket.send(msgpack.packb({"type": type, **fields}))

    async def ask(self, type, **fields):
        number = next(self._ids)
        await self.send(type, id=number, **fields)
        return await self._find(lambda event: event.get("re") == number)

    async def expect(self, type, **fields):
        """The next event of this type with these fields. Others stay in `unread`."""
        return await self._find(lambda event: {"type": type, **fields}.items() <= event.items())

    async def next(self):
        return await self._find(bool)

    async def drain(self):
        """Everything that the server has sent so far."""
        await self.ask("ping")
        events, self.unread = self.unread, []
        return events

    async def _find(self, wanted):
        async with asyncio.timeout(PATIENCE_S):
            while not any(map(wanted, self.unread)):
                self.unread.append(msgpack.unpackb(await self.socket.recv()))
        event = next(filter(wanted, self.unread))
        self.unread.remove(event)
        return event


async def start_match(*players, game="connect4", time=None, **terms):
    """Seats the players in order, and returns the match's id."""
    first, *others = players
    names = [each.welcome["name"] for each in others]
    challenge = (await first.ask("challenge", game=game, time=time, opponents=names, seat=0, **terms))["challenge"]
    for each in others:
        await each.expect("challenged", challenge=challenge)
        await each.send("accept", challenge=challenge)
    states = [await each.expect("state") for each in players]
    return states[0]["match"]


async def play(match, players, moves, first_ply=0):
    """The players take turns."""
    for ply, move in enumerate(moves, first_ply):
        answer = await players[ply % len(players)].ask("move", match=match, ply=ply, move=move)
        assert answer["type"] == "ok", answer


async def end_of(wire, match):
    """Watches a match to its end, which may have come already."""
    state = await wire.ask("watch", match=match)
    return state if state["reason"] else await wire.expect("ended", match=match)


async def get(url, path, method="GET"):
    """The status and the JSON, or else the text, of a page."""

    def fetch():
        request = urllib.request.Request("http" + url[2:].removesuffix("/ws") + path, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            body = response.read().decode()
            return response.status, json.loads(body) if "json" in response.headers["Content-Type"] else body

    return await asyncio.to_thread(fetch)


async def record(url, match):
    return (await get(url, f"/api/matches/{match}"))[1]
