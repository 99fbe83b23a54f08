"""A user's game that runs in this process. remote/ has the kind that runs in another."""

from collections.abc import Mapping

from .contract import why_unhashable
from .errors import BreachOfContract, BrokenGame
from .game import Game
from .options import defaults_of
from .state import MOST_SEATS, State, repetition_of
from .user.loader import run_game_file
from .user.source import Source
from .user.tracebacks import explain


class LocalFile:
    def __init__(self, source: Source) -> None:
        """Run the file. Raises `UnknownGame` and `BrokenGame`."""
        self.source = source
        self._rules = run_game_file(source)
        self.defaults = defaults_of(self._rules)

    def game(self, identity: str, options: Mapping[str, object]) -> Game:
        path = self.source.path
        try:
            start = self._rules(**options)
            seats, why = start.players, why_unhashable(start)
        except (Exception, SystemExit) as error:
            summary, trace = explain(error, path)
            raise BrokenGame(f"{identity} cannot start: {summary}", trace) from None
        if why is not None:
            raise BrokenGame(f"{path.name}: {why}")
        if type(seats) is not int or not 1 <= seats <= MOST_SEATS:
            raise BrokenGame(f"{identity}: players must be a whole number from 1 to {MOST_SEATS}, not {seats!r:.40}")
        if seats > 1 and not _sets_turn(start):
            raise BrokenGame(f"{path.name}: {self._rules.__name__} needs `turn: int = 0`, the seat to move")
        try:
            repetition_of(start)
        except BreachOfContract as breach:
            raise BrokenGame(f"{path.name}: {breach}") from None
        return Game(identity, self.source.digest, start, self)


def _sets_turn(state: State) -> bool:
    return any("turn" in vars(each) for each in (state, *type(state).__mro__) if each is not State)
