"""All that a user's game is made of, as it was when it was read. Nothing here runs any of it."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import Self, TypedDict

from ..errors import UnknownGame
from ..keys import LIBRARIES
from ..text import decode_text
from .dependencies import data_files, holds_weights, with_imports


class SourceFields(TypedDict):
    """A `Source` as JSON can carry it."""

    path: str
    text: str
    modules: dict[str, str]
    data: list[str]


@dataclass(frozen=True)
class Source:
    path: Path
    text: str = field(repr=False)
    modules: dict[str, str] = field(repr=False)  # the text of each that it imports, by its path from the same folder
    data: tuple[Path, ...]  # the other files that it names, but for learned weights, which are no part of it

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raises `UnknownGame`."""
        try:
            text = decode_text(path.read_bytes())
            modules = {
                each.relative_to(path.parent).as_posix(): decode_text(each.read_bytes())
                for each in with_imports(path)[1:]
                if each.relative_to(path.parent).parts[0].removesuffix(".py") not in LIBRARIES  # which come first
            }
            return cls(path, text, modules, tuple(filterfalse(holds_weights, data_files(path, path.parent))))
        except OSError as error:
            raise UnknownGame(f"cannot read {error.filename or path}: {error.strerror}") from None

    @classmethod
    def from_fields(cls, fields: SourceFields) -> Self:
        return cls(Path(fields["path"]), fields["text"], fields["modules"], tuple(map(Path, fields["data"])))

    def fields(self) -> SourceFields:
        return {"path": str(self.path), "text": self.text, "modules": self.modules, "data": [*map(str, self.data)]}

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def digest(self) -> str:
        """Of its texts, so it is the same after a copy has changed their folder, line ends or encoding."""
        modules = (f"\0{name}\0{text.rstrip()}" for name, text in sorted(self.modules.items()))
        return text_digest(self.text.rstrip() + "".join(modules))

    @cached_property
    def texts(self) -> dict[Path, str]:
        """The text of the file, and of each module."""
        return {self.path: self.text} | {self.path.parent / name: text for name, text in self.modules.items()}

    @property
    def readable(self) -> tuple[Path, ...]:
        """The files that a confined process must be able to read."""
        return (*self.texts, *self.data)


def holds_a_game(text: str) -> bool:
    """It goes by a pattern, since a file with a syntax error must be known for a game too."""
    return re.search(r"^class\s+\w+\s*\([^)]*\bState\b", text, re.MULTILINE) is not None


def text_digest(text: str) -> str:
    return hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]
