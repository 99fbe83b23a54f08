"""How good an Othello position looks: the final margin that the mover may expect, in quarters of a disc.

It is the sum of the weights that the position's features pick, and each stage of the game has weights of its own.
They are fitted by tuning/othello.py, and kept in weights.bin.
"""

import zlib
from array import array
from pathlib import Path
from typing import Final

from ..fast import bits
from . import patterns
from .patterns import twins as find_twins

DISC: Final = 4
LAST_STAGE: Final = 8  # stages are counted from the end of the game
STAGES: Final = LAST_STAGE + 1
STAGE_SQUARES: Final = 6  # how many moves a stage lasts. The opening's lasts longer

FILE: Final = Path(__file__).with_name("weights.bin")


class Evaluation:
    def __init__(self, packed: bytes) -> None:
        """`packed` is a zlib stream of signed bytes, stage by stage from the end of the game.

        A stage has a byte for each slot that does not come after its twin: the change since the stage before.
        """
        changes = memoryview(zlib.decompress(packed)).cast("b")
        twins = find_twins()
        kept = _count_kept(twins)
        if len(changes) != STAGES * kept:
            raise ValueError(f"these Othello weights are for other patterns or stages; fit {FILE.name} again")
        self.weights = array("b", [0]) * (STAGES * patterns.SLOTS)
        self._unfold(changes, twins, kept)

    def _unfold(self, changes: memoryview, twins: "array[int]", kept: int) -> None:
        index = 0
        for slot in range(patterns.SLOTS):
            if twins[slot] >= slot:
                weight = 0
                for stage in range(LAST_STAGE + 1):
                    weight += changes[stage * kept + index]
                    self.weights[stage * patterns.SLOTS + slot] = weight
                    self.weights[stage * patterns.SLOTS + twins[slot]] = weight
                index += 1

    def estimate(self, mover: int, opponent: int, mover_moves: int) -> int:
        slots = [0] * 47
        patterns.find(mover, opponent, mover_moves, slots)
        first, total = _first_weight(mover | opponent), 0
        for feature in range(47):
            total += self.weights[first + slots[feature]]
        return total


def _count_kept(twins: "array[int]") -> int:
    kept = 0
    for slot in range(patterns.SLOTS):
        kept += twins[slot] >= slot
    return kept


def _first_weight(filled: int) -> int:
    return patterns.SLOTS * min((64 - bits.popcount(filled)) // STAGE_SQUARES, LAST_STAGE)


def weights_used(mover: int, opponent: int, mover_moves: int, out: "array[int]") -> None:
    slots = [0] * 47
    patterns.find(mover, opponent, mover_moves, slots)
    for feature in range(47):
        out[feature] = _first_weight(mover | opponent) + slots[feature]


FITTED: Final = Evaluation(FILE.read_bytes())
