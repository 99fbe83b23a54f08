"""Digests a bot's code and data, so that a ladder notices when either has changed."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from ...games.text import decode_text
from ...games.user.dependencies import files_in
from ...processes.secrets import secret_paths


def version_of_file(sources: Iterable[Path], data: Iterable[Path]) -> str:
    """Sources count by their text, so a copy with other line ends has the same version."""
    texts = "\0".join(decode_text(each.read_bytes()) for each in sorted(set(sources)))
    return _version(texts.encode(), data)


def version_of_engine(programs: Iterable[Path], settings: object, data: Iterable[Path]) -> str:
    files = [each for each in programs if _can_read(each)]
    return _version(b"".join(map(_digest, files)) + repr(settings).encode(), set(data) - set(files))


def _version(code: bytes, data: Iterable[Path]) -> str:
    """`data` are files and folders. A log or a database among them changes by itself, and so is left out."""
    files = sorted({file for each in data for file in (files_in(each) if os.path.isdir(each) else [each])})
    secrets = secret_paths(near={each.parent for each in files}) if files else []
    kept = [each for each in files if each.suffix != ".log" and _can_read(each) and not _is_in(each, secrets)]
    named = sorted(os.fsencode(each.name) + _digest(each) for each in kept)
    return hashlib.sha256(code + b"".join(named)).hexdigest()[:12]


def _is_in(path: Path, places: Sequence[Path]) -> bool:
    return any(path.is_relative_to(each) for each in places)


def _can_read(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)


def _digest(path: Path) -> bytes:
    facts = path.stat()
    return _digest_once(path, facts.st_ino, facts.st_size, facts.st_ctime_ns)


@lru_cache(maxsize=4096)  # A ladder looks at its files again and again, and weights can be large.
def _digest_once(path: Path, *_: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
