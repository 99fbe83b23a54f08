"""What a match produces while it is played. The server makes these values, and storage keeps them."""

from dataclasses import dataclass
from typing import NamedTuple

from .match import Result

Report = dict[str, int | float | str | bool | None]  # what a bot says of its search


@dataclass(frozen=True)
class Seat:
    """Who sits in one place of a match."""

    player_key: str
    name: str
    bot: bool
    version: str | None = None
    worker: str | None = None  # the id of the one that runs this bot


class Ply(NamedTuple):
    """How a move was made."""

    think_ms: int | None = None
    lag_ms: int | None = None  # what was refunded
    clock_ms: int | None = None  # what the mover's clock showed afterwards
    info: Report | None = None
    chance: bool = False  # whether it is the outcome of a roll


class Printed(NamedTuple):
    """What a bot printed while it chose a move."""

    seat: int
    text: str


@dataclass(frozen=True)
class Ending:
    """What is stored when a match ends."""

    result: Result
    rated: bool
    line: str | None = None  # a digest of the start and the moves, by which a ladder notices repeats
    log: str | None = None  # what a bot printed before it forfeited, or the traceback of a fault in the rules
