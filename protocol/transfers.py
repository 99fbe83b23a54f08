"""Sends and fetches files over a client's connection, a part at a time."""

import secrets
from collections.abc import Callable, Mapping
from typing import IO, TypedDict

from . import events, requests
from .client import Client
from .constants import PART_BYTES


class Uploaded(TypedDict):
    """The fields by which a request refers to an upload."""

    upload: str
    files: list[requests.File]


async def upload(client: Client, files: Mapping[str, bytes], ladder: str | None = None) -> Uploaded:
    """Send files, which are given by their paths. Raises `Refused`."""
    name, data = secrets.token_hex(8), b"".join(files.values())
    for offset in range(0, len(data) or 1, PART_BYTES):
        part = data[offset : offset + PART_BYTES]
        await client.request(requests.Upload(upload=name, offset=offset, data=part, ladder=ladder))
    return Uploaded(upload=name, files=[requests.File(path=path, size=len(each)) for path, each in files.items()])


async def download(client: Client, part_at: Callable[[int], requests.Request], file: IO[bytes]) -> None:
    """Fill an empty file. `part_at` makes the request for an offset. Raises `Refused`."""
    while True:
        part = await client.request(part_at(file.tell()), events.Part)
        file.write(part.data)
        if file.tell() >= part.size:
            return
