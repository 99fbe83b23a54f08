"""The network that judges a position: one hidden layer over its features, plus a weight for each window's pattern.

Each seat to move has weights of its own. They lie in one array, a block for each seat, and then the patterns:

    a block:  a row for each feature | the shared rows | the hidden biases | the outputs' biases | the buckets
    a bucket: a row for each output
"""

import mmap
from array import array
from typing import Final

from ..fast import bits
from . import kernels
from .features import PATTERN_BITS, Features

PATTERN_MASK: Final = (1 << PATTERN_BITS) - 1
SELECTED_BOOST: Final = 4  # a bucket is seldom in use, so it takes larger steps
STEPS_IN_ONE: Final = 2048  # a stored weight is a whole number of such steps, so that adding rows never rounds


class Network:
    """If it `is_shared`, processes that are forked from this one change the same weights. No sandbox allows that."""

    def __init__(self, features: Features, seats: int, outputs: int, width: int, is_shared: bool = True) -> None:
        self.features, self.seats, self.outputs, self.width = features, seats, outputs, width
        self.biases = features.rows * width
        self.block = self.biases + (2 + features.buckets * outputs) * width
        self.patterns = seats * self.block
        self.size = self.patterns + (outputs << PATTERN_BITS if features.window_count else 0)
        self.empty_hashes = [features.empty_hashes(seat) for seat in range(seats)]
        access = mmap.ACCESS_WRITE if is_shared else mmap.ACCESS_COPY
        self.weights = memoryview(mmap.mmap(-1, 4 * self.size, access=access)).cast("f")

    def to_bytes(self) -> bytes:
        """Each weight as 16 bits with a sign: all the low bytes, and then all the high ones, which compress well."""
        stored = bytearray(2 * self.size)
        for index in range(self.size):
            steps = bits.whole_part(max(1.0, min(self.weights[index] * STEPS_IN_ONE + 32768.5, 65535.0))) ^ 0x8000
            stored[index], stored[self.size + index] = steps & 0xFF, steps >> 8
        return bytes(stored)

    def load(self, stored: bytes) -> None:
        if len(stored) != 2 * self.size:
            raise ValueError(f"it has {len(stored) // 2:,} weights, and its inputs need {self.size:,}")
        for index in range(self.size):
            steps = (stored[self.size + index] << 8 | stored[index]) ^ 0x8000
            self.weights[index] = float(steps - 0x8000) / STEPS_IN_ONE


class Accumulator:
    """The hidden layer's sums for the last position in which one seat was to move.

    The next such position seldom differs in more than a few slots, so only their rows are added and taken away.
    """

    def __init__(self, network: Network, seat: int) -> None:
        features = network.features
        self.network, self.weights = network, network.weights
        self.firsts, self.usual, self.keys = features.firsts, features.usual, features.keys
        self.shared_rows, self.shared_shares = features.shared_rows, features.shares
        self.covers, self.cover_rows, self.window_count = features.covers, features.cover_rows, features.window_count
        self.selectors, self.selector_firsts = features.selectors, features.selector_firsts
        self.selector_count = features.selector_count
        self.slots, self.width, self.block = len(features.usual), network.width, seat * network.block
        self.levels, self.changed = array("i", features.usual), array("i", [0]) * (self.slots + 1)
        self.sums, self.steps = array("f", [0]) * network.width, array("f", [0]) * network.width
        self.empty_hashes = network.empty_hashes[seat]
        self.hashes = array("f", [0]) * features.cover_size
        self.places, self.signed_keys = array("i", [0]) * (2 * self.slots), array("f", [0]) * (2 * self.slots)
        self.rows, self.shares = array("i", [0]) * (4 * self.slots + 1), array("f", [0]) * (4 * self.slots + 1)
        self.count = 0  # of the features that the last update added
        self.reset()

    def reset(self) -> None:
        """Begin afresh, as one must after the weights have changed."""
        for slot in range(self.slots):
            self.levels[slot] = self.usual[slot]
        for unit in range(self.width):
            self.sums[unit] = self.weights[self.block + self.network.biases + unit]
        for window in range(self.window_count):
            self.hashes[window] = self.empty_hashes[window]

    def update(self, levels: "array[int]", start: int) -> None:
        """Go on to the position whose levels begin at `start`."""
        self.count = 0
        for index in range(kernels.differences(levels, start, self.levels, self.changed)):
            slot = self.changed[index]
            self._count_feature(slot, -1)
            self.levels[slot] = levels[start + slot]
            self._count_feature(slot, 1)
        kernels.gather(self.sums, self.weights, self.rows, self.shares, 2 * self.count)
        if self.window_count:
            kernels.gather(self.hashes, self.covers, self.places, self.signed_keys, self.count)

    def _count_feature(self, slot: int, sign: int) -> None:
        """What is written for a usual level is written over, which is quicker than a branch."""
        count, feature = self.count, self.firsts[slot] + self.levels[slot]
        self.count += self.levels[slot] != self.usual[slot]
        self.rows[2 * count] = self.block + feature * self.width
        self.rows[2 * count + 1] = self.block + self.shared_rows[feature] * self.width
        self.shares[2 * count], self.shares[2 * count + 1] = sign, sign * self.shared_shares[feature]
        self.places[count], self.signed_keys[count] = self.cover_rows[feature], sign * self.keys[feature]

    def output(self, number: int) -> float:
        total = 0.0
        for window in range(self.window_count):
            total += self.weights[self._pattern(window) + number]
        for index in range(self.selector_count + 1):
            total += kernels.output(self.sums, self.weights, self._output_row(index, number))
        return total + self.weights[self._output_bias(number)]

    def _pattern(self, window: int) -> int:
        return self.network.patterns + (bits.whole_part(self.hashes[window]) & PATTERN_MASK) * self.network.outputs

    def _output_bias(self, number: int) -> int:
        return self.block + self.network.biases + self.width + number

    def _output_row(self, index: int, number: int) -> int:
        """In the bucket that a selector has chosen. The index after the last selector's is for bucket 0."""
        is_selected = index < self.selector_count
        bucket = self.selector_firsts[index] + self.levels[self.selectors[index]] if is_selected else 0
        return self.block + self.network.biases + (2 + bucket * self.network.outputs + number) * self.width

    def descend(self, errors: "array[float]", hidden_rate: float, outer_rate: float, pattern_rate: float) -> None:
        """Raise each output by some of its error, by gradient descent. Call it after a `reset` and one `update`."""
        for unit in range(self.width):
            self.steps[unit] = 0
        for number in range(self.network.outputs):
            error = errors[number]
            for index in range(self.selector_count + 1):
                row, rate = (
                    self._output_row(index, number),
                    outer_rate * (SELECTED_BOOST if index < self.selector_count else 1),
                )
                kernels.backward(self.sums, self.weights, row, self.steps, error * hidden_rate, error * rate)
            self.weights[self._output_bias(number)] += error * outer_rate
            for window in range(self.window_count):
                self.weights[self._pattern(window) + number] += error * pattern_rate
        self.rows[2 * self.count], self.shares[2 * self.count] = self.block + self.network.biases, 1
        kernels.scatter(self.steps, self.weights, self.rows, self.shares, 2 * self.count + 1)
