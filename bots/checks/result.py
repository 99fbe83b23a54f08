"""What `plyhall check` found. The fields are those of its `--json`."""

from dataclasses import dataclass, field
from typing import Literal

from .game_speed import Speed
from .translation import Translation


@dataclass
class CheckResult:
    kind: Literal["game", "bot"]
    game: str | None = None
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    speed: Speed | None = None  # of a user's game
    translation: Translation | None = None  # of a user's game, with a bot's evaluation if a bot was checked
