"""Unpacks a zip that somebody else made, and which may be careless or hostile."""

import re
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...games.errors import quoted

_DEEPEST = 30  # folders within folders
_LONGEST_NAME_BYTES = 255
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_IS_ENCRYPTED, _NAME_IS_UTF8 = 1 << 0, 1 << 11  # flags of an entry


class CannotUnpack(ValueError):
    """The message says why some files are refused, and what to do."""


class Allowance(NamedTuple):
    """How much may be unpacked."""

    mib: int
    files: int

    def check(self, sizes: list[int]) -> None:
        if len(sizes) > self.files:
            raise CannotUnpack(f"it has {len(sizes):,} files, and may have {self.files:,}")
        if sum(sizes) > self.mib << 20:
            raise CannotUnpack(f"it holds over {self.mib:,} MiB; leave out what the bot does not need")


ONE_BOT = Allowance(mib=64, files=2000)
WHOLE_CLASS = Allowance(mib=2048, files=100_000)


def unpack(archive: IO[bytes], folder: Path, allowance: Allowance) -> None:
    """Write the zip's files into `folder`, with no clutter. Raises `CannotUnpack`, before it writes if it can."""
    with _opened(archive, allowance) as (opened, entries):
        for path, entry in entries.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with opened.open(entry) as packed, (folder / path).open("wb") as file:
                shutil.copyfileobj(packed, file)


def read_files(archive: IO[bytes], allowance: Allowance) -> dict[str, bytes]:
    """Give the files that `unpack` would write, by their paths."""
    with _opened(archive, allowance) as (opened, entries):
        # Without a size, `read` would inflate all that there is, and not only as much as the entry declares.
        return {str(path): opened.open(entry).read(entry.file_size + 1) for path, entry in entries.items()}


@contextmanager
def _opened(archive: IO[bytes], allowance: Allowance) -> Iterator[tuple[ZipFile, dict[PurePosixPath, ZipInfo]]]:
    try:
        with ZipFile(archive) as opened:
            entries = _wanted_entries(opened)
            allowance.check([each.file_size for each in entries.values()])  # no more is read than an entry declares
            yield opened, entries
    except CannotUnpack:
        raise
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise CannotUnpack("it is damaged, or is not a zip; make it again") from None
    except OSError as error:
        raise CannotUnpack(f"it cannot be unpacked: {(error.strerror or 'it is damaged').lower()}") from None


def _wanted_entries(opened: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    """A virtual environment is left out, since people zip their whole project, and it is large and full of links."""
    files = {path: entry for entry in opened.infolist() if (path := _path_of(entry))}
    environments = {path.parent for path in files if path.name == "pyvenv.cfg" and path.parent.parts}
    wanted = {}
    for path, entry in files.items():
        if not any(part in _CLUTTER or part[0] == "." for part in path.parts) and environments.isdisjoint(path.parents):
            _require_plain_file(path, entry)
            wanted[path] = entry
    return wanted


def _path_of(entry: ZipInfo) -> PurePosixPath | None:
    """None is for a folder."""
    name = entry.filename
    if not entry.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    name = name.replace("\\", "/")
    path = PurePosixPath(name)
    if name.endswith("/") or not path.parts:
        return None
    if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:", name):
        raise CannotUnpack(f"the path {quoted(name)} leads outside it")
    if len(path.parts) > _DEEPEST:
        raise CannotUnpack(f"{quoted(name)} lies in over {_DEEPEST} folders")
    if any(len(part.encode()) > _LONGEST_NAME_BYTES for part in path.parts):
        raise CannotUnpack(f"the name {quoted(name)} is too long for a file")
    return path


def _require_plain_file(path: PurePosixPath, entry: ZipInfo) -> None:
    name = quoted(str(path))
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise CannotUnpack(f"{name} is a link, which could lead to anyone's files; put a copy in its place")
    if entry.flag_bits & _IS_ENCRYPTED:
        raise CannotUnpack(f"{name} has a password; make the zip without one")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # with the others, one read can fill the memory
        raise CannotUnpack(f"{name} is compressed in an unusual way; make the zip with the method Deflate")
