"""Temporal-difference learning, TD(λ): the network plays itself, looking one move ahead.

A position should be worth what its best move leads to, or where a roll is due, the average of the outcomes. So each
estimate is drawn toward those one ply later, and in part toward all that came after, as far as the result of the match.
"""

from array import array
from typing import Final

from ...games.fast import bits
from ...games.fast.position import MoveList
from ...games.fast.vector import Payoffs, Roll
from ...games.learning.position import LearnedPosition
from .replay import Replay

LONGEST: Final = 2000  # plies; a match that is not over by then is taken to be worth its estimate
MOST_OUTCOMES: Final = 12  # of a larger roll, only the outcome that comes is looked at
TRACE_DECAY: Final = 0.75  # λ


class SelfPlay:
    def __init__(self, replay: Replay, seats: int) -> None:
        self.replay, self.seats = replay, seats
        self.moves, self.roll = MoveList(1), Roll()
        self.child, self.expected = Payoffs(seats), Payoffs(seats)
        # By ply. The last two have a number for each seat.
        self.targets_at, self.is_explored = array("i", [0]) * LONGEST, array("i", [0]) * LONGEST
        self.backed_up, self.reached = array("d", [0]) * (LONGEST * seats), array("d", [0]) * (LONGEST * seats)
        self.squared_surprise = 0.0  # how far the last match's estimates were from its last one, summed over its plies
        self.judged = 0  # how many positions were looked at in it

    def play(self, position: LearnedPosition, exploration: float) -> int:
        """Play one match into the replay, with so many of its moves at random, and take it back. Returns its plies."""
        plies = self.judged = 0
        try:
            while plies < LONGEST and not position.finished():
                if plies % 32 == 0:
                    position.refresh()
                position.push(self._record(position, plies, exploration))
                plies += 1
        finally:
            self._set_targets(position, plies)
        for _ in range(plies):
            position.pop()
        return plies

    def _record(self, position: LearnedPosition, ply: int, exploration: float) -> int:
        """Note what the position seems to be worth, and what the move that is returned leads to."""
        move = self.choose(position)
        self.is_explored[ply] = not self.is_roll and self.replay.fraction() < exploration
        if self.is_explored[ply]:
            move = self.moves.moves[bits.whole_part(self.replay.fraction() * self.moves.count)]
        if self.is_roll:
            self._judge(position, move)
        reached = self.child if self.is_roll else self.expected
        for seat in range(self.seats):
            self.backed_up[ply * self.seats + seat] = self.expected.values[seat]
            self.reached[ply * self.seats + seat] = reached.values[seat]
        position.reader.read(position.game)
        self.targets_at[ply] = self.replay.add(position.turn, position.reader.levels)
        return move

    def choose(self, position: LearnedPosition) -> int:
        """Return the move that looks best, or a random outcome. `expected` is then what the position is worth."""
        self.is_roll = position.has_chance and position.find_roll(self.roll)
        if self.is_roll:
            return self._throw(position)
        position.generate(self.moves)
        best, mover = 0, position.turn
        first = bits.whole_part(self.replay.fraction() * self.moves.count)  # so that no move wins every tie
        for index in range(self.moves.count):
            move = self.moves.moves[(first + index) % self.moves.count]
            self._judge(position, move)
            if index == 0 or self.child.values[mover] > self.expected.values[mover]:
                best, self.child, self.expected = move, self.expected, self.child
        return best

    def _throw(self, position: LearnedPosition) -> int:
        roll, left, thrown = self.roll, self.replay.fraction(), 0
        while thrown < roll.outcomes.count - 1 and left >= roll.probabilities[thrown]:
            left -= roll.probabilities[thrown]
            thrown += 1
        for seat in range(self.seats):
            self.expected.values[seat] = 0
        for index in range(roll.outcomes.count):
            weight = roll.probabilities[index] if roll.outcomes.count <= MOST_OUTCOMES else float(index == thrown)
            if weight:
                self._judge(position, roll.outcomes.moves[index])
                for seat in range(self.seats):
                    self.expected.values[seat] += weight * self.child.values[seat]
        return roll.outcomes.moves[thrown]

    def _judge(self, position: LearnedPosition, move: int) -> None:
        self.judged += 1
        position.push(move)
        if position.finished():
            position.utilities(self.child)
        else:
            position.estimates(self.child)
        position.pop()

    def _set_targets(self, position: LearnedPosition, plies: int) -> None:
        """What follows a random move says nothing of the position before it."""
        self.squared_surprise = 0
        for ply in range(plies):
            surprise = (self.backed_up[ply * self.seats] - self.backed_up[(plies - 1) * self.seats]) / position.radius
            self.squared_surprise += surprise * surprise
        for seat in range(self.replay.outputs):
            target = 0.0
            for ply in range(plies - 1, -1, -1):
                at = ply * self.seats + seat
                later = 0 if ply == plies - 1 or self.is_explored[ply] else target - self.reached[at]
                target = self.backed_up[at] + TRACE_DECAY * later
                scaled = (target - position.centre) / position.radius
                self.replay.targets[self.targets_at[ply] + seat] = (
                    max(-1.0, min(scaled, 1.0)) if position.is_bounded else scaled
                )
