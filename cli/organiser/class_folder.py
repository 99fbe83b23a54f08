"""Finds the submissions in a class's folder or zip, and puts each that is packed or scattered into a folder."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...bots.user.submissions import NO_ENTRY_POINT, entry_point
from ...games.user.dependencies import files_in, is_clutter, python_files
from ...records.submissions.downloads import Author, read_download_name
from ...records.submissions.zips import ONE_BOT, WHOLE_CLASS, Allowance, BadZip, unpack

_MEANT_AS_BOTS = (".ipynb", ".rar", ".7z", ".tar", ".gz", ".tgz", ".py.txt")

_Files = dict[Path, Path]  # by the path that each is to have within a submission


@dataclass(frozen=True)
class Submission:
    label: str  # by which the organiser knows it
    path: Path  # a bot's file or folder
    author: Author | None = None  # if it is from a course site's download


class ClassFolder:
    def __init__(self, path: Path, scratch: Path) -> None:
        """What has to be unpacked goes into `scratch`, and stays there, since an older version may still be playing."""
        self.path = path
        self._scratch = scratch
        self._made: dict[Hashable, Path | BadZip] = {}

    def scan(self) -> tuple[list[Submission], list[str]]:
        """Return the submissions, and why anything was left out. Raises `OSError`, or `BadZip` for the class's own."""
        folder = self.path
        if not folder.is_dir():
            folder = self._once({Path(): folder.resolve()}, partial(_unpack, folder, WHOLE_CLASS))
        found, reasons = [], {}
        downloaded: defaultdict[Author, _Files] = defaultdict(dict)
        others = []
        for entry in _entries(folder):
            if download := read_download_name(entry.name):
                downloaded[download.author] |= _files_of(entry, download.names)
            else:
                others.append(entry)
        packed: list[tuple[str, Author | None, _Files]] = [(str(each), each, downloaded[each]) for each in downloaded]
        for entry in others:
            label = entry.name if entry.is_dir() else entry.stem
            if _is_packed(entry):
                packed.append((label, None, _files_of(entry, () if entry.is_dir() else (entry.name,))))
            elif entry.is_dir() or (entry.is_file() and entry.suffix.lower() == ".py"):
                found.append(Submission(label, entry))
            elif downloaded or entry.name.lower().endswith(_MEANT_AS_BOTS):
                reasons[entry.name] = "only Python files, folders and zips are entered"
        for label, author, files in packed:
            try:
                found.append(Submission(label, self._once(files, partial(_gather, files)), author))
            except BadZip as refusal:
                reasons[label] = str(refusal)
        usable = []
        for each in sorted(found, key=lambda each: each.label):
            if each.path.is_dir() and entry_point(each.path) is None:
                reasons[each.label] = _why_no_bot(each.path)
            else:
                usable.append(each)
        return usable, [self.left_out(label, why) for label, why in reasons.items()]

    def left_out(self, label: str, why: object) -> str:
        return f"{self.path / label} is left out: {why}"

    def _once(self, files: _Files, fill: Callable[[Path], None]) -> Path:
        """Make a folder of these files, unless that was done and they have not changed since. Raises `BadZip`."""
        facts = {each: each.lstat() for each in files.values()}
        key = frozenset((each, stat.st_ino, stat.st_size, stat.st_ctime_ns) for each, stat in facts.items())
        if key not in self._made:
            place = Path(tempfile.mkdtemp(dir=self._scratch))
            (draft := place / "draft").mkdir()
            try:
                fill(draft)
                self._made[key] = _unwrapped(draft).rename(place / "files")
            except BadZip as refusal:
                shutil.rmtree(place)
                self._made[key] = refusal
        if isinstance(made := self._made[key], BadZip):
            raise made.with_traceback(None)
        return made


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def _entries(folder: Path) -> list[Path]:
    return [each for each in sorted(folder.iterdir()) if not is_clutter(each.name)]


def _is_packed(entry: Path) -> bool:
    return is_zip(entry) or (entry.is_dir() and not python_files(entry) and any(map(is_zip, files_in(entry))))


def _files_of(entry: Path, names: tuple[str, ...]) -> _Files:
    if entry.is_dir() and not entry.is_symlink():
        return {Path(*names[:1], each.relative_to(entry)): each for each in files_in(entry)}
    return {Path(name): entry for name in names or (entry.name,)}


def _gather(files: _Files, folder: Path) -> None:
    """Copy one submission's files. A zip among them holds the bot, unless there is Python beside it."""
    if any(each.is_symlink() for each in files.values()):
        raise BadZip("it has a link, which could lead to anyone's files; put a copy in its place")
    ONE_BOT.check([each.stat().st_size for each in set(files.values())])
    zips = {file for name, file in files.items() if name.suffix.lower() == ".zip"}
    if zips and not any(name.suffix.lower() == ".py" for name in files):
        if len(zips) > 1:
            raise BadZip(f"it has {len(zips)} zips, and the bot could be in any; keep one")
        return _unpack(zips.pop(), ONE_BOT, folder)
    try:
        for name, file in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / name)
    except OSError as error:
        raise BadZip(f"its files cannot be copied: {error.strerror or error}") from None


def _unpack(archive: Path, allowance: Allowance, folder: Path) -> None:
    with archive.open("rb") as file:
        unpack(file, folder, allowance)


def _unwrapped(folder: Path) -> Path:
    """People zip a folder as often as they zip its files."""
    while len(inside := [*folder.iterdir()]) == 1 and inside[0].is_dir() and not read_download_name(inside[0].name):
        folder = inside[0]
    return folder


def _why_no_bot(folder: Path) -> str:
    if python_files(folder):
        return NO_ENTRY_POINT
    names = [each.name for each in files_in(folder)]
    return "it has no Python file" + (f", only {', '.join(names[:5])}" if names else "")
