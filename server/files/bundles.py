"""Stores bundles in the database, and reads them back."""

import asyncio
from collections.abc import Mapping

from ...protocol import events
from ...protocol.constants import PART_BYTES
from ...protocol.errors import Refused
from ...records.submissions.bundles import bundle_of, digest_of, files_of
from ...records.submissions.zips import CannotUnpack
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.write.journal import Journal


class Bundles:
    def __init__(self, archive: Archive, journal: Journal) -> None:
        self.in_memory = asyncio.Lock()  # for whoever handles a whole one, which bounds the memory that they take
        self._archive = archive
        self._journal = journal

    async def store(self, bundle: bytes) -> str:
        """Return its digest, once all of it is on disk. Each part has a commit of its own, so no move waits long."""
        digest = await in_background(digest_of, bundle)
        for start in range(0, len(bundle), PART_BYTES):
            await self._journal.add_bundle_part(digest, start, len(bundle), bundle[start : start + PART_BYTES])
        return digest

    async def part(self, digest: str, offset: int = 0) -> events.Part:
        if (found := await self._archive.bundle_part(digest, offset)) is None:
            raise Refused("not_found", "there are no such files")
        return events.Part(data=found[0], size=found[1])

    async def files(self, digest: str) -> dict[str, bytes]:
        return await in_background(files_of, await self._archive.bundle(digest))


async def make_bundle(files: Mapping[str, bytes]) -> bytes:
    """Raises `Refused`."""
    try:
        return await in_background(bundle_of, files)
    except CannotUnpack as why:
        raise Refused("bad_message", f"the upload is refused: {why}") from None
