"""Keeps the parts of each upload in a temporary file, until a request says what it is."""

import asyncio
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

from ...protocol import constants, requests
from ...protocol.errors import Refused
from ...storage.background import in_background
from ..net.connection import Connection, Identity

_IDLE_S = 300
_LOST = "the server does not have all of that upload, as after a restart; send it again"


@dataclass
class _Upload:
    file: IO[bytes]
    size: int = 0
    expiry: asyncio.TimerHandle | None = None


class Uploads:
    """An upload belongs to a player and not to a connection, so it outlasts a broken link."""

    def __init__(self) -> None:
        self._open: dict[tuple[Identity, str], _Upload] = {}

    def add(self, sender: Connection, request: requests.Upload) -> None:
        """Take a part. The caller has checked that the sender may begin one. Raises `Refused`."""
        key, end = (sender.identity, request.upload), request.offset + len(request.data)
        if request.offset == 0:
            for other in [each for each in self._open if each == key or (each[0] == key[0] and not sender.admin)]:
                self._discard(other)
            self._open[key] = _Upload(TemporaryFile())  # noqa: SIM115
        upload = self._open.get(key)
        if upload is None or request.offset > upload.size:
            raise Refused("not_found", _LOST, "transfer")
        if end > constants.UPLOAD_MIB << 20:
            self._discard(key)
            raise Refused("bad_message", f"it holds over {constants.UPLOAD_MIB} MiB; leave out what is not needed")
        upload.file.seek(request.offset)
        upload.file.write(request.data)
        sender.allowance.give(max(0, end - upload.size) >> 10)  # each new KiB was counted as a message
        upload.size = max(upload.size, end)
        if upload.expiry is not None:
            upload.expiry.cancel()
        upload.expiry = asyncio.get_running_loop().call_later(_IDLE_S, self._discard, key)

    async def take(self, sender: Connection, request: requests.UploadedRequest) -> dict[str, bytes]:
        """Give its files by their paths, and forget it. Raises `Refused`."""
        upload = self._open.get(key := (sender.identity, request.upload))
        if upload is None or upload.size != sum(each.size for each in request.files):
            raise Refused("not_found", _LOST, "transfer")
        with self._remove(key) as file:
            file.seek(0)
            return await in_background(lambda: {each.path: file.read(each.size) for each in request.files})

    def _discard(self, key: tuple[Identity, str]) -> None:
        self._remove(key).close()

    def _remove(self, key: tuple[Identity, str]) -> IO[bytes]:
        upload = self._open.pop(key)
        if upload.expiry is not None:
            upload.expiry.cancel()
        return upload.file
