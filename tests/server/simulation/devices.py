"""A player's program: it follows the protocol's advice for mending gaps, and in a storm acts on whims too."""

import asyncio
import random
from dataclasses import dataclass

GAMES = {"tictactoe": 2, "dotsandboxes,columns=2,players=3,rows=1": 3}
TIMES = [None, {"move_ms": 1_500}, {"base_ms": 20_000, "increment_ms": 100}]


@dataclass
class View:
    moves: list
    seat: int | None
    reason: str | None


class Device:
    def __init__(self, world, name, capacity, seed):
        self.name = name
        self.capacity = capacity  # None for a person
        self.chance = random.Random(seed)
        self.views = {}
        self.link = None
        self._world = world
        self._client = str(seed)
        self._welcomed = False

    def connect(self):
        """The old link may still look open to the server."""
        self.link, self._welcomed = self._world.connect(self), False
        hello = {"name": self.name, "token": self.name, "client": self._client, "capacity": self.capacity}
        self.link.ask("hello", protocol=1, bot=self.capacity is not None, **hello)

    async def live(self):
        while True:
            await asyncio.sleep(self.chance.uniform(0, 0.6))
            if self.link is None or not self.link.open or (not self._welcomed and self.chance.random() < 0.3):
                self.connect()
            elif self._world.stormy:
                self._act_on_a_whim()
            if self._welcomed and self.chance.random() < 0.3:
                self._catch_up()

    def _catch_up(self):
        for match, view in self.views.items():
            if view.reason is None:
                self.link.ask("watch", match=match)

    def _act_on_a_whim(self):
        chance, send, world = self.chance, self.link.ask, self._world
        game = chance.choice([*GAMES, "tictactoe"])
        terms = {"game": game, "time": chance.choice(TIMES)}
        # Any match, and even one that is not on disk yet.
        match = chance.choice([*list(self.views)[-2:] * 3, *list(world.registry.running)[-2:], "none"])
        ply = len(self.views[match].moves) if match in self.views else 0
        challenge = chance.choice([*world.challenges[-4:], "none"])
        opponents = chance.sample([*world.names, None], GAMES[game] - 1)
        whims = [
            (5, lambda: send("seek", **terms)),
            (5, lambda: send("challenge", opponents=opponents, **terms)),
            (3, lambda: send("accept", challenge=challenge)),
            (1, lambda: send("decline", challenge=challenge)),
            (1, lambda: send("cancel")),
            (2, lambda: send("watch", match=match)),
            (1, lambda: send("unwatch", match=match)),
            (4, lambda: send("draw", match=match, ply=ply)),
            (1, lambda: send("resign", match=match)),
            (1, lambda: send("abort", match=match)),
            (2, lambda: self._move(match, ply + chance.randint(-1, 1), chance.choice(["a1", "b2", "a1-b1"]))),
            (1, self.link.cut),
            (1, self.connect),
        ]
        weights, acts = zip(*whims, strict=True)
        chance.choices(acts, weights)[0]()

    def _move(self, match, ply, move):
        self._world.disk.sent.add((self.name, match, ply, move))
        self.link.ask("move", match=match, ply=ply, move=move)

    def hear(self, link, event):
        if link is not self.link:
            return
        match event:
            case {"type": "welcome"}:
                self._welcomed = True
                for state in event["matches"]:
                    self._follow(state)
                self._catch_up()
            case {"type": "ok", "challenge": challenge}:
                self._world.challenges.append(challenge)
            case {"type": "challenged"} if self._world.stormy:
                link.ask("accept" if self.chance.random() < 0.8 else "decline", challenge=event["challenge"])
            case {"type": "state" | "moved" | "ended"}:
                self._follow(event)

    def _follow(self, event):
        match, view = event["match"], self.views.get(event["match"])
        known = -2 if view is None else len(view.moves)
        if event["ply"] < known or (view is not None and view.reason):
            return
        if event["type"] == "state":
            view = self.views[match] = View(event["moves"][:], event["seat"], event["reason"])
        elif event["type"] == "moved" and event["ply"] == known + 1:
            view.moves.append(event["move"])
        elif event["type"] == "ended" and event["ply"] == known:
            view.reason = event["reason"]
        else:
            return self.link.ask("watch", match=match)
        truth = self._world.disk.matches[match].moves
        self._world.require(view.moves == truth[: len(view.moves)], "every view is a prefix of the truth")
        if event.get("legal") and event["turn"] == view.seat:
            self._move(match, event["ply"], self.chance.choice(event["legal"]))
