"""The line of one simulation, and the way that its moves are chosen once it has left the tree."""

from array import array
from collections.abc import Sequence
from typing import Final

from ....games.fast import bits
from ....games.fast.position import MoveList, Position
from ....games.fast.vector import Payoffs, Roll, VectorPosition

LONGEST: Final = 1000  # plies; a line that has not ended by then is given up
CHANCE: Final = -1  # in place of a seat, as the mover of a roll
NO_REPLY: Final = -1
SLOTS: Final = 1 << 16
MEMORY: Final = 100  # playings of a move, over which its advantage is taken
CHANGES: Final = 2  # on average, in a line that follows the record
FIRST_CHANGE: Final = 0.25  # the chance that its first move is changed, which is the one that must be chosen now
GOLDEN: Final = 0x9E37_79B9_7F4A_7C15


def slot_of(move: int, seat: int) -> int:
    """Where a table keeps what it knows of a seat's move, in whichever position that is played."""
    return ((move & 0xFFFF) + 8191 * seat) & (SLOTS - 1)


class Playout:
    """The same `seed` gives the same lines.

    Its moves are random, but it learns from how the lines end. A seat answers a move as it did when that last went well
    (last good reply, with forgetting). Failing that, it draws two moves, and plays the one that has done better on
    average wherever it was played (move-average sampling).

    Where all seats get the same utility and there is no chance, any line can be had again. The best one is then kept as
    the *record*, and a line may try to better it by following it with a few changes.
    """

    def __init__(self, position: Position, seed: int) -> None:
        self.random = seed
        self.length = 0
        self.moves, self.movers = array("i", [0]) * LONGEST, array("i", [0]) * LONGEST
        self.listed, self.roll = MoveList(position.most_moves), Roll()
        self.advantages, self.samples = array("d", [0]) * SLOTS, array("B", [0]) * SLOTS
        self.replies = array("i", [NO_REPLY]) * SLOTS  # by the move that is answered, and the seat that answers
        self.record = array("i", [0]) * LONGEST
        self.record_length, self.record_utility = 0, 0.0
        self.start_from(position)

    def start_from(self, position: Position) -> None:
        self.position = position
        self.vector = position if isinstance(position, VectorPosition) else None

    def push(self, move: int, mover: int) -> None:
        self.moves[self.length], self.movers[self.length] = move, mover
        self.length += 1
        self.position.push(move)

    def take_back(self, length: int) -> None:
        """Leave only so many plies."""
        while self.length > length:
            self.length -= 1
            self.position.pop()

    # Chance

    def fraction(self) -> float:
        """A random number from 0 up to 1."""
        self.random = bits.wrap(self.random + GOLDEN)
        return float(bits.mix(self.random) >> 33) / 2147483648.0

    def mover(self) -> int:
        """The seat to move, or `CHANCE`. After that answer, `outcome` may be asked."""
        if self.position.has_chance and self.vector is not None and self.vector.find_roll(self.roll):
            return CHANCE
        return self.position.turn

    def outcome(self) -> int:
        left, index = self.fraction(), 0
        while index < self.roll.outcomes.count - 1 and left >= self.roll.probabilities[index]:
            left -= self.roll.probabilities[index]
            index += 1
        return self.roll.outcomes.moves[index]

    def shuffled_moves(self) -> MoveList:
        self.position.generate(self.listed)
        for index in range(self.listed.count):
            other, move = bits.whole_part(self.fraction() * (index + 1)), self.listed.moves[index]
            self.listed.moves[index] = self.listed.moves[other]
            self.listed.moves[other] = move
        return self.listed

    # The policy

    def play_on(self, trust: float) -> None:
        """Add a ply. `trust` is the chance that a known reply is tried."""
        seat = self.mover()
        self.push(self.outcome() if seat == CHANCE else self._choose(seat, trust), seat)

    def _choose(self, seat: int, trust: float) -> int:
        self.position.generate(self.listed)
        reply = self.replies[slot_of(self.moves[self.length - 1], seat)] if self.length else NO_REPLY
        if reply != NO_REPLY and self.fraction() < trust and self._lists(reply):
            return reply
        one = self._any_listed()
        other = self._any_listed()
        return one if self.advantages[slot_of(one, seat)] >= self.advantages[slot_of(other, seat)] else other

    def _lists(self, move: int) -> bool:
        index = 0
        while index < self.listed.count and self.listed.moves[index] != move:
            index += 1
        return index < self.listed.count

    def _any_listed(self) -> int:
        return self.listed.moves[bits.whole_part(self.fraction() * self.listed.count)]

    def learn(self, advantages: Payoffs) -> None:
        """`advantages` says by how much the line has ended better for each seat than is usual."""
        for ply in range(self.length):
            move, seat = self.moves[ply], self.movers[ply]
            if seat == CHANCE:
                continue
            slot = slot_of(move, seat)
            self.samples[slot] = min(self.samples[slot] + 1, MEMORY)
            self.advantages[slot] += (advantages.values[seat] - self.advantages[slot]) / self.samples[slot]
            if ply:
                slot = slot_of(self.moves[ply - 1], seat)
                if advantages.values[seat] > 0:
                    self.replies[slot] = move
                elif self.replies[slot] == move:
                    self.replies[slot] = NO_REPLY

    # The record

    def follow_record(self) -> None:
        """Add a ply: as a rule the record's, if that is legal here."""
        self.position.generate(self.listed)
        change = float(CHANGES) / self.record_length if self.length else FIRST_CHANGE
        if self.length < self.record_length and self.fraction() >= change and self._lists(self.record[self.length]):
            self.push(self.record[self.length], self.position.turn)
        else:
            self.play_on(0)

    def keep_if_record(self, utility: float) -> None:
        """Of equal lines the shorter is the better, so that following the record always gets nearer to its end."""
        is_shorter = utility == self.record_utility and self.length < self.record_length
        if is_shorter or utility > self.record_utility or not self.record_length:
            self.record_utility, self.record_length = utility, self.length
            for ply in range(self.length):
                self.record[ply] = self.moves[ply]

    def record_line(self) -> list[int]:
        return [self.record[ply] for ply in range(self.record_length)]

    def advance_record(self, played: Sequence[int]) -> None:
        """Keep what is left of it after these moves, if it begins with them."""
        line = self.record_line()
        rest = line[len(played) :] if line[: len(played)] == list(played) else []
        self.record_length = len(rest)
        for ply, move in enumerate(rest):
            self.record[ply] = move
