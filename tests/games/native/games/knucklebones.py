"""
Knucklebones!!
Roll a die and put it in one of your 3 columns (3 dice fit in each one).
It destroys all the dice with the same number in the other player's column.
Matching dice in a column multiply, so two 4s = 16 and three 4s = 36.
When somebody's board is full (or after 100 turns) the highest score wins.
"""

from dataclasses import dataclass

from plyhall.games import State

columnNames = ["left", "middle", "right"]


def toLists(boards):
    result = []
    for board in boards:
        newBoard = []
        for column in board:
            newBoard.append(list(column))
        result.append(newBoard)
    return result


def toTuples(thing):
    if type(thing) == list:
        return tuple([toTuples(x) for x in thing])
    else:
        return thing


@dataclass(frozen=True)
class Knucklebones(State):
    boards: tuple = (((), (), ()), ((), (), ()))
    die: int = 0  # 0 means not rolled yet
    turnCount: int = 0
    turn: int = 0

    def getScore(self, player):
        score = 0
        for column in self.boards[player]:
            for d in column:
                score = score + d * column.count(d)
        return score

    def isGameOver(self):
        if self.turnCount >= 100:
            return True
        for player in range(2):
            full = True
            for i in range(3):
                if len(self.boards[player][i]) < 3:
                    full = False
            if full == True:
                return True
        return False

    def chances(self):
        outcomes = {}
        if self.die == 0 and not self.isGameOver():
            for i in range(1, 7):
                outcomes[str(i)] = 1
        return outcomes

    def moves(self):
        legalMoves = []
        if self.isGameOver() == False:
            for i in range(len(columnNames)):
                if len(self.boards[self.turn][i]) < 3:
                    legalMoves.append(columnNames[i])
        return legalMoves

    def play(self, move):
        if self.die == 0:
            return Knucklebones(self.boards, int(move), self.turnCount, self.turn)

        if self.turn == 0:
            other = 1
        else:
            other = 0
        col = columnNames.index(move)
        boards = toLists(self.boards)
        boards[self.turn][col].append(self.die)
        boards[self.turn][col].sort()
        # destroy the enemy dice
        while self.die in boards[other][col]:
            boards[other][col].remove(self.die)
        return Knucklebones(toTuples(boards), 0, self.turnCount + 1, other)

    def utility(self, seat):
        myScore = self.getScore(seat)
        theirScore = self.getScore(1 - seat)
        if myScore > theirScore:
            return 1
        elif myScore < theirScore:
            return -1
        else:
            return 0

    def evaluate(self, seat):
        guess = (self.getScore(seat) - self.getScore(1 - seat)) / 60
        if guess > 0.9:
            guess = 0.9
        if guess < -0.9:
            guess = -0.9
        return guess

    def __str__(self):
        text = ""
        for player in range(2):
            text += "Player " + str(player + 1) + " (" + str(self.getScore(player)) + " points)\n"
            for row in range(3):
                for col in range(3):
                    try:
                        text += "[" + str(self.boards[player][col][row]) + "]"
                    except IndexError:
                        text += "[ ]"
                text += "\n"
        if self.die != 0:
            text += "You rolled a " + str(self.die)
        return text
