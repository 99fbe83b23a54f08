"""Reads the names that Canvas and Moodle give to the files and folders in the download of a whole class."""

import re
from dataclasses import dataclass
from typing import NamedTuple

# lovelaceada_LATE_1001_5550001_agent.py has the student's number, and then the file's.
_CANVAS = re.compile(
    r"(?:(?P<name>[^A-Z\s]*?)_)?(?:(?i:late)_)?(?P<number>[0-9]{1,20}|anon_[A-Za-z0-9]{5})_"
    r"(?:[0-9]{3,20}_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
# Ada Lovelace_1003_assignsubmission_file_ is a folder, or has a file's name after it.
_MOODLE = re.compile(r"(?P<name>.*)_(?P<number>[0-9]{1,20})_assignsubmission_[a-z]+_?(?P<file>.*)")
_HANDED_IN_AGAIN = re.compile(r"-[0-9]{1,3}(?=\.\w+$)")


@dataclass(frozen=True)
class Author:
    """A student, as a download names them. Either part may be hidden or meaningless."""

    name: str
    number: str

    def __str__(self) -> str:
        return f"{self.name}_{self.number}" if self.name else self.number


class Downloaded(NamedTuple):
    author: Author
    names: tuple[str, ...]  # that the student may have given to the file, the likeliest first; none for a folder


def read_download_name(text: str) -> Downloaded | None:
    """Returns None if it is not a name from such a download."""
    if found := _MOODLE.fullmatch(text):
        names: tuple[str, ...] = (found["file"],) if found["file"] else ()
    elif found := _CANVAS.fullmatch(text):
        names = _before_renaming(found["file"] or found["typed"])
    else:
        return None
    return Downloaded(Author(found["name"] or "", found["number"]), names)


def _before_renaming(name: str) -> tuple[str, ...]:
    """Canvas makes tables-1.py of a second tables.py. No module has such a name, but a data file may well."""
    names = [name]
    while _HANDED_IN_AGAIN.search(names[-1]):
        names.append(_HANDED_IN_AGAIN.sub("", names[-1]))
    return tuple(names[-1:] if name.lower().endswith(".py") else names)
