"""Keeps builds in the user's cache folder. A cache that cannot be used is taken for an empty one.

A file's name has two digests: one of all the code that went into it, and one of the game's options. Its first line is a
checksum of its name and of the rest, since a damaged library would crash the process that loaded it.
"""

import hashlib
import json
import os
import platform
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from ...processes.secrets import cache_folder
from ..catalog import without_seed
from ..user.source import Source
from .packing import PackedBuild
from .setting import bridge_file

MOST_BYTES = 64 << 20


class Key(NamedTuple):
    code: str
    options: str

    @classmethod
    def of(cls, source: Source, game_id: str, bot: str | None) -> Self:
        """`bot` stands for the code of a bot whose evaluation is used. A game's version is too short to be safe."""
        machine = [sys.version, sys.platform, platform.machine()]
        data = [(str(path), _changed_at(path)) for path in source.data]
        code = _digest(json.dumps([_own_code(), machine, source.name, source.text, source.modules, data, bot]))
        return cls(code, _digest(without_seed(game_id)))

    @property
    def name(self) -> str:
        return f"{self.code}-{self.options}"


def read(key: Key) -> PackedBuild | None:
    return None if (place := folder()) is None else _read(place / key.name)


def read_variant(key: Key) -> PackedBuild | None:
    """Return a translation of the same code that was made for other options, and so may serve for these."""
    paths = [] if (place := folder()) is None else sorted(place.glob(f"{key.code}-*"))
    builds = (_read(path) for path in paths if path.name != key.name)
    return next((each for each in builds if each is not None and each.library), None)


def _read(path: Path) -> PackedBuild | None:
    with suppress(OSError, ValueError):
        checksum, _, text = path.read_text("ascii").partition("\n")
        if checksum == _digest(path.name + text):
            with suppress(OSError):
                os.utime(path)  # those that were used longest ago are deleted first
            return PackedBuild.decode(text)
    return None


def write(key: Key, packed: PackedBuild) -> None:
    if (place := folder()) is None:
        return
    text = packed.encode()
    with suppress(OSError):
        handle, draft = tempfile.mkstemp(dir=place)
        with os.fdopen(handle, "w", encoding="ascii") as file:
            file.write(f"{_digest(key.name + text)}\n{text}")
        Path(draft).replace(place / key.name)
    with suppress(OSError):
        _trim(place)


def _trim(place: Path) -> None:
    """A file counts as at least one block of the disk."""
    files = [(path.stat(), path) for path in place.iterdir() if path.suffix != ".lock"]
    total = 0
    for facts, path in sorted(files, key=lambda each: -each[0].st_mtime_ns):
        total += max(facts.st_size, 4096)
        if total > MOST_BYTES:
            path.unlink()


def lock_path(key: Key) -> Path | None:
    """There are only as many locks as cores, so no more builds than that run at once."""
    return None if (place := folder()) is None else place / f"{int(key.code, 16) % (os.cpu_count() or 1)}.lock"


def folder() -> Path | None:
    """What it holds is run, so there is none unless it is this user's alone."""
    with suppress(OSError, RuntimeError):
        place = cache_folder()
        place.mkdir(0o700, parents=True, exist_ok=True)
        facts = place.stat()
        if place.is_absolute() and facts.st_uid == os.geteuid() and not facts.st_mode & 0o077:
            return place
    return None


@cache
def _own_code() -> str:
    here, digest = Path(__file__).parent, hashlib.sha256()
    for path in [*sorted(here.rglob("*.py")), *sorted(here.glob("runtime/*.h")), Path(bridge_file() or os.devnull)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _changed_at(path: Path) -> int | None:
    try:
        return path.stat().st_ctime_ns
    except OSError:
        return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:40]
