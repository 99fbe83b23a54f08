"""
Three Musketeers

5x5 board. Player 1 is the 3 musketeers and player 2 is all the guards.
A musketeer has to move by capturing a guard next to him (no diagonals).
A guard moves to an empty square next to it.
The guards win if all 3 musketeers end up in the same row or column.
The musketeers win if it is their turn and they can't capture anyone.
"""

from dataclasses import dataclass

from plyhall.games import State, View

letters = ["a", "b", "c", "d", "e"]

start_board = (
    ("G", "G", "G", "G", "M"),
    ("G", "G", "G", "G", "G"),
    ("G", "G", "M", "G", "G"),
    ("G", "G", "G", "G", "G"),
    ("M", "G", "G", "G", "G"),
)


def getName(row, col):
    return letters[col] + str(5 - row)


def getRowCol(name):
    col = letters.index(name[0])
    row = 5 - int(name[1])
    return row, col


@dataclass(frozen=True)
class Musketeers(State):
    board: tuple = start_board
    turn: int = 0

    def guardsWon(self):
        rows = []
        cols = []
        for i in range(5):
            for j in range(5):
                if self.board[i][j] == "M":
                    rows.append(i)
                    cols.append(j)
        if rows[0] == rows[1] == rows[2]:
            return True
        elif cols[0] == cols[1] == cols[2]:
            return True
        else:
            return False

    def moves(self):
        allMoves = []
        if self.guardsWon() == True:
            return allMoves

        if self.turn == 0:
            me = "M"
            target = "G"
        else:
            me = "G"
            target = " "

        for i in range(len(self.board)):
            for j in range(len(self.board[i])):
                if self.board[i][j] != me:
                    continue
                for d in [[-1, 0], [1, 0], [0, -1], [0, 1]]:
                    newI = i + d[0]
                    newJ = j + d[1]
                    if newI < 0 or newJ < 0:
                        continue  # otherwise it wraps round to the other side!!
                    try:
                        if self.board[newI][newJ] == target:
                            allMoves.append(getName(i, j) + getName(newI, newJ))
                    except IndexError:
                        pass

        # if the guards are stuck they just miss a go
        if len(allMoves) == 0 and self.turn == 1:
            allMoves.append("pass")
        return allMoves

    def play(self, move):
        if move == "pass":
            return Musketeers(self.board, 0)

        newBoard = []
        for row in self.board:
            newBoard.append(list(row))

        r1, c1 = getRowCol(move[0:2])
        r2, c2 = getRowCol(move[2:4])
        newBoard[r2][c2] = newBoard[r1][c1]
        newBoard[r1][c1] = " "

        # has to be tuples again
        for i in range(5):
            newBoard[i] = tuple(newBoard[i])

        if self.turn == 0:
            nextTurn = 1
        else:
            nextTurn = 0
        return Musketeers(tuple(newBoard), nextTurn)

    def utility(self, seat):
        winner = 0
        if self.guardsWon():
            winner = 1
        if seat == winner:
            return 1
        return -1

    def view(self):
        pictures = {"M": 0, "G": 1, " ": None}
        grid = []
        for row in self.board:
            line = []
            for thing in row:
                line.append(pictures[thing])
            grid.append(line)
        return View(grid)
