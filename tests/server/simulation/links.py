"""Stands in for a socket. It checks each message as the server writes it, and then carries it badly."""

import asyncio
import itertools
from collections import Counter, deque

import msgpack


class Link:
    """To the server it is a `Socket`. Its device calls `ask` and `cut`."""

    def __init__(self, world, device):
        self.loop = asyncio.get_running_loop()
        self.lag_ms = device.chance.randrange(100)
        self.open = True
        self.session = None
        self.unanswered = Counter()
        self.device = device
        self.playing = set()
        self._world = world
        self._ids = itertools.count()
        self._requests = {}
        self._plies = {}  # the last that it was told, by match
        self._pauses = 0
        self._undelivered = deque()
        self._held = None

    def __hash__(self):
        return self.lag_ms

    def ask(self, type, **fields):
        request = {"type": type, "id": next(self._ids), **fields}
        self._requests[request["id"]] = request
        self._carry(self._arrive, request)

    def cut(self):
        session, self.session, self.open = self.session, None, False
        if session is not None:
            self.loop.call_soon(session.on_closed)

    def _carry(self, deliver, message):
        """In a storm a message may be dropped, doubled, or overtaken by later ones."""
        chance, copies, most_s = self.device.chance, 1, 0
        if self._world.stormy:
            copies, most_s = chance.choices([0, 1, 2], [1, 16, 3])[0], chance.choice([0, 0.01, 0.05, 0.05, 0.5])
        for _ in range(copies):
            if most_s:
                self.loop.call_later(chance.uniform(0, most_s), deliver, message)
            else:
                self.loop.call_soon(deliver, message)

    def _arrive(self, request):
        self._undelivered.append(request)
        self._deliver()

    def _deliver(self):
        while self.open and not self._pauses and self._undelivered:
            request = self._undelivered.popleft()
            self.unanswered[request["id"]] += 1
            self.session.on_message(msgpack.packb(request))

    def pause(self):
        self._pauses += 1

    def resume(self):
        self._pauses -= 1
        self.loop.call_soon(self._deliver)

    def close(self, *_, **__):
        self.loop.call_soon(self.cut)

    def hold(self):
        self._held = []

    def release(self, first):
        held, self._held = self._held, None
        for payload in (first, *held):
            self.send(payload)

    def send(self, payload):
        if self._held is not None:
            self._held.append(payload)
        elif self.open:
            event = msgpack.unpackb(payload)
            self._check(event)
            self._carry(lambda event: self.open and self.device.hear(self, event), event)

    def send_frame(self, frame):
        """The header is longer where its second byte says that a length follows."""
        self.send(frame[{126: 4, 127: 10}.get(frame[1], 2) :])

    def _check(self, event):
        require, kind = self._world.require, event["type"]
        self._world.seen[event.get("code", kind)] += 1
        require(event.get("code") != "internal", "no request fails inside the server")
        if event.get("code") == "replaced":
            self.playing.clear()
        if event.get("re") is not None:
            self.unanswered[event["re"]] -= 1
            require(self.unanswered[event["re"]] >= 0, "a request has one answer")
            request = self._requests[event["re"]]
            if kind == "ok" and request["type"] == "move":
                stored = self._world.disk.matches[request["match"]].moves[request["ply"] :]
                require(stored[:1] == [request["move"]], "nothing is told before it is stored")
        for news in event["matches"] if kind == "welcome" else [event] if kind in ("state", "moved", "ended") else []:
            self._check_news(news)

    def _check_news(self, event):
        require, match, ply = self._world.require, event["match"], event["ply"]
        truth = self._world.disk.matches.get(match)
        require(truth is not None and ply <= len(truth.moves), "nothing is told before it is stored")
        if event.get("reason"):
            result = truth.result and (truth.result.reason, truth.result.scores and list(truth.result.scores))
            require((event["reason"], event["scores"]) == result, "nothing is told before it is stored")
            self.playing.discard(match)
        if event["type"] == "state":
            require(ply >= self._plies.get(match, 0), "a connection's news has no gap and no repeat")
        else:
            step = event["type"] == "moved"
            require(self._plies.get(match) == ply - step, "a connection's news has no gap and no repeat")
        self._plies[match] = ply
        if event.get("seat") is not None and not event["reason"]:
            require(truth.seats[event["seat"]].name == self.device.name, "a seat is given only to its player")
            self.playing.add(match)
            if self.device.capacity is not None:
                require(len(self.playing) <= self.device.capacity, "a bot's capacity is kept")
                holders = [each for each in self._world.links if each.open and each.device.name == self.device.name]
                require(sum(match in each.playing for each in holders) == 1, "a bot's match is with one connection")
