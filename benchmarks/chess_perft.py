"""Chess move generation against python-chess, in one run. Both count the last ply in bulk.

    python benchmarks/chess_perft.py

Each figure is the best of a few turns taken in alternation, so that a busy machine is fair to both.
"""

import time
from collections.abc import Callable

import chess

from plyhall.bots.search.deepening import COMPILED
from plyhall.games.chess import Chess
from plyhall.games.fast.perft import perft

TURNS = 3

# Each with the depth for python-chess. Compiled code would end that too soon to time, so it goes a ply deeper.
POSITIONS = {
    "start": (chess.STARTING_FEN, 4),
    "middlegame": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 3),
    "ending": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5),
}


def our_perft(fen: str, depth: int) -> int:
    return perft(Chess.from_text(fen).position(), depth, lambda: None)


def their_perft(fen: str, depth: int) -> int:
    board = chess.Board(fen)

    def count(depth: int) -> int:
        if depth == 1:
            return board.legal_moves.count()
        total = 0
        for move in board.legal_moves:
            board.push(move)
            total += count(depth - 1)
            board.pop()
        return total

    return count(depth)


def leaves_a_second(counter: Callable[[str, int], int], fen: str, depth: int) -> float:
    started = time.perf_counter()
    return counter(fen, depth) / (time.perf_counter() - started)


def main() -> None:
    print(f"million leaves a second, {'compiled' if COMPILED else 'interpreted'}")
    print(f"{'position':<12}{'plyhall':>10}{'python-chess':>14}{'ratio':>8}")
    for name, (fen, depth) in POSITIONS.items():
        if our_perft(fen, depth) != their_perft(fen, depth):
            raise SystemExit(f"the counts differ at depth {depth} in {fen}")
        ours = theirs = 0.0
        for _ in range(TURNS):
            ours = max(ours, leaves_a_second(our_perft, fen, depth + COMPILED))
            theirs = max(theirs, leaves_a_second(their_perft, fen, depth))
        print(f"{name:<12}{ours / 1e6:>10.1f}{theirs / 1e6:>14.2f}{ours / theirs:>8.0f}")


if __name__ == "__main__":
    main()
