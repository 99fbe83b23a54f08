"""What is agreed before a match begins."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from ...games import Game, State
from ...games.contract import chances_of
from ...games.lines import History, end_of, states_along
from ...games.state import repetition_of
from ...ladder.rulings import Rulings
from .clock import DEFAULT_MARGIN_MS, ClockSetting

Rolls = tuple[tuple[int, ...], ...]  # for each seat, the plies that were its rolls


def with_roll(rolls: Rolls, seat: int, ply: int) -> Rolls:
    return (*rolls[:seat], (*rolls[seat], ply), *rolls[seat + 1 :])


class Beginning(NamedTuple):
    """Where an opening leads, and the outcomes and the positions in it."""

    state: State
    rolls: Rolls
    history: History

    @classmethod
    def along(cls, states: Iterable[State]) -> Beginning:
        """`states` yields the start, and the state after each move of the opening."""
        following = iter(states)
        state = next(following)
        rolls: Rolls = ((),) * state.players
        history = History.beginning_at(state)
        for ply, after in enumerate(following):
            if chances_of(state):
                rolls = with_roll(rolls, state.turn, ply)
            history, state = history.adding(after)[0], after
        return cls(state, rolls, history)

    @classmethod
    def after(cls, start: State, opening: Sequence[str]) -> Beginning:
        """Raises `BadPosition`."""
        if start.has_chance or repetition_of(start):
            return cls.along(chain([start], states_along(start, opening)))
        return cls.along([end_of(start, opening)])


@dataclass(frozen=True)
class Terms:
    game: Game
    time: ClockSetting | None  # under time odds, that of the first seat
    rated: bool = False
    start: str | None = None
    opening: tuple[str, ...] = ()  # moves that are given, and played before the match begins
    margin_ms: int = DEFAULT_MARGIN_MS
    ladder_key: str | None = None
    fixture: int | None = None  # its number in the ladder's schedule, or among the tournament's pairings
    tournament: str | None = None
    seed: int | None = None
    odds: tuple[ClockSetting, ...] = ()  # each seat's clock, if they differ
    rulings: Rulings = field(default_factory=Rulings)
    public: bool = False  # whether the bots' reports may be shown while it runs
    begins: Beginning | None = field(default=None, compare=False)  # if that is known
    secret: bytes | None = field(default=None, repr=False)  # of its rolls. Without one, it gets its own when it begins

    def __post_init__(self) -> None:
        """A position that a player chose is never rated, whatever was asked or stored."""
        if not self.in_ladder and (self.start is not None or self.opening):
            object.__setattr__(self, "rated", False)

    @property
    def in_ladder(self) -> bool:
        return self.ladder_key is not None

    @property
    def is_friendly(self) -> bool:
        """Whether no result is at stake. Even an unrated ladder or tournament ranks its players."""
        return not self.rated and not self.in_ladder and self.tournament is None
