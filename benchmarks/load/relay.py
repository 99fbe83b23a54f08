"""A bare relay on websockets and uvloop: no rules, clocks, checks or storage. It prints its port."""

from collections import defaultdict
from contextlib import suppress

import uvloop
from websockets.asyncio.server import broadcast, serve
from websockets.exceptions import ConnectionClosed

tables = defaultdict(list)


async def relay(socket):
    table = tables[socket.request.path]
    table.append(socket)
    with suppress(ConnectionClosed):
        async for frame in socket:
            broadcast(table, frame)


async def main():
    async with serve(relay, "127.0.0.1", 0, compression=None, backlog=1024) as server:
        print(f"serving at 127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


uvloop.run(main())
