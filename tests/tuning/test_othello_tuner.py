import numpy as np
import pytest

from plyhall.games import load_game
from plyhall.games.fast.position import legal_moves
from plyhall.games.othello.evaluation import DISC, STAGES, Evaluation
from plyhall.ladder.sprt import Sprt
from tests.support.playouts import playout
from tuning import othello
from tuning.fitting import Features
from tuning.trial import Side, trial

START = load_game("othello").start()
SIZE = STAGES * othello.PRIOR.stride


def test_the_game_evaluates_a_position_as_the_tuner_does():
    weights = np.random.default_rng(1).integers(-63, 64, SIZE) / DISC
    position = othello.start_with(Evaluation(othello.pack(weights)))
    for move in playout(START, 1)[-2].history():
        position.push(legal_moves(position)[move])
        assert position.evaluate() == DISC * Features(othello.slots_of(position.weights_used(), 1)).estimates(weights)


@pytest.mark.slow
def test_a_short_run_is_repeatable_and_learns_to_play():
    generations = [othello.Generation(matches=100, depth=1, solved_from=6, carry=1)] * 2
    packed = othello.tune(generations, seed=1)
    assert packed == othello.tune(generations, seed=1)
    tuned, blank = (Side(othello.start_with(Evaluation(each)), 100) for each in (packed, othello.pack(np.zeros(SIZE))))
    assert trial(tuned, blank, Sprt(0, 50), opening_plies=6, seed=1).verdict == "H1"
