"""The result of a build as plain text, which a process can keep and pass on without loading any of it."""

import json
from dataclasses import dataclass, fields
from typing import Self

MOST_CHARACTERS = 8 << 20


@dataclass(frozen=True)
class PackedBuild:
    library: str = ""  # the compiled file in base 64, unless there is an `obstacle`
    recipe: str = ""  # in JSON
    obstacle: str = ""  # why the rules are not translated
    evaluation_obstacle: str = ""  # why only the rules are
    is_lasting: bool = True  # whether another try would give the same

    def encode(self) -> str:
        """Return one line of ASCII."""
        return json.dumps(vars(self))

    @classmethod
    def decode(cls, text: str) -> Self:
        """The text may come from a user's code. Raises `ValueError`."""
        try:
            found = json.loads(text) if len(text) <= MOST_CHARACTERS else None
        except RecursionError:
            found = None
        types = {each.name: each.type for each in fields(cls)}
        if not isinstance(found, dict) or {name: type(value) for name, value in found.items()} != types:
            raise ValueError("it is not a build")
        return cls(**found)
