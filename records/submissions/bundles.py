"""A *bundle* is the files of one game or bot, as a zip whose bytes depend on nothing but their paths and contents.

So it can be named by its digest, and the same files are stored once, however they were handed in.
"""

import hashlib
import io
from collections.abc import Mapping
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from .zips import ONE_BOT, CannotUnpack, read_files

_ENTRY_MARK, _MOST_ENTRIES = b"PK\1\2", 50_000  # those that are left out, such as a virtual environment's, count too
_UNIX = 3  # the system that an entry says it was made on


def bundle_of(files: Mapping[str, bytes]) -> bytes:
    """Make a bundle of files as somebody handed them in. A lone zip stands for its contents. Raises `CannotUnpack`."""
    files = files_of(_zipped(files))  # which holds their paths to the same rules as a zip's
    if len(files) == 1 and (path := next(iter(files))).lower().endswith(".zip"):
        if files[path].count(_ENTRY_MARK) > _MOST_ENTRIES:  # even to list so many would take long
            raise CannotUnpack(f"it has over {_MOST_ENTRIES:,} files, and may have {ONE_BOT.files:,}")
        files = files_of(files[path])
    if not files:
        raise CannotUnpack("it has no files, but for hidden ones")
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    if clashes := folders & files.keys():
        raise CannotUnpack(f"{min(clashes)} is both a file and a folder in it")
    return _zipped(files)


def files_of(bundle: bytes) -> dict[str, bytes]:
    return read_files(io.BytesIO(bundle), ONE_BOT)


def digest_of(bundle: bytes) -> str:
    return hashlib.sha256(bundle).hexdigest()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Nothing is compressed, since another version of zlib could give other bytes."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for path in sorted(files):
            entry = ZipInfo(path)
            entry.create_system = _UNIX
            archive.writestr(entry, files[path])
    return data.getvalue()
