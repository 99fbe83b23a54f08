"""
Connect 4!
Pick a column (1-7) and your piece falls to the bottom. First to get 4 in a row across, up or diagonally wins.
If the board fills up it's a tie.
"""

import copy
from dataclasses import dataclass

from plyhall.games import State

ROWS = 6
COLS = 7
EMPTY = "."
PIECES = ["X", "O"]

emptyBoard = []
for i in range(ROWS):
    emptyBoard.append([EMPTY] * COLS)


# the board has to be tuples or else it complains
def makeTuple(board):
    result = ()
    for row in board:
        result = result + (tuple(row),)
    return result


def makeList(board):
    result = copy.deepcopy(emptyBoard)
    for r in range(ROWS):
        for c in range(COLS):
            result[r][c] = board[r][c]
    return result


def getWindows(board):
    windows = []
    # across
    for r in range(ROWS):
        for c in range(COLS - 3):
            windows.append(list(board[r][c : c + 4]))
    # up and down
    for c in range(COLS):
        column = []
        for r in range(ROWS):
            column.append(board[r][c])
        for r in range(ROWS - 3):
            windows.append(column[r : r + 4])
    # both diagonals
    for r in range(ROWS - 3):
        for c in range(COLS - 3):
            windows.append([board[r + i][c + i] for i in range(4)])
            windows.append([board[r + 3 - i][c + i] for i in range(4)])
    return windows


def checkWin(board, piece):
    for window in getWindows(board):
        if window == [piece] * 4:
            return True
    return False


@dataclass(frozen=True)
class ConnectFour(State):
    board: tuple = makeTuple(emptyBoard)
    turn: int = 0

    def moves(self):
        if checkWin(self.board, "X") == True or checkWin(self.board, "O") == True:
            return []
        validMoves = []
        for c in range(COLS):
            if self.board[0][c] == EMPTY:
                validMoves.append(str(c + 1))
        return validMoves

    def play(self, move):
        col = int(move) - 1
        newBoard = makeList(self.board)
        row = ROWS - 1
        while newBoard[row][col] != EMPTY:
            row -= 1
        newBoard[row][col] = PIECES[self.turn]
        if self.turn == 0:
            nextTurn = 1
        else:
            nextTurn = 0
        return ConnectFour(makeTuple(newBoard), nextTurn)

    def utility(self, seat):
        if checkWin(self.board, PIECES[seat]):
            return 1
        elif checkWin(self.board, PIECES[1 - seat]):
            return -1
        else:
            return 0

    def evaluate(self, seat):
        me = PIECES[seat]
        them = PIECES[1 - seat]
        score = 0
        for window in getWindows(self.board):
            if them not in window:
                score += window.count(me) ** 2
            if me not in window:
                score -= window.count(them) ** 2
        # the middle is the best
        for row in self.board:
            if row[3] == me:
                score += 3
            elif row[3] == them:
                score -= 3
        return score

    def __str__(self):
        text = ""
        for row in self.board:
            text += "| " + " ".join(row) + " |\n"
        text += "  1 2 3 4 5 6 7"
        return text
