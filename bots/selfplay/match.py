"""One match, played to its end in this process."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ...games import Game, State
from ...games.catalog import takes_seed, with_seed
from ...games.contract import chances_of, is_over, open_moves, played, utilities_of
from ...games.lines import History
from .. import timing
from ..turn import Answer, Turn

MOST_PLIES = 2000

Opener = Callable[[State, Turn], str | None]  # picks among the turn's shuffled moves, or leaves the choice to the bot


class Chooser(Protocol):
    """What a match needs of a `MoveChooser`."""

    def forget(self) -> None: ...

    def answer(self, state: State, turn: Turn) -> Answer: ...


@dataclass(frozen=True)
class Fixture:
    """A match that is to be played. Those with one `seed` share their start, random opening and each seat's rolls."""

    seating: tuple[int, ...]  # the number of the bot in each seat
    seed: int
    random_plies: int = 0  # how many of the first choices are made at random. Rolls do not count
    first_move: str | None = None  # takes the place of the first choice, if it is legal then
    ms: tuple[float, ...] | None = None  # for a move, by seat
    most_plies: int = MOST_PLIES


@dataclass(frozen=True)
class Result:
    fixture: Fixture
    game: str  # its id, with any seed
    moves: tuple[str, ...]  # with the outcomes of rolls
    branching: tuple[int, ...]  # for each ply, how many moves were legal, or 0 for a roll
    opening: int  # the plies up to the last move that no bot chose
    utilities: tuple[float, ...]  # by seat. They are all 0 if it was cut short
    is_cut_short: bool  # by `most_plies`
    ms: float

    def score(self, seat: int) -> float:
        """As in a ladder, a sole highest utility scores 1, a shared highest ½, and any other 0."""
        top = max(self.utilities)
        return 0 if self.utilities[seat] < top else 1 if self.utilities.count(top) == 1 else 0.5


def any_that_goes_on(state: State, turn: Turn) -> str | None:
    """The opener that takes the first move that does not end the match."""
    return next((move for move in turn.legal if not is_over(played(state, move))), None)


def play_match(game: Game, choosers: Sequence[Chooser], fixture: Fixture, opener: Opener = any_that_goes_on) -> Result:
    """`choosers` are by seat. Nobody is asked for a forced move, and nobody loses on time."""
    started_s = time.perf_counter()
    game = with_seed(game, fixture.seed) if takes_seed(game) else game
    random.seed(fixture.seed)  # for the bots that draw from the shared generator
    shuffler = random.Random(f"{fixture.seed} opening")
    dice = [random.Random(f"{fixture.seed} seat {seat}") for seat in range(game.seats)]
    for chooser in choosers:
        chooser.forget()
    state = game.start()
    history = History.beginning_at(state)
    moves: list[str] = []
    branching: list[int] = []
    choices = opening = 0
    while (legal := open_moves(state)) and len(moves) < fixture.most_plies:
        if chances := chances_of(state):
            move = _roll(chances, dice[state.turn])
        elif len(legal) == 1:
            move = legal[0]
        else:
            choices += 1
            turn, given = Turn("", game.id, None, list(moves), legal, state.turn), None
            if choices == 1 and fixture.first_move in legal:
                given = fixture.first_move
            elif choices <= fixture.random_plies:
                given = opener(state, replace(turn, legal=shuffler.sample(sorted(legal), len(legal))))
            if given is None:
                turn = turn.within(timing.fixed(fixture.ms[state.turn])) if fixture.ms else turn
                move = choosers[state.turn].answer(state, turn).move
            else:
                move, opening = given, len(moves) + 1
        moves.append(move)
        branching.append(0 if chances else len(legal))
        history, state = history.adding(played(state, move))
    utilities = (0,) * game.seats if legal else utilities_of(state)
    ms = (time.perf_counter() - started_s) * 1000
    return Result(fixture, game.id, tuple(moves), tuple(branching), opening, utilities, bool(legal), ms)


def _roll(chances: Mapping[str, float], die: random.Random) -> str:
    outcomes = sorted(chances)
    return die.choices(outcomes, [chances[each] for each in outcomes])[0]
