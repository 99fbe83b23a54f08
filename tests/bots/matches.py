"""Matches played in this process. Run it to measure the search at dots and boxes:

python -m tests.bots.matches BOT MATCHES [GAME]
"""

import random
import sys
from functools import cache
from itertools import pairwise

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import load_game
from plyhall.games.contract import open_moves


def search(state, bot="search", moves=(), ms=None, chooser=None):
    turn = Turn("", "game", None, list(moves), open_moves(state), state.turn, ms, ms, ms)
    return (chooser or MoveChooser(parse_bot(f"{bot},hash=1"))).search(state, turn)


def at_random(state, chance):
    return chance.choice(state.moves())


def take_every_box(state, chance):
    """Take a box if there is one, and otherwise give none away while that can be helped."""
    drawn = {
        move: max(len(box & state.lines) for box in boxes_beside(move, state.rows, state.columns))
        for move in state.moves()
    }
    taking = [move for move, sides in drawn.items() if sides == 3]
    safe = [move for move, sides in drawn.items() if sides < 2]
    return chance.choice(taking or safe or list(drawn))


@cache
def boxes_beside(line, rows, columns):
    """Each as the set of its sides."""
    boxes = (
        {f"{a}{y}-{b}{y}", f"{a}{y + 1}-{b}{y + 1}", f"{a}{y}-{a}{y + 1}", f"{b}{y}-{b}{y + 1}"}
        for a, b in pairwise("abcdefghijk"[: columns + 1])
        for y in range(1, rows + 1)
    )
    return [box for box in boxes if line in box]


def play(start, bot, rival, matches):
    """For each match, with the bot's seat rotating, its utility and then the rivals'."""
    chooser = MoveChooser(parse_bot(bot))
    for match in range(matches):
        state, moves, seat, chance = start, [], match % start.players, random.Random(match)
        chooser.forget()
        while not state.is_over():
            moves.append(
                search(state, moves=moves, chooser=chooser).move if state.turn == seat else rival(state, chance)
            )
            state = state.play(moves[-1])
        yield [state.utility((seat + step) % start.players) for step in range(start.players)]


def score(utilities, seat=0):
    return 0 if utilities[seat] < max(utilities) else 1 if utilities.count(max(utilities)) == 1 else 0.5


if __name__ == "__main__":
    game = load_game(sys.argv[3] if len(sys.argv) > 3 else "dotsandboxes,rows=3,columns=3,players=3")
    results = list(play(game.start(), sys.argv[1], take_every_box, int(sys.argv[2])))
    for place in range(game.seats):
        boxes = sum(each[place] for each in results) / len(results)
        points = sum(score(each, place) for each in results) / len(results)
        print(f"{f'rival {place}' if place else sys.argv[1]}: {boxes:.2f} boxes and {points:.3f} points a match")
