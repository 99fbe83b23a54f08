"""Weights for tests, trained in this process on a fixed number of matches, so that they are the same every time."""

import random
from dataclasses import replace

from plyhall.bots.training.replay import Replay
from plyhall.bots.training.selfplay import SelfPlay
from plyhall.bots.training.untrained import untrained_weights
from plyhall.games import State
from plyhall.games.learning.position import LearnedPosition
from plyhall.games.learning.reader import Reader
from plyhall.games.user.adapter import vector_position_of


def trained(game, matches=0, seed=0):
    weights = untrained_weights(game, None, random.Random(seed), most_s=60)
    network = weights.blank_network()
    network.load(weights.values)
    replay = Replay(network, weights.scale.is_bounded, seed)
    player, rules = SelfPlay(replay, game.seats), vector_position_of(game.start(), State.evaluate)
    position = LearnedPosition(rules, Reader(weights.inputs), network, weights.scale)
    for match in range(matches):
        replay.learn(8 * player.play(position, 0.3), 1 - match / matches)
    return replace(weights, values=network.to_bytes(), matches=matches)
