"""What is agreed before a match begins."""

from dataclasses import dataclass, field

from ...games import Game, State
from .clock import DEFAULT_MARGIN_MS, ClockSetting

AGREED_PLIES = 6


@dataclass(frozen=True)
class Rulings:
    """How a ladder may end a match early, by adjudication."""

    win_score: float | None = None  # a win, once both bots have reported so large a lead for `AGREED_PLIES`
    most_plies: int | None = None  # a draw at this length


@dataclass(frozen=True)
class Terms:
    game: Game
    time: ClockSetting | None
    rated: bool = False
    start: str | None = None
    opening: tuple[str, ...] = ()  # moves that are given, and played before the match begins
    margin_ms: int = DEFAULT_MARGIN_MS
    ladder_key: str | None = None
    fixture: int | None = None  # its number in the ladder's schedule
    seed: int | None = None
    rulings: Rulings = Rulings()
    public: bool = False  # whether the bots' reports may be shown while it runs
    begins: State | None = field(default=None, compare=False)  # where the opening leads, if that is known

    def __post_init__(self) -> None:
        """A position that a player chose is never rated, whatever was asked or stored."""
        if not self.in_ladder and (self.start is not None or self.opening):
            object.__setattr__(self, "rated", False)

    @property
    def in_ladder(self) -> bool:
        return self.ladder_key is not None

    @property
    def is_friendly(self) -> bool:
        """Whether no result is at stake. Even an unrated ladder ranks its entrants."""
        return not self.rated and not self.in_ladder
