"""A user's game, searched by plyhall through the `State` adapter and by easyAI's negamax, in one run.

    python benchmarks/adapter_speed.py

Both call the very same rules and evaluation, on the positions after a few random moves, to the same depth. easyAI takes
moves back rather than copying the game. It runs with and without its table, and the more nodes a second count.
The rules are a plain Connect Four, the code of easyAI's own Connect Four, and two of the examples.
The last row is not like for like: there each library plays its own Connect Four, as its users would find it.
"""

import random
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from easyAI import Negamax, TwoPlayerGame, games
from easyAI import TranspositionTable as EasyTable

from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import State
from plyhall.games.catalog import add_game
from plyhall.games.user.adapter import position_of

EXAMPLES = Path(__file__).parent.parent / "examples"
POSITIONS = 4
WIN = 10_000


@dataclass(frozen=True)
class ConnectFour(State):
    """As a user might write it."""

    columns: tuple = ("",) * 7
    turn: int = 0
    won: bool = False

    def moves(self):
        return [] if self.won else [str(column) for column in range(7) if len(self.columns[column]) < 6]

    def play(self, move):
        column, stone = int(move), "XO"[self.turn]
        row, columns = len(self.columns[column]), list(self.columns)
        columns[column] += stone

        def run(across, up):
            x, y, length = column + across, row + up, 0
            while 0 <= x < 7 and 0 <= y < len(columns[x]) and columns[x][y] == stone:
                x, y, length = x + across, y + up, length + 1
            return length

        won = any(run(across, up) + run(-across, -up) >= 3 for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)))
        return ConnectFour(tuple(columns), 1 - self.turn, won)

    def utility(self, seat):
        return 0 if not self.won else -1 if seat == self.turn else 1

    def evaluate(self, seat):
        own, other = ("XO", "OX")[seat]
        return sum((4 - abs(x - 3)) * (each.count(own) - each.count(other)) for x, each in enumerate(self.columns))


@dataclass(frozen=True)
class TheirConnectFour(State):
    cells: bytes = bytes(42)
    turn: int = 0

    def game(self):
        game = games.ConnectFour(None, np.frombuffer(self.cells, np.int8).reshape(6, 7).copy())
        game.current_player = self.turn + 1
        return game

    def moves(self):
        game = self.game()
        return [] if game.is_over() else [str(column) for column in game.possible_moves()]

    def play(self, move):
        game = self.game()
        game.make_move(int(move))
        return TheirConnectFour(game.board.tobytes(), 1 - self.turn)

    def utility(self, seat):
        return 0 if not self.game().lose() else -1 if seat == self.turn else 1


class Easy(TwoPlayerGame):
    """It asks a state for its moves only once."""

    def __init__(self, state):
        self.current_player, self.nodes = 1, 1
        self.line = [(state, state.moves())]

    def possible_moves(self):
        return list(self.line[-1][1])

    def make_move(self, move):
        self.nodes += 1
        state = self.line[-1][0].play(move)
        self.line.append((state, state.moves()))

    def unmake_move(self, move):
        self.line.pop()

    def is_over(self):
        return not self.line[-1][1]

    def scoring(self):
        state, moves = self.line[-1]
        return state.evaluate(state.turn) if moves else WIN * state.utility(state.turn)

    def ttentry(self):
        return self.line[-1][0]


class AsShipped(games.ConnectFour):
    """With what easyAI needs to take a move back and to keep a table."""

    def __init__(self, state):
        super().__init__(None)
        self.current_player, self.nodes = state.turn + 1, 1
        for column, stones in enumerate(state.columns):
            self.board[: len(stones), column] = ["XO".index(stone) + 1 for stone in stones]

    def make_move(self, column):
        self.nodes += 1
        super().make_move(column)

    def unmake_move(self, column):
        self.board[np.count_nonzero(self.board[:, column]) - 1, column] = 0

    def ttentry(self):
        return self.board.tobytes()


def by_plyhall(state, depth, table):
    return think(position_of(state), Limit(depth=depth), table).nodes


def race(name, start, depth, their_game=Easy):
    def by_easyai(state, depth, table):
        game = their_game(state)
        Negamax(depth, tt=table)(game)
        return game.nodes

    chance = random.Random(1)
    runs = [
        (by_plyhall, lambda: TranspositionTable(16)),
        (by_easyai, lambda: None),
        (by_easyai, EasyTable),
    ]
    nodes, seconds = [0] * 3, [0.0] * 3
    for _ in range(POSITIONS):
        state = start
        for _ in range(2):
            state = state.play(chance.choice(state.moves()))
        for index, (search, make_table) in enumerate(runs):
            table, started = make_table(), time.perf_counter()
            nodes[index] += search(state, depth, table)
            seconds[index] += time.perf_counter() - started
    ours, *theirs = (count / spent for count, spent in zip(nodes, seconds, strict=True))
    speeds = f"{ours:>12,.0f}{max(theirs):>12,.0f}{ours / max(theirs):>7.2f}"
    print(f"{name:<14}{depth:>6}{speeds}{min(seconds[1:]) / seconds[0]:>21.1f}", flush=True)


if __name__ == "__main__":
    print(f"{'nodes a second':<14}{'depth':>6}{'plyhall':>12}{'easyAI':>12}{'ratio':>7}{'sooner to the depth':>21}")
    race("Connect Four", ConnectFour(), 8)
    race("easyAI's own", TheirConnectFour(), 7)
    race("Isolation", add_game(str(EXAMPLES / "isolation.py")).start(), 10)
    race("Nim", add_game(f"{EXAMPLES / 'nim.py'},heaps=4/6/7/9/11").start(), 5)
    race("each its own", ConnectFour(), 7, AsShipped)
