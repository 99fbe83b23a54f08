"""Measures the steps between the skills of bots/skill.py, by matches in this process.

    python -m benchmarks.levels [GAME]... [--seconds 600] [--bottom 0] [--top 30] [--results FILE]

Each skill plays the next and the next but one, and skill 0 is the bot `random`. Searches are limited by nodes alone, so
a busy machine changes nothing. `--seconds` is the processor time for each game, and the dearer pairings get fewer
matches. The results are added to `--results`, so a later run goes on from them, and `--seconds 0` only reports.

One fit to all of a game's matches gives every step. Its prior is that neighbouring steps are much alike.
"""

import argparse
import json
import math
import time
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.levels import TOP_SKILL
from plyhall.bots.selfplay.match import Fixture, play_match
from plyhall.bots.spec import parse_bot
from plyhall.games import builtin_names
from plyhall.games.catalog import add_game
from plyhall.ladder.elo import ELO_PER_LOGIT, Z95

FULL_STRENGTH_NODES = 1_000_000  # stands for a second
MOST_PLIES = 300  # after which a match is a draw
BEND_ELO, STEP_ELO = 30, 400  # the prior's standard deviations: of a step about the last, and about 0
BANDS = (0, 1, 8, 16, 23, TOP_SKILL)  # the report gives the mean step between each two
LEAST_MATCHES = 4  # across a step, for it to count as measured


class Player:
    """One seat's search, at whichever skill it is given."""

    def __init__(self, game):
        self.skill, self.match = 0, ""
        self._random = MoveChooser(parse_bot("random"))
        self._search = MoveChooser(parse_bot("search,hash=4"))
        self._search.translate(game)

    def forget(self):
        self._search.forget()

    def answer(self, state, turn):
        turn = replace(turn, match=self.match, skill=self.skill or None)
        chooser = self._search if self.skill else self._random
        return chooser.answer(state, turn, stop=lambda nodes: nodes >= FULL_STRENGTH_NODES)


def play_pair(game, players, lower, upper, seed):
    """Two matches with the seats swapped. Returns the upper skill's points."""
    points = 0
    for seat in (0, 1):
        players[seat].skill, players[1 - seat].skill = upper, lower
        players[0].match = players[1].match = f"{seed} {seat}"
        fixture = Fixture((0, 1), seed, random_plies=2 if lower else 0, most_plies=MOST_PLIES)
        points += play_match(game, players, fixture).score(seat)
    return points


def measure(game, pairs, seconds, skills):
    """Yield more pairs. A pairing that costs four times as much as another gets half as many."""
    players = [Player(game), Player(game)]
    pairings = [(lower, upper) for lower in skills for upper in (lower + 1, lower + 2) if upper in skills]
    counts, spent_s = Counter(), Counter()
    for pair in pairs:
        counts[pair["lower"], pair["upper"]] += 1
        spent_s[pair["lower"], pair["upper"]] += pair["seconds"]
    until_s = time.process_time() + seconds
    while (started_s := time.process_time()) < until_s:
        lower, upper = pairing = min(pairings, key=lambda each: counts[each] * spent_s[each])
        points = play_pair(game, players, lower, upper, seed=counts.total())
        took_s = time.process_time() - started_s
        counts[pairing] += 1
        spent_s[pairing] += took_s
        yield {"game": game.id, "lower": lower, "upper": upper, "points": points, "seconds": round(took_s, 4)}


def fit(pairs):
    """The Elo from each skill to the next, their covariance, and how many matches were played across each.

    It is a logistic regression by Newton's method. It takes no account of draws, which makes its errors too wide.
    """
    spans = np.array([[pair["lower"] <= step < pair["upper"] for step in range(TOP_SKILL)] for pair in pairs], float)
    points = np.array([pair["points"] for pair in pairs])
    bends = np.diff(np.eye(TOP_SKILL), axis=0)[1:]  # the step from `random` is not one of the series
    prior = bends.T @ bends * (ELO_PER_LOGIT / BEND_ELO) ** 2 + np.eye(TOP_SKILL) * (ELO_PER_LOGIT / STEP_ELO) ** 2
    logits = np.zeros(TOP_SKILL)
    for _ in range(30):
        expected = 1 / (1 + np.exp(-spans @ logits))
        covariance = np.linalg.inv(spans.T * (2 * expected * (1 - expected)) @ spans + prior)
        logits += covariance @ (spans.T @ (points - 2 * expected) - prior @ logits)
    return logits * ELO_PER_LOGIT, covariance * ELO_PER_LOGIT**2, 2 * spans.sum(axis=0)


def report(game, pairs):
    steps, covariance, matches = fit(pairs)
    print(f"{game.id}: {2 * len(pairs):,} matches in {sum(pair['seconds'] for pair in pairs):.0f} s")
    for lower, step in enumerate(steps):
        figure = f"{step:4.0f} ± {Z95 * math.sqrt(covariance[lower, lower]):3.0f}"
        is_measured = matches[lower] >= LEAST_MATCHES
        print(
            f"  {lower:2} to {lower + 1:2}  {figure if is_measured else 'not measured'}  {matches[lower]:5.0f} matches"
        )
    for lower, upper in pairwise(BANDS):
        if matches[lower:upper].min() >= LEAST_MATCHES:
            error = Z95 * math.sqrt(covariance[lower:upper, lower:upper].sum()) / (upper - lower)
            print(f"  the mean step from {lower} to {upper} is {steps[lower:upper].mean():.0f} ± {error:.0f}")


def main():
    parser = argparse.ArgumentParser(description="Measure the steps between the skills of the house bots.")
    parser.add_argument("games", nargs="*", default=builtin_names(), metavar="GAME", help="a game for two")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--bottom", type=int, default=0, help="the lowest skill that plays")
    parser.add_argument("--top", type=int, default=TOP_SKILL, help="the highest skill that plays")
    parser.add_argument("--results", type=Path, default=Path("build/levels.jsonl"))
    arguments = parser.parse_args()
    arguments.results.parent.mkdir(parents=True, exist_ok=True)
    with arguments.results.open("a+", buffering=1) as results:
        results.seek(0)
        earlier = [json.loads(line) for line in results]
        for game in map(add_game, arguments.games):
            pairs = [pair for pair in earlier if pair["game"] == game.id]
            for pair in measure(game, pairs[:], arguments.seconds, range(arguments.bottom, arguments.top + 1)):
                pairs.append(pair)
                print(json.dumps(pair), file=results)
            if pairs:
                report(game, pairs)


if __name__ == "__main__":
    main()
