"""Connects a sandbox's process to the event loop.

The loop cannot start that process itself, since uvloop makes system calls in the child that would wait for the guard
before there is one.
"""

import asyncio
import os
import subprocess

from . import libc


class ProcessTransport(asyncio.SubprocessTransport):
    """It tells `protocol` what `loop.subprocess_exec` would."""

    def __init__(self, process: subprocess.Popen[bytes], protocol: asyncio.SubprocessProtocol) -> None:
        super().__init__()
        self._process = process
        self._protocol = protocol
        self._pipes: list[asyncio.BaseTransport] = []
        self._exit = libc.open_process(process.pid)  # which becomes readable when the process has exited
        asyncio.get_running_loop().add_reader(self._exit, self._on_exit)
        protocol.connection_made(self)

    async def connect(self) -> None:
        loop, process = asyncio.get_running_loop(), self._process
        self._pipes.append((await loop.connect_write_pipe(asyncio.Protocol, process.stdin))[0])
        self._pipes.append((await loop.connect_read_pipe(lambda: _Reader(1, self._protocol), process.stdout))[0])
        self._pipes.append((await loop.connect_read_pipe(lambda: _Reader(2, self._protocol), process.stderr))[0])

    def get_pid(self) -> int:
        return self._process.pid

    def get_returncode(self) -> int | None:
        return self._process.returncode

    def get_pipe_transport(self, fd: int) -> asyncio.BaseTransport:
        return self._pipes[fd]

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        for pipe in self._pipes:
            pipe.close()

    def _on_exit(self) -> None:
        asyncio.get_running_loop().remove_reader(self._exit)
        os.close(self._exit)
        self._process.wait()
        self._protocol.process_exited()


class _Reader(asyncio.Protocol):
    def __init__(self, fd: int, protocol: asyncio.SubprocessProtocol) -> None:
        self._fd = fd
        self._protocol = protocol

    def data_received(self, data: bytes) -> None:
        self._protocol.pipe_data_received(self._fd, data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.pipe_connection_lost(self._fd, exc)
