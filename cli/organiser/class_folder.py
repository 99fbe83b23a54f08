"""Finds the submissions in a class's folder or zip."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...bots.user.submissions import NO_ENTRY_POINT, Requirement, entry_point, holds_a_bot, several_bots
from ...games.user.dependencies import files_in, is_clutter, python_files
from ...records.submissions.downloads import Author, read_download_name
from ...records.submissions.zips import CannotUnpack
from .unpacked import Files, Unpacked, is_zip


@dataclass(frozen=True)
class Submission:
    label: str  # by which the organiser knows it
    path: Path  # a bot's file or folder
    author: Author | None = None  # if it is from a course site's download


class _NoBot(Exception):
    """The message says why something is left out."""


@dataclass(frozen=True)
class ClassFolder:
    path: Path
    unpacked: Unpacked
    required: Requirement | None = None

    def scan(self) -> tuple[list[Submission], list[str]]:
        """Return the submissions, and what the organiser should know of them. Raises `OSError` or `CannotUnpack`."""
        folder = self.path if self.path.is_dir() else self.unpacked.whole_class(self.path)
        found, remarks = [], []
        for author, entries in _grouped(folder):
            shown = str(author) if author else entries[0].name
            try:
                found.append(self._submission(author, entries))
            except (_NoBot, CannotUnpack) as why:
                remarks.append(self.left_out(shown, why))
            else:
                remarks += [f"{self.path / shown} {doubt}" for doubt in self._doubts(found[-1].path)]
        return sorted(found, key=lambda each: each.label), remarks

    def left_out(self, name: str, why: object) -> str:
        return f"{self.path / name} is left out: {why}"

    def _submission(self, author: Author | None, entries: list[Path]) -> Submission:
        path = entries[0]
        label = str(author or (path.name if path.is_dir() else path.stem))
        if author or _is_zipped(path):
            path = self.unpacked.one_bot(label, _files_of(entries))
        if not path.is_dir() and not (path.is_file() and path.suffix.lower() == ".py"):
            raise _NoBot("only Python files, folders and zips are entered")
        if path.is_dir() and not python_files(path):
            names = ", ".join(each.name for each in files_in(path)[:5])
            raise _NoBot(f"it has no Python file, only {names}" if names else "it has no Python file")
        if path.is_dir() and entry_point(path, self.required) is None:
            raise _NoBot(NO_ENTRY_POINT)
        return Submission(label, path, author)

    def _doubts(self, path: Path) -> Iterator[str]:
        if not holds_a_bot(path, self.required):
            is_module = path.is_file() and any(path.with_name(each).is_file() for each in ("bot.py", "main.py"))
            advice = ". If its folder is one bot, give that a name=" if is_module else ""
            yield f"seems to define no {self.required or 'choose or evaluate'}, and so will forfeit{advice}"
        elif path.is_dir() and several_bots(path) and (entry := entry_point(path, self.required)):
            yield f"holds several bots, and only {entry.relative_to(path)} plays"


def _grouped(folder: Path) -> Iterator[tuple[Author | None, list[Path]]]:
    """Give each author's entries together, and any other entry alone."""
    downloaded = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        if is_clutter(entry.name):
            continue
        if download := read_download_name(entry.name):
            downloaded[download.author].append((entry, download.names[:1]))
        else:
            yield None, [entry]
    for author, entries in downloaded.items():
        names = [name for _, first in entries for name in first]
        if len(set(names)) == len(names):
            yield author, [entry for entry, _ in entries]
        else:  # two files of one name are two bots, as cs_101_1001_bot.py and cs_101_1002_bot.py are
            yield from ((None, [entry]) for entry, _ in entries)


def _is_zipped(entry: Path) -> bool:
    return is_zip(entry) or (entry.is_dir() and any(map(is_zip, files_in(entry))) and not holds_a_bot(entry))


def _files_of(entries: list[Path]) -> Files:
    """A file goes under each name that it may have had, unless another file is likelier to have had that name."""
    claims = []
    for entry in entries:
        names = download.names if (download := read_download_name(entry.name)) else ()
        if entry.is_dir() and not entry.is_symlink():
            claims += [(0, Path(*names[:1], each.relative_to(entry)), each) for each in files_in(entry)]
        else:
            claims += [(doubt, Path(name), entry) for doubt, name in enumerate(names or [entry.name])]
    return {name: file for _, name, file in sorted(claims, reverse=True)}
