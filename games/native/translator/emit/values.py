"""What an expression comes to at translation. All but a `Word` put off work that may turn out not to be needed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..constants import Const
from ..kinds import Kind
from ..reading import Definition

if TYPE_CHECKING:
    from .scopes import Scope


@dataclass(frozen=True)
class Word:
    """A value at run time. `c` is a C literal, or a variable that is not assigned again while the value is in use."""

    c: str
    kind: Kind


@dataclass(frozen=True)
class Parts:
    """A tuple that has not been built, and need not be if it is only taken apart again."""

    items: tuple[Value, ...]


@dataclass(frozen=True)
class Span:
    """A `range` that has not been built."""

    start: Word
    stop: Word
    step: Word


@dataclass(frozen=True)
class Stream:
    """A generator that has not been started. A loop over it takes in its body, so that it never has to exist."""

    definition: Definition
    arguments: Mapping[str, Value]
    source: Const | Scope  # its function, or the scope around a comprehension


Value = Word | Const | Parts | Span | Stream

NONE = Const(None)
ABSENT = Const(...)  # in the library, `...` stands for the word ABSENT
