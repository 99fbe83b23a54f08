"""A search that has once been told to stop does not go on."""

import itertools

import pytest

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.search import stopping
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game, load_game
from plyhall.games.contract import open_moves
from tests.support import needs


@pytest.mark.parametrize(
    ("name", "moves", "bot"),
    [
        ("connect4", "", "search,depth=6"),
        ("chess", "e2e4 d7d5", "search,depth=4"),
        ("tictactoe", "", "search,algorithm=maxn"),
        ("examples/pig.py", "", "search,depth=8"),
        ("connect4", "", "mcts,nodes=500"),
    ],
)
def test_a_stop_is_final_at_whichever_node_it_comes(name, moves, bot, monkeypatch):
    monkeypatch.setattr(stopping, "_LONGEST_STRIDE", 1)
    game = add_game(str(needs.ROOT / name)) if name.endswith(".py") else load_game(name)
    state = game.replay(None, moves.split())[-1]
    turn = Turn("", game.id, None, moves.split(), open_moves(state), state.turn)
    for last_poll in range(0, 120, 3):
        polls = itertools.count()
        chooser = MoveChooser(parse_bot(f"{bot},hash=0"))
        report = chooser.search(state, turn, stop=lambda _, polls=polls, last=last_poll: next(polls) == last)
        assert next(polls) == last_poll + 1
        assert report.move in turn.legal
