"""A whole match with only `websockets` and `msgpack`. It knows no rules: the server lists the legal moves.

Start `plyhall serve`, then:  python examples/minimal_client.py [ws://127.0.0.1:8765/ws]
"""

import random
import sys

import msgpack
from websockets.sync.client import connect

with connect(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765/ws") as socket:

    def send(**message):
        socket.send(msgpack.packb(message))

    send(type="hello", protocol=1)
    send(type="challenge", game="connect4", time={"move_ms": 1000}, opponents=["house-1"])
    for frame in socket:
        event = msgpack.unpackb(frame)
        if event["type"] == "state":
            seat = event["seat"]
            print(f"Match {event['match']}: {' v '.join(event['players'])}")
        if event["type"] in ("state", "moved") and event["turn"] == seat:
            send(type="move", match=event["match"], ply=event["ply"], move=random.choice(event["legal"]))
        elif event["type"] == "ended":
            print(event["detail"])
            break
        elif event["type"] == "error":
            sys.exit(event["message"])
