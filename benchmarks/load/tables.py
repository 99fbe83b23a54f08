"""Pairs of clients that play one match after another, in each server's own protocol."""

import asyncio
import itertools
import json
import random
import secrets
import time
from dataclasses import dataclass, field
from functools import cache, cached_property

import msgpack

from benchmarks.load.link import TEXT, Link
from plyhall.games import add_game


@cache
def lines(most_plies, game="connect4"):
    """Seeded random games that end within `most_plies`. With 42, that is any game, and 21 plies on average."""
    rng, found, start = random.Random(1), [], add_game(game).initial
    while len(found) < 200:
        state, line = start, []
        while not state.is_over() and len(line) < most_plies:
            line.append(rng.choice(state.moves()))
            state = state.play(line[-1])
        if state.is_over():
            found.append(line)
    return found


@dataclass
class Crowd:
    """What all the tables share. With `pause_s`, each move waits that long on average."""

    most_plies: int = 42
    pause_s: float = 0
    game: str = "connect4"  # or a file, whose two seats must take turns
    playing: bool = False
    ready: int = 0
    moves: int = 0
    matches: int = 0
    delays_s: list = field(default_factory=list)  # from sending a move to the opponent's hearing of it
    errors: list = field(default_factory=list)
    tables: list = field(default_factory=list)

    @cached_property
    def game_id(self):
        return add_game(self.game).id

    async def seat(self, kind, port, count):
        for start in range(0, count, 100):
            tables = [Table(self, kind) for _ in range(min(100, count - start))]
            self.tables += tables
            await asyncio.gather(*(player.connect(port) for table in tables for player in table.players))
            async with asyncio.timeout(60):
                while self.ready < 2 * len(self.tables):
                    assert not self.errors, self.errors[0]
                    await asyncio.sleep(0.005)

    async def begin(self, over_s=0):
        self.playing = True
        for table in self.tables:
            asyncio.get_running_loop().call_later(random.uniform(0, over_s), table.next_match)

    def leave(self):
        self.playing = False
        lost = [player for table in self.tables for player in table.players if player.lost]
        for table in self.tables:
            for player in table.players:
                player.transport.abort()
        assert not self.errors, self.errors[0]
        assert not lost, f"the server dropped {len(lost)} connections"


class Table:
    def __init__(self, crowd, kind):
        self.crowd = crowd
        self.name = secrets.token_hex(6)
        self.players = [kind(self, seat) for seat in (0, 1)]
        self.line, self.sent_s, self.number = [], 0, 0

    def next_match(self):
        if self.crowd.playing:
            self.line = random.choice(lines(self.crowd.most_plies, self.crowd.game))
            self.number += 1
            self.players[0].propose()


class Player(Link):
    def __init__(self, table, seat):
        super().__init__()
        self.table, self.crowd, self.seat = table, table.crowd, seat

    def reached(self, ply):
        """The match has `ply` moves. Returns whether they are all, and this player should propose the next match."""
        if ply % 2 != self.seat:
            return False
        crowd, over = self.crowd, ply == len(self.table.line)
        if ply:
            crowd.moves += 1
            crowd.matches += over
            if crowd.pause_s:
                crowd.delays_s.append(time.perf_counter() - self.table.sent_s)
        if not over and crowd.pause_s:
            asyncio.get_running_loop().call_later(random.uniform(0, 2 * crowd.pause_s), self._move, ply)
        elif not over:
            self._move(ply)
        return over

    def _move(self, ply):
        if self.crowd.playing:
            self.table.sent_s = time.perf_counter()
            self.move(ply, self.table.line[ply])


class Plyhall(Player):
    """Two people with names. Each match is a challenge, rated, with a clock."""

    def say(self, **message):
        self.send(msgpack.packb(message))

    def opened(self):
        self.say(type="hello", protocol=1, name=f"{self.table.name}-{self.seat}")

    def propose(self):
        clock, opponents = {"base_ms": 600_000, "increment_ms": 1000}, [f"{self.table.name}-1"]
        self.say(type="challenge", game=self.crowd.game_id, time=clock, opponents=opponents, seat=0, rated=True)

    def move(self, ply, move):
        self.say(type="move", match=self.match, ply=ply, move=move)

    def heard(self, payload):
        event = msgpack.unpackb(payload)
        kind = event["type"]
        if kind == "moved":
            self.last = self.reached(event["ply"])
        elif kind == "ended":
            if event["reason"] != "rules":
                self.crowd.errors.append(event)
            if self.last:
                self.table.next_match()
        elif kind == "challenged":
            self.say(type="accept", challenge=event["challenge"])
        elif kind == "state":
            self.match, self.last = event["match"], False
            self.reached(0)
        elif kind == "welcome":
            self.crowd.ready += 1
        else:
            self.crowd.errors.append(event)


class Relay(Player):
    """The relay sends each frame to both players, and knows no match."""

    def __init__(self, table, seat):
        super().__init__(table, seat)
        self.path = f"/{table.name}"

    def opened(self):
        self.crowd.ready += 1

    def propose(self):
        self.reached(0)

    def move(self, ply, move):
        self.send(
            msgpack.packb({"type": "move", "match": "0123456789", "ply": ply, "move": move, "of": self.table.number})
        )

    def heard(self, payload):
        event = msgpack.unpackb(payload)
        if event["of"] == self.table.number and self.reached(event["ply"] + 1):
            self.table.next_match()


class BoardgameIo(Player):
    """Socket.IO over a WebSocket. A match is made by its first `sync`, which is the cheapest way it has."""

    path = "/socket.io/?EIO=4&transport=websocket"
    _ids = itertools.count()

    def emit(self, *message):
        self.send(b"42/connect4," + json.dumps(message).encode(), TEXT)

    def opened(self):
        pass

    def propose(self):
        self.table.match = str(next(self._ids))
        self.table.players[1].emit("sync", self.table.match, "1", None, 2)

    def move(self, ply, move):
        action = {"type": "MAKE_MOVE", "payload": {"type": "drop", "args": [int(move) - 1], "playerID": str(self.seat)}}
        self.emit("update", action, ply, self.table.match, str(self.seat))

    def heard(self, payload):
        if payload.startswith(b'42/connect4,["update"'):
            _, match, state, *_ = json.loads(payload[12:])
            if match == self.table.match and self.reached(state["_stateID"]):
                if "gameover" not in state["ctx"]:
                    self.crowd.errors.append(state)
                self.table.next_match()
        elif payload.startswith(b'42/connect4,["sync"'):
            if self.seat == 1:
                self.table.players[0].emit("sync", self.table.match, "0", None, 2)
            else:
                self.reached(0)
        elif payload.startswith(b"40"):
            self.crowd.ready += 1
        elif payload.startswith(b"0"):
            self.send(b"40/connect4,", TEXT)
        elif payload == b"2":
            self.send(b"3", TEXT)
