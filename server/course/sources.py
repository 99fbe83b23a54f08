"""Shows what was handed in: one file at a time, as a list of the class, or all of it in one zip."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from ...games.text import decode_text
from ...ladder.grades import assign_bots
from ...ladder.plan import moment_text
from ...protocol import events, requests
from ...protocol.constants import PART_BYTES
from ...protocol.errors import Refused
from ...protocol.maps import Author, ListedFile
from ...protocol.names import loose_key, name_key
from ...records.spreadsheet import to_csv
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.rows import StoredLadder, StoredSubmission
from ..files.bundles import Bundles
from ..ladders.stored import plan_in, require_ladder
from ..net.connection import Connection
from .handing_in import described, playing

_SHOWN_BYTES = 256 << 10


def source_of(files: Mapping[str, bytes], path: str | None) -> events.Source:
    """With no `path`, it shows the file that is likeliest to be the bot."""
    path = path or min(files, key=_unlikeliness)
    if path not in files:
        raise Refused("not_found", f"that submission has no such file; it has {', '.join(list(files)[:20])}")
    data = files[path]
    text = decode_text(data) if len(data) <= _SHOWN_BYTES else None
    listed = [ListedFile(path=name, size=len(each)) for name, each in files.items()]
    return events.Source(files=listed, path=path, text=None if text is None or "\0" in text else text)


def _unlikeliness(path: str) -> tuple[bool, bool, int, str]:
    file = PurePosixPath(path.lower())
    return file.suffix != ".py", file.stem not in ("bot", "main"), len(file.parts), path


def authors_of(ladder: StoredLadder, roster: Sequence[str], stored: Sequence[StoredSubmission]) -> events.Submissions:
    """List each member of the roster, and then whoever else has handed in."""
    by_author: defaultdict[str, list[StoredSubmission]] = defaultdict(list)
    for each in stored:
        by_author[each.author].append(each)
    plan, current, authors = plan_in(ladder), playing(ladder, stored), []
    extensions = plan.intake.extensions if plan and plan.intake else {}
    for member, bot in assign_bots(roster, list(by_author), name_key, loose_key):
        versions, key = by_author[bot] if bot else [], name_key(bot or member or "")
        author = Author(
            name=member or bot or "",
            on_roster=member is not None,
            versions=len(versions),
            latest=described(versions[-1]) if versions else None,
            playing=current[key].number if key in current else None,
            extension_ms=extensions.get(key),
        )
        authors.append(author)
    return events.Submissions(authors=authors)


class Downloads:
    """Each zip is kept in a temporary file, until its organiser has fetched all of it or has gone."""

    def __init__(self, archive: Archive, bundles: Bundles) -> None:
        self._archive = archive
        self._bundles = bundles
        self._zips: dict[Connection, tuple[IO[bytes], int]] = {}  # with its size

    async def part(self, asker: Connection, request: requests.Download) -> events.Part:
        if request.offset == 0:
            made = await self._make(name_key(request.ladder), request.every_version)
            self.leave(asker)
            self._zips[asker] = made, made.tell()
        if asker not in self._zips:
            raise Refused("not_found", "the download was broken off; begin it again", "transfer")
        file, size = self._zips[asker]
        file.seek(request.offset)
        part = events.Part(data=file.read(PART_BYTES), size=size)
        if file.tell() >= size or not asker.present:
            self.leave(asker)
        return part

    def leave(self, connection: Connection) -> None:
        if connection in self._zips:
            self._zips.pop(connection)[0].close()

    async def _make(self, key: str, every_version: bool) -> IO[bytes]:
        """It has a folder for each author, with the version that plays, or else with their last."""
        ladder = require_ladder(await self._archive.ladder(key))
        stored = await self._archive.submissions_to(key)
        chosen = (
            stored
            if every_version
            else [*({each.author_key: each for each in stored} | playing(ladder, stored)).values()]
        )
        file = TemporaryFile()  # noqa: SIM115
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr("submissions.csv", "\ufeff" + _index(chosen))
            for each in chosen:
                folder = f"_{each.author}" if each.author.startswith(".") else each.author  # such as ..
                folder += f"/{each.number}" if every_version else ""
                async with self._bundles.in_memory:
                    for path, data in (await self._bundles.files(each.files)).items():
                        await in_background(archive.writestr, f"{folder}/{path}", data)
        return file


def _index(chosen: Sequence[StoredSubmission]) -> str:
    rows = ([each.author, each.number, moment_text(each.at_ms), each.status, each.version] for each in chosen)
    return to_csv(["name", "number", "handed in", "status", "version"], rows)
