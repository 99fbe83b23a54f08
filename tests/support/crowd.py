"""Players who keep a real server busy, come back when it does, and remember all that it told them."""

import asyncio
import random
from contextlib import suppress

from websockets.exceptions import WebSocketException

from tests.support.wire import Wire

# An outage that is longer than this flags every mover, if it is charged.
MOVE_MS = 2_500
OUTAGE_S = MOVE_MS / 1000 + 0.3


async def until(condition, patience_s=60):
    async with asyncio.timeout(patience_s):
        while not condition():
            await asyncio.sleep(0.002)


class Crowd:
    """Bots that play random Connect Four, one match after another. Set `url` when the server moves."""

    def __init__(self, url, players=10, seed=1):
        self.url = url
        self.moves = set()  # (match, plies before it, move), for each that was announced or acknowledged
        self.results = set()  # (match, reason, scores)
        self.surprises = []  # errors, and news that goes back on earlier news
        self.resumed = 0  # seats that a welcome gave back
        self.tokens = {f"player{number}": f"token-of-player{number}" for number in range(players)}
        self._chance = random.Random(seed)
        self._running = {name: {} for name in self.tokens}  # the moves that each knows of, by match
        self._seeking = True
        self._wires = {}

    async def __aenter__(self):
        self._tasks = [asyncio.create_task(self._keep_playing(name)) for name in self.tokens]
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        for wire in self._wires.values():
            wire.socket.transport.abort()
        for task in self._tasks:
            with suppress(asyncio.CancelledError):
                await task

    async def play(self, moves):
        """Wait for so many more."""
        enough = len(self.moves) + moves
        await until(lambda: len(self.moves) >= enough or self.surprises)
        assert not self.surprises, self.surprises

    async def finish(self):
        """Play every match out, and return the server's records by match."""
        self._seeking = False
        reader = await Wire.join(self.url)
        async with asyncio.timeout(60):
            while (await reader.ask("lobby", follow=False))["matches"] or any(self._running.values()):
                await asyncio.sleep(0.1)
        records, page = {}, {"more": True}
        while page["more"]:
            page = await reader.ask("matches", before=next(reversed(records), None), brief=True)
            records |= {each["match"]: each for each in page["records"]}
        await reader.socket.close()
        return records

    def harm(self, records):
        """What the players have lost. Every list should be empty."""
        moves = {(match, *each) for match, record in records.items() for each in enumerate(record["moves"])}
        results = {(match, each["reason"], tuple(each["scores"] or ())) for match, each in records.items()}
        return {
            "moves lost": sorted(self.moves - moves),
            "results lost": sorted(self.results - results),
            "flagged or cut short": [
                each["detail"] for each in records.values() if each["reason"] not in ("rules", None)
            ],
            "surprises": self.surprises,
        }

    async def assert_unharmed(self):
        harm = self.harm(await self.finish())
        assert self.results
        assert not any(harm.values()), harm

    async def _keep_playing(self, name):
        while True:
            with suppress(OSError, WebSocketException):  # a timeout is an OSError
                self._wires[name] = await Wire.open(self.url)
                await self._visit(name, self._wires[name])
            await asyncio.sleep(0.05)

    async def _visit(self, name, wire):
        welcome = await wire.ask("hello", protocol=1, name=name, token=self.tokens[name], bot=True, client=name)
        if welcome["type"] != "welcome":
            return self.surprises.append(welcome)
        self.resumed += len(welcome["matches"])
        wire.unread[:0] = welcome["matches"]
        for match in self._running[name].keys() - {state["match"] for state in welcome["matches"]}:
            await wire.send("watch", match=match)
        await self._seek(wire)
        seats = {}
        while True:
            event = await wire.next()
            self._note(self._running[name], event)
            if event["type"] == "state":
                seats[event["match"]] = event["seat"]
            elif event["type"] == "ended":
                await self._seek(wire)
            if event.get("legal") and event["turn"] == seats[event["match"]]:
                match, ply, move = event["match"], event["ply"], self._chance.choice(event["legal"])
                await wire.send("move", id=f"{match} {ply} {move}", match=match, ply=ply, move=move)

    async def _seek(self, wire):
        if self._seeking:
            await wire.send("seek", game="connect4", time={"move_ms": MOVE_MS})

    def _note(self, running, event):
        match = event.get("match")
        known = running.get(match, [])
        if event["type"] == "ok":
            match, ply, move = event["re"].split()
            self.moves.add((match, int(ply), move))
        elif event["type"] == "state" and event["moves"][: len(known)] == known:
            running[match] = event["moves"]
            self.moves |= {(match, *each) for each in enumerate(event["moves"])}
        elif event["type"] == "moved" and event["ply"] == len(known) + 1:
            self.moves.add((match, len(known), event["move"]))
            known.append(event["move"])
        elif event["type"] != "ended":
            self.surprises.append(event)
        if event.get("reason"):
            self.results.add((match, event["reason"], tuple(event["scores"] or ())))
            running.pop(match, None)
