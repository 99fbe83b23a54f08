"""What is known of the outcomes of one roll, before they are searched."""

from array import array

from ....games.fast.vector import Roll


class OutcomeBounds:
    """Outcome `i` is worth from `least[i]` to `most[i]`. It is made once, and filled again and again."""

    def __init__(self) -> None:
        self._grow(1)

    def _grow(self, size: int) -> None:
        self.least, self.most = array("d", [0]) * size, array("d", [0]) * size
        self.least_after, self.most_after = array("d", [0]) * size, array("d", [0]) * size

    def reset(self, count: int, lowest: float, highest: float) -> None:
        if count > len(self.least):
            self._grow(count)
        for index in range(count):
            self.least[index], self.most[index] = lowest, highest

    def add_up(self, roll: Roll) -> None:
        """Set `least_after[i]` and `most_after[i]` to what the outcomes after `i` can add to the average."""
        least = most = 0.0
        for index in range(roll.outcomes.count - 1, -1, -1):
            self.least_after[index], self.most_after[index] = least, most
            least += roll.probabilities[index] * self.least[index]
            most += roll.probabilities[index] * self.most[index]
