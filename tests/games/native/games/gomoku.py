"""Gomoku on a small board.

Black and White take turns putting a stone on an empty point. Five or more in a row (across, down or diagonal) wins.
If the board fills up it's a draw.
"""

from dataclasses import dataclass

from plyhall.games import State, View

LETTERS = "abcdefghijklmno"
EMPTY = -1
DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]]


def make_board(size):
    board = []
    for i in range(size):
        row = []
        for j in range(size):
            row.append(EMPTY)
        board.append(tuple(row))
    return tuple(board)


@dataclass(frozen=True)
class Gomoku(State):
    size: int = 7
    need: int = 5
    board: tuple = ()
    turn: int = 0
    winner: int = -1

    def __post_init__(self):
        if len(self.board) == 0:
            object.__setattr__(self, "board", make_board(self.size))

    def moves(self):
        result = []
        if self.winner != -1:
            return result
        for row in range(self.size):
            for col in range(self.size):
                if self.board[row][col] == EMPTY:
                    result.append(LETTERS[col] + str(row + 1))
        return result

    def count_stones(self, row, col, dr, dc):
        # how many of my stones there are going this way (not counting the first square)
        count = 0
        r = row + dr
        c = col + dc
        while r >= 0 and r < self.size and c >= 0 and c < self.size:
            if self.board[r][c] != self.turn:
                break
            count = count + 1
            r = r + dr
            c = c + dc
        return count

    def play(self, move):
        col = LETTERS.index(move[0])
        row = int(move[1:]) - 1

        # copy the board so the old one doesn't change
        new_board = []
        for old_row in self.board:
            new_board.append(list(old_row))
        new_board[row][col] = self.turn

        winner = -1
        for d in DIRECTIONS:
            total = 1 + self.count_stones(row, col, d[0], d[1]) + self.count_stones(row, col, -d[0], -d[1])
            if total >= self.need:
                winner = self.turn

        for i in range(len(new_board)):
            new_board[i] = tuple(new_board[i])

        if self.turn == 0:
            next_turn = 1
        else:
            next_turn = 0
        return Gomoku(self.size, self.need, tuple(new_board), next_turn, winner)

    def utility(self, seat):
        if self.winner == -1:
            return 0
        elif self.winner == seat:
            return 1
        else:
            return -1

    def evaluate(self, seat):
        score = 0
        for row in range(self.size):
            for col in range(self.size):
                for dr, dc in DIRECTIONS:
                    end_row = row + dr * (self.need - 1)
                    end_col = col + dc * (self.need - 1)
                    if end_row >= self.size or end_col < 0 or end_col >= self.size:
                        continue
                    mine = 0
                    theirs = 0
                    for k in range(self.need):
                        stone = self.board[row + dr * k][col + dc * k]
                        if stone == seat:
                            mine += 1
                        elif stone != EMPTY:
                            theirs += 1
                    if mine > 0 and theirs == 0:
                        score += 4**mine
                    if theirs > 0 and mine == 0:
                        score -= 4**theirs
        return score

    def seat_name(self, seat):
        names = ["Black", "White"]
        return names[seat]

    def view(self):
        rows = []
        for row in self.board:
            cells = []
            for stone in row:
                if stone == EMPTY:
                    cells.append(None)
                else:
                    cells.append(stone)
            rows.append(cells)
        rows.reverse()
        return View(rows)
