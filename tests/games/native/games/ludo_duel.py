"""
Ludo for two, on a short track.

Roll the die and move one of your tokens that many steps. You need a 5 or a 6 to bring a token out of the yard.
Landing on the other player's token sends it back to the yard, except on the two starting squares. You can't land
on your own token. After one lap a token is home (no exact roll needed). A 6 gives you another go.
First to get all tokens home wins. If it takes more than 300 rolls, whoever has got furthest wins.
"""

from dataclasses import dataclass

from plyhall.games import State

TRACK_LENGTH = 20
YARD = -1
HOME = TRACK_LENGTH
MAX_ROLLS = 300
START_SQUARE = {0: 0, 1: 10}
NAMES = ["Red", "Blue"]


# tokens count their steps from their own start, this gives the real square
def getSquare(player, steps):
    if steps == YARD or steps == HOME:
        return None
    return (START_SQUARE[player] + steps) % TRACK_LENGTH


@dataclass(frozen=True)
class LudoDuel(State):
    red: tuple = (YARD, YARD, YARD)
    blue: tuple = (YARD, YARD, YARD)
    die: int = 0  # 0 means not rolled yet
    rollCount: int = 0
    turn: int = 0

    def getTokens(self, player):
        if player == 0:
            return list(self.red)
        else:
            return list(self.blue)

    def isGameOver(self):
        if self.rollCount >= MAX_ROLLS:
            return True
        for player in range(2):
            if self.getTokens(player).count(HOME) == 3:
                return True
        return False

    def getTarget(self, steps):
        if steps == HOME:
            return None
        if steps == YARD:
            if self.die >= 5:
                return 0
            return None
        return min(steps + self.die, HOME)

    def chances(self):
        outcomes = {}
        if self.die == 0 and not self.isGameOver():
            for i in range(1, 7):
                outcomes[str(i)] = 1
        return outcomes

    def moves(self):
        if self.isGameOver():
            return []
        result = []
        myTokens = self.getTokens(self.turn)
        for i in range(len(myTokens)):
            target = self.getTarget(myTokens[i])
            if target == None:
                continue
            if target != HOME and target in myTokens:
                continue
            result.append("token" + str(i + 1))
        if len(result) == 0:
            result.append("pass")
        return result

    def play(self, move):
        if self.die == 0:
            return LudoDuel(self.red, self.blue, int(move), self.rollCount, self.turn)

        other = (self.turn + 1) % 2
        tokens = {0: self.getTokens(0), 1: self.getTokens(1)}
        if move != "pass":
            index = int(move.replace("token", "")) - 1
            tokens[self.turn][index] = self.getTarget(tokens[self.turn][index])
            square = getSquare(self.turn, tokens[self.turn][index])
            # did we hit somebody?
            if square is not None and square not in START_SQUARE.values():
                for j in range(3):
                    if getSquare(other, tokens[other][j]) == square:
                        tokens[other][j] = YARD

        if self.die == 6:
            nextPlayer = self.turn
        else:
            nextPlayer = other
        return LudoDuel(tuple(tokens[0]), tuple(tokens[1]), 0, self.rollCount + 1, nextPlayer)

    def utility(self, seat):
        mine = sum(self.getTokens(seat))
        theirs = sum(self.getTokens(1 - seat))
        if mine > theirs:
            return 1
        elif mine < theirs:
            return -1
        else:
            return 0

    def evaluate(self, seat):
        difference = sum(self.getTokens(seat)) - sum(self.getTokens(1 - seat))
        return round(difference / 64.0, 3)

    def __str__(self):
        text = ""
        for player in range(2):
            text += NAMES[player] + ":"
            for steps in self.getTokens(player):
                if steps == YARD:
                    text += " yard"
                elif steps == HOME:
                    text += " home"
                else:
                    text += " square{}".format(getSquare(player, steps))
            text += "\n"
        text += "Die: " + str(self.die)
        return text
