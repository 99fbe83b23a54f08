"""A guest who repeats the costliest request of one type, as often as the server lets it.

Run as a module, it reads the name of a case on each line, and answers with what came of it. It has a process of its
own, so that reading large answers does not delay the players whose moves are being timed.
"""

import asyncio
import itertools
import json
import os
import sys
import time
from collections import Counter

import msgpack
from websockets.asyncio.client import connect

from benchmarks.load.archive import HOLDER, LADDER, LONGEST, REGULAR, REVIEWED, RUNNING, TALKER, long_line
from plyhall.protocol import constants

_AT_ONCE = 8  # requests that it keeps waiting


class Guest:
    def __init__(self, socket):
        self.socket = socket
        self.name = None
        self.started = asyncio.Queue()  # the ids of its matches
        self._ids = itertools.count(1)
        self._answers = {}
        self._matches = set()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def join(cls, port, **hello):
        guest = cls(await connect(f"ws://127.0.0.1:{port}/ws", proxy=None, max_size=None, ping_interval=None))
        guest.name = (await guest.ask("hello", protocol=1, views=True, **hello))["name"]
        return guest

    async def _read(self):
        async for frame in self.socket:
            event = _head(frame)
            if event.get("re") in self._answers:
                self._answers.pop(event["re"]).set_result(event)
            elif event["type"] == "state" and event["match"] not in self._matches:
                self._matches.add(event["match"])
                self.started.put_nowait(event["match"])

    async def ask(self, type, **fields):
        """It asks again until it is no longer past a limit on rate."""
        while True:
            number = next(self._ids)
            self._answers[number] = answered = asyncio.get_running_loop().create_future()
            await self.socket.send(msgpack.packb({"type": type, "id": number, **fields}))
            if (answer := await asyncio.shield(answered)).get("code") != "rate_limited":
                return answer
            await asyncio.sleep(0.1)

    def leave(self):
        self._reading.cancel()
        self.socket.transport.abort()


def _head(frame):
    """The fields of an event that are short. The rest are skipped, which takes far less time."""
    reader, fields = msgpack.Unpacker(max_buffer_size=len(frame)), {}
    reader.feed(frame)
    for _ in range(reader.read_map_header()):
        name = reader.unpack()
        if name in ("re", "type", "code", "name", "challenge", "match", "tournament"):
            fields[name] = reader.unpack()
        else:
            reader.skip()
    return fields


def _single_requests():
    """By case: the fields of a request whose type is the case's first word."""
    shuffle = {"game": "chess", "moves": ["g1f3", "g8f6", "f3g1", "f6g8"] * (constants.MOVES // 4)}
    longest, padding = {"match": LONGEST}, {"padding": [[1]] * 49_000}
    finding = {"depth": 1, "bound": "exact", "score": 0.0, "move": "e2e4", "pv": []}
    ladder = {"name": "x", "game": "chess", "seed": 1, "entrants": [], "openings": [{"moves": ["e2e4"]}] * 24_000}
    files = {"upload": "x", "files": [{"path": f"{number}.py", "size": 1} for number in range(constants.UPLOAD_FILES)]}
    course = {"ladder": LADDER}
    return {
        "seek": {"game": "dotsandboxes", "time": {"move_ms": 1}},
        "lobby": {},
        "move": longest | {"ply": 0, "move": "e2e4"},
        "resign": longest,
        "draw": longest | {"ply": 0},
        "abort": longest,
        "watch, finished": longest,
        "watch, running": {"match": RUNNING},
        "unwatch": {"match": RUNNING},
        "position": shuffle,
        "position, illegal": shuffle | {"moves": [*shuffle["moves"][:-1], "e2e5"]},
        "ping": padding,
        "record": longest,
        "matches": {},
        "matches, brief": {"brief": True},
        "matches, none": {"ladder": LADDER, "game": "othello"},
        "player": {"name": REGULAR},
        "explore, long": shuffle,
        "explore, common": {"game": "connect4"},
        "book": shuffle | {"evaluation": "v"},
        "stats": {"name": TALKER},
        "export, pgn": longest | {"format": "pgn"},
        "export, jsonl": longest | {"format": "jsonl"},
        "review": {"match": REVIEWED},
        "log": longest,
        "leaderboard": {"game": "connect4"},
        "ladders": {},
        "ladder": {"name": LADDER},
        "suggest": {"game": "connect4"},
        "prints": longest,
        "tournaments": {},
        # A guest is refused these, but only once they have been read.
        "hint": {"match": RUNNING, "ply": 0},
        "take_hint": {},
        "hinted": longest,
        "decline_takeback": longest,
        "remember": shuffle | {"evaluation": "v", "finding": finding},
        "take_review": {},
        "reviewed": longest,
        "open_ladder": ladder,
        "ladder_openings": {"name": LADDER},
        "close_ladder": {"name": LADDER},
        "void": longest,
        "roster": {"add": [{"name": f"student {number}", "columns": {"a": "b"}} for number in range(2000)]},
        "reset_token": {"name": REGULAR},
        "resume_ladder": {"name": LADDER},
        "upload": course | {"upload": "x", "data": bytes(constants.PART_BYTES)},
        "store_files": files,
        "add_game": files,
        "import_roster": files | {"address": "x"},
        "submit": course | files,
        "submission": course | {"number": 1},
        "source": course | {"number": 1},
        "final_round": course | {"name": "x", "pairs": 1},
        **dict.fromkeys(("progress", "submissions", "set_deadline", "grades", "download"), course),
        "fetch": {"files": "0" * 64},
        "cannot_run": course | {"entrant": "x", "detail": "x"},
        "job_done": {"job": "x", "openings": ladder["openings"]},
        "last_words": longest | {"overran": True},
        "workers": {},
        "worker_token": {},
    }


async def _hello(port, *_):
    (await Guest.join(port, name=HOLDER, token=HOLDER)).leave()
    return {"type": "welcome"}


async def _http(port, *_):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET /api/matches/{LONGEST} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
    try:
        return {"type": (await reader.read())[9:12].decode() or "timed out"}
    finally:
        writer.close()


async def _propose(guest, opponent, moves=None):
    answer = await guest.ask("challenge", game="chess", opponents=[opponent], moves=moves or long_line())
    return {"challenge": answer.get("challenge", "")}


async def _challenge(_, guest, friend):
    return await guest.ask("cancel", **await _propose(guest, friend.name))


async def _decline(_, guest, friend):
    return await friend.ask("decline", **await _propose(guest, friend.name))


async def _accept(_, guest, friend):
    return await friend.ask("accept", **await _propose(guest, friend.name))


async def _invitation(_, guest, friend):
    invitation = await _propose(guest, None)
    answer = await friend.ask("invitation", **invitation)
    await friend.ask("accept", **invitation)
    return answer


async def _takeback(_, guest, friend):
    *opening, move = long_line()
    await friend.ask("accept", **await _propose(guest, friend.name, opening))
    match = {"match": await guest.started.get()}
    for mover in (guest, friend):
        if (await mover.ask("move", **match, ply=len(opening), move=move))["type"] != "error":
            break
    for each in (mover, friend if mover is guest else guest):
        answer = await each.ask("takeback", **match, to=len(opening))
    await guest.ask("resign", **match)
    return answer


async def _tournament(_, guest, friend):
    opened = await guest.ask("open_tournament", name="x", game="chess", time={"move_ms": 60_000})
    this = {"tournament": opened.get("tournament", "")}
    for each in (guest, friend):
        await each.ask("join_tournament", **this)
    await guest.ask("start_tournament", **this)
    await friend.ask("tournament", **this)
    await friend.ask("leave_tournament", **this)
    await guest.ask("end_tournament", **this)
    return opened


# These take several steps.
_ROUNDS = {
    "hello": _hello,
    "challenge": _challenge,
    "decline": _decline,
    "accept": _accept,
    "invitation": _invitation,
    "takeback": _takeback,
    "tournament": _tournament,
    "HTTP record": _http,
}
_TYPES_WITHIN_ROUNDS = {"cancel", *(f"{step}_tournament" for step in ("open", "join", "start", "leave", "end"))}


def cases():
    return [*_single_requests(), *_ROUNDS]


def types_tried():
    return {case.partition(",")[0] for case in cases()} | _TYPES_WITHIN_ROUNDS


async def repeat(port, case, seconds):
    """Each case has a new guest, whose allowance is whole. Returns its answers, counted by kind."""
    guest, friend, answers = await Guest.join(port), await Guest.join(port), Counter()
    fields, end_s = _single_requests().get(case), time.monotonic() + seconds

    async def keep_asking():
        while True:
            answer = await (
                _ROUNDS[case](port, guest, friend) if fields is None else guest.ask(case.partition(",")[0], **fields)
            )
            answers[answer.get("code") or answer["type"]] += 1

    askers = [asyncio.create_task(keep_asking()) for _ in range(_AT_ONCE)]
    # A case goes on until it has had an answer, so that the costliest are measured whole.
    while time.monotonic() < end_s + (0 if answers else 120):
        done, _ = await asyncio.wait(askers, timeout=0.05)
        for each in done:
            each.result()
    for each in askers:
        each.cancel()
    guest.leave()
    friend.leave()
    return answers


if __name__ == "__main__":
    os.nice(19)  # a real guest has a machine of its own
    print(flush=True)
    for line in sys.stdin:
        print(json.dumps(asyncio.run(repeat(int(sys.argv[1]), line.strip(), float(sys.argv[2])))), flush=True)
