"""Makes ordinary folders of a class's zip, and of submissions that are zipped or are scattered over a download."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path

from ...bots.user.submissions import holds_a_bot
from ...records.submissions.downloads import read_download_name
from ...records.submissions.wrapping import is_paperwork, unwrapped
from ...records.submissions.zips import ONE_BOT, WHOLE_CLASS, Allowance, CannotUnpack, unpack

Files = dict[Path, Path]  # by the path that each is to have within a submission


class Unpacked:
    """The folders stay in `scratch`, since an older version may still be playing. Its methods raise `CannotUnpack`."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._made: dict[Hashable, Path | CannotUnpack] = {}

    def whole_class(self, archive: Path) -> Path:
        return self._once("class", [archive.resolve()], partial(_unpack, archive, WHOLE_CLASS, _is_no_submission))

    def one_bot(self, label: str, files: Files) -> Path:
        return self._once(re.sub(r"\W", "_", label), files.values(), partial(_gather, files))

    def _once(self, name: str, sources: Iterable[Path], fill: Callable[[Path], Path]) -> Path:
        """Make a folder with `fill`, unless that was done and its sources have not changed since."""
        facts = {each: each.lstat() for each in sources}
        key = frozenset((each, stat.st_ino, stat.st_size, stat.st_ctime_ns) for each, stat in facts.items())
        if key not in self._made:
            place = Path(tempfile.mkdtemp(dir=self.scratch))
            try:
                self._made[key] = fill(Path(tempfile.mkdtemp(dir=place))).rename(place / name)
            except CannotUnpack as refusal:
                shutil.rmtree(place)
                self._made[key] = refusal
        if isinstance(made := self._made[key], CannotUnpack):
            raise made.with_traceback(None)
        return made


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def _gather(files: Files, folder: Path) -> Path:
    """Put one submission together, and return where it is. A zip is unpacked unless the bot lies beside it."""
    sources = set(files.values())
    if any(each.is_symlink() for each in sources):
        raise CannotUnpack("it has a link, which could lead to anyone's files; put a copy in its place")
    ONE_BOT.check([each.stat().st_size for each in sources])
    zips = [] if any(map(holds_a_bot, sources)) else [*filter(is_zip, sources)]
    if len(zips) > 1:
        raise CannotUnpack(f"it has {len(zips)} zips, and the bot could be in any; keep one")
    for archive in zips:
        folder = _unpack(archive, ONE_BOT, is_paperwork, folder)
    try:
        for name, file in files.items():
            if file not in zips:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / name)
    except OSError as error:
        raise CannotUnpack(f"its files cannot be copied: {error.strerror or error}") from None
    return unwrapped(folder)


def _unpack(archive: Path, allowance: Allowance, is_stray: Callable[[Path], bool], folder: Path) -> Path:
    with archive.open("rb") as file:
        unpack(file, folder, allowance)
    return unwrapped(folder, is_stray)


def _is_no_submission(file: Path) -> bool:
    return file.suffix.lower() not in (".py", ".zip", ".ipynb", ".rar", ".7z") and not read_download_name(file.name)
