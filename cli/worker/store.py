"""Fetches bundles from the server by their digests, and keeps them unpacked while they are in use and a while after."""

import asyncio
import io
import shutil
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from ...protocol import Client, requests
from ...protocol.transfers import download
from ...records.submissions.bundles import digest_of
from ...records.submissions.zips import ONE_BOT, CannotUnpack, unpack

_KEPT_MIB, _KEPT_BUNDLES = 512, 1000


class Store:
    def __init__(self, client: Client, folder: Path) -> None:
        self.folder = folder
        self._client = client
        self._sizes: dict[str, int] = {}  # of those that it has, the most recently used last
        self._users: Counter[str] = Counter()
        self._fetching = asyncio.Lock()

    @asynccontextmanager
    async def unpacked(self, digest: str | None) -> AsyncIterator[Path | None]:
        """Give the folder of a bundle's files. Raises `Refused` and `CannotUnpack`."""
        if digest is None:
            yield None
            return
        self._users[digest] += 1
        try:
            if digest not in self._sizes:
                await self._fetch(digest)
            self._sizes[digest] = self._sizes.pop(digest)
            yield self.folder / digest
        finally:
            self._users[digest] -= 1
            self._prune()

    async def _fetch(self, digest: str) -> None:
        async with self._fetching:
            if digest in self._sizes:
                return
            await download(
                self._client, lambda offset: requests.Fetch(files=digest, offset=offset), file := io.BytesIO()
            )
            if digest_of(file.getvalue()) != digest:
                raise CannotUnpack("the files that came are not those that were asked for")
            await asyncio.to_thread(unpack, file, self.folder / digest, ONE_BOT)
            self._sizes[digest] = len(file.getvalue())

    def _prune(self) -> None:
        for digest in [each for each in self._sizes if not self._users[each]]:
            if len(self._sizes) <= _KEPT_BUNDLES and sum(self._sizes.values()) <= _KEPT_MIB << 20:
                return
            del self._sizes[digest], self._users[digest]
            shutil.rmtree(self.folder / digest, ignore_errors=True)
