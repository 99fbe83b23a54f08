"""The leader's latest question, in shared memory. Three words hold it:

    its number,    alpha (32) | beta (32),    first move (16) | age (8) | depth (8)

A follower that reads while the leader writes may get parts of two questions. That is a sound question too.
"""

from ..search.parallel.team import Question

NOTICE_BYTES = 128  # so that it has a cache line to itself

_BIAS = 1 << 31


class Notice:
    def __init__(self, memory: memoryview) -> None:
        self._words = memory[:NOTICE_BYTES].cast("Q")

    @property
    def number(self) -> int:
        """It grows with each change."""
        return self._words[0]

    def post(self, question: Question) -> None:
        self._words[1] = (question.alpha + _BIAS) << 32 | question.beta + _BIAS
        self._words[2] = question.first_move << 16 | question.age << 8 | question.depth
        self._words[0] += 1

    def withdraw(self) -> None:
        self._words[2] = 0
        self._words[0] += 1

    def read(self) -> tuple[int, Question | None]:
        number, window, rest = self._words[0], self._words[1], self._words[2]
        alpha, beta = (each - _BIAS for each in divmod(window, 1 << 32))
        question = Question(rest & 0xFF, alpha, beta, rest >> 16, rest >> 8 & 0xFF)
        return number, question if question.depth and alpha < beta else None
