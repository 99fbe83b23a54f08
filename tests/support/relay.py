"""A TCP relay on loopback that can be slow, go silent, or cut its links."""

import asyncio
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url, delay_s=0.0):
        self.delay_s = delay_s  # each way
        self._target = urlsplit(url).port
        self._writers = []
        self._silenced = set()
        self._tasks = set()
        self._may_link = asyncio.Event()
        self._may_link.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/ws"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    @contextmanager
    def down(self):
        """Cuts the present links. New ones wait until the block ends."""
        self._may_link.clear()
        self.cut()
        try:
            yield
        finally:
            self._may_link.set()

    def silence(self, to_server=True, to_client=True):
        """The present links lose what is sent, and never close. New ones work."""
        self._silenced.update(self._writers[0::2] * to_client + self._writers[1::2] * to_server)

    async def _link(self, client_reader, client_writer):
        self._tasks.add(asyncio.current_task())
        await self._may_link.wait()
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._target)
        self._writers += [client_writer, server_writer]
        await asyncio.gather(self._pump(client_reader, server_writer), self._pump(server_reader, client_writer))

    async def _pump(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                await asyncio.sleep(self.delay_s)
                if writer not in self._silenced:
                    writer.write(data)
        if writer not in self._silenced:
            writer.close()
