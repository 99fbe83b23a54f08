"""What a search makes of a move, and random openings that throw little away."""

from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from ...games import State
from ...games.contract import best_rival, is_over, open_moves, played, utilities_of
from ..search.algorithms import best_suited
from ..search.deepening import Report
from ..selfplay.local_bot import LocalBot
from ..turn import Turn

Proof = Literal["win", "draw", "loss"]

RANK: dict[Proof | None, int] = {"loss": -1, "draw": 0, None: 0, "win": 1}
_MOST_TRIES = 12


class Worth(NamedTuple):
    """What a search makes of a position for one seat."""

    lead: float  # over its best rival, on the search's own scale
    is_proved: bool

    @property
    def proof(self) -> Proof | None:
        return None if not self.is_proved else "win" if self.lead > 0 else "loss" if self.lead < 0 else "draw"


def worth_in(report: Report, state: State, seat: int) -> Worth:
    """`report` is that of a search of `state`, in a game without chance."""
    if best_suited(state) == "alphabeta":
        return Worth(report.score if seat == state.turn else -report.score, report.proved)
    if report.values:
        return Worth(report.values[seat] - best_rival(report.values, seat), report.proved)
    return Worth(0, False)


def worth_after(bot: LocalBot, state: State, turn: Turn, move: str) -> Worth:
    """Search, within the turn's times, for the seat that plays `move`."""
    after = played(state, move)
    if legal := open_moves(after):
        report = bot.search(after, replace(turn, moves=[*turn.moves, move], legal=legal, seat=after.turn))
        return worth_in(report, after, turn.seat)
    utilities = utilities_of(after)
    return Worth(utilities[turn.seat] - best_rival(utilities, turn.seat), True)


def sound_move(bot: LocalBot, state: State, turn: Turn) -> str | None:
    """An `Opener` that takes the better of two random moves, and none that is proved worse than another.

    Plain random moves would make a game that one seat wins by force look like the toss of a coin.
    """
    bot.forget()
    at_best = RANK[worth_in(bot.search(state, turn), state, turn.seat).proof]
    going_on = (move for move in turn.legal[:_MOST_TRIES] if not is_over(played(state, move)))
    searched = ((move, worth_after(bot, state, turn, move)) for move in going_on)
    sound = ((move, worth.lead) for move, worth in searched if RANK[worth.proof] >= at_best)
    candidates = dict(islice(sound, 2 if len(turn.legal) > 3 else 1))  # among so few, two would leave no variety
    return max(candidates, key=candidates.__getitem__, default=None)
