"""Counts move sequences: the standard test of move generation."""

from collections.abc import Callable
from typing import Final

from .position import MoveList, Position

BLOCK_DEPTH: Final = 4


def perft(position: Position, depth: int, on_block: Callable[[], object]) -> int:
    """How many sequences of exactly `depth` moves there are. Rules that call a draw are ignored.

    `on_block` is called every so often. Compiled code notices Ctrl-C only inside such a call.
    """
    if depth <= 0:
        return 1
    return _count(position.copy(), depth, [MoveList(position.most_moves) for _ in range(depth)], on_block)


def _count(position: Position, depth: int, lists: list[MoveList], on_block: Callable[[], object]) -> int:
    moves = lists[depth - 1]
    if depth == 1:
        return position.count_moves(moves)
    if depth == BLOCK_DEPTH:
        on_block()
    position.generate(moves)
    total = 0
    for index in range(moves.count):
        position.push(moves.moves[index])
        total += _count(position, depth - 1, lists, on_block)
        position.pop()
    return total
