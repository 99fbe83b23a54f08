"""Random games as users might write them, and a brute-force oracle to hold the referee and the search to.

    python benchmarks/interpreted.py tests/bots/search/oracle.py SEEDS

runs them with every threshold of the search made small. The compiled search has those built in.
"""

import math
import random
import sys
from collections import Counter
from dataclasses import dataclass

from plyhall.bots.chooser import MoveChooser
from plyhall.bots.search import scores
from plyhall.bots.search.solving import listing
from plyhall.bots.search.solving.solver import Solver
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import Game, State
from plyhall.games.user import rule_cache
from plyhall.games.user.scoring import margins
from plyhall.records.playing import Seat
from plyhall.server.play.match import Match
from plyhall.server.play.terms import Terms

SIZES = [
    (1,),
    (1, 2, 10),
    (0.001, 0.0010001, 0.25),
    (5000, 5001, 5002, 5003),
    (10**9, 10**9 + 1, 3),
    (1e30, 2e30, 3e30),
]


@dataclass(frozen=True)
class Sword:
    place: int


@dataclass(frozen=True)
class Stick:
    place: int


@dataclass(frozen=True)
class Hand:
    """Places come in twos, which differ only in the class of the piece in here."""

    piece: Sword | Stick


class Plan:
    """A game as tables. Each place leads only to later ones, some of them by a long road of forced moves."""

    def __init__(self, seed, longest_road):
        chance = random.Random(seed)
        self.players = chance.choice([1, 2, 2, 2, 3])
        self.zero_sum = self.players == 2 and chance.random() < 0.8
        self.nested, self.own_end, self.evaluates, declares = (chance.random() < 0.5 for _ in range(4))
        count, sizes = chance.randint(5, 16), chance.choice(SIZES)
        lengths = chance.choice([[0], [0, 0, 0, 1], [0] * 6 + [longest_road]])
        self.turns = [chance.randrange(self.players) for _ in range(count)]
        self.roads, self.utilities = [], {}
        for place in range(count):
            ends = place >= count - 3 or (place > 2 and chance.random() < 0.25)
            later = range(place + 1, min(place + 7, count))
            onward = [] if ends else chance.sample(later, min(len(later), chance.randint(1, 4)))
            self.roads.append({f"to{each}": (each, chance.choice(lengths)) for each in onward})
            if onward and chance.random() < 0.2:  # a road that can be joined anywhere, which the table chains together
                self.roads[place] |= {f"join{steps}": (onward[0], steps) for steps in range(min(longest_road, 40))}
            if ends:
                numbers = [chance.choice(sizes) * chance.choice([1, 1, -1, -1, 0]) for _ in range(self.players)]
                self.utilities[place] = (numbers[0], -numbers[0]) if self.zero_sum else tuple(numbers)
        self.max_utility = max(map(max, self.utilities.values())) if declares else math.inf

    def rules(self):
        plan = self

        @dataclass(frozen=True)
        class Rules(State):
            at: object = Hand(Sword(0)) if plan.nested else 0
            steps: int = 0  # to go on the road to it

            players, zero_sum, max_utility = plan.players, plan.zero_sum, plan.max_utility

            @property
            def place(self):
                return 2 * self.at.piece.place + isinstance(self.at.piece, Stick) if plan.nested else self.at

            @property
            def turn(self):
                return (plan.turns[self.place] + self.steps) % plan.players

            def moves(self):
                return ["walk"] if self.steps else list(plan.roads[self.place]) or ["again"] * plan.own_end

            def play(self, move):
                if move == "again":
                    return Rules()
                place, steps = (self.place, self.steps - 1) if self.steps else plan.roads[self.place][move]
                return Rules(Hand((Sword, Stick)[place % 2](place // 2)) if plan.nested else place, steps)

            def utility(self, seat):
                return plan.utilities[self.place][seat]

        if plan.own_end:
            Rules.is_over = lambda self: not self.steps and self.place in plan.utilities
        if plan.evaluates:
            Rules.evaluate = lambda self, seat: (self.place * 7 + seat) % 5 - 2
        return Rules

    def outcomes(self):
        """For each place, each move's utilities and plies under max^n. It reads the tables, and asks no state."""
        best, options = {place: (each, 0) for place, each in self.utilities.items()}, {}
        for place in reversed(range(len(self.roads))):
            if roads := self.roads[place]:
                seat = self.turns[place]
                options[place] = {move: (best[to][0], best[to][1] + 1 + steps) for move, (to, steps) in roads.items()}
                utilities = max((each for each, _ in options[place].values()), key=lambda each: each[seat])
                lengths = [plies for each, plies in options[place].values() if each == utilities]
                best[place] = utilities, max(lengths) if max(utilities) > utilities[seat] else min(lengths)
        return best, options


def check_seed(seed, longest_road, seen):
    """`seen` counts the kinds of answer, so that a test can tell that each was met."""
    plan = Plan(seed, random.Random(seed).randint(longest_road // 2, longest_road))
    start, (best, options) = plan.rules()(), plan.outcomes()
    solver, chooser = Solver(start, 6), MoveChooser(parse_bot("search,hash=1,nodes=1500"))
    seats = tuple(Seat(f"p{seat}", f"P{seat}", True) for seat in range(plan.players))
    match, chance = Match.create("m", Terms(Game("plan", "1", start), None), seats), random.Random(seed)
    while match.result is None:
        state = match.state
        if not state.steps:
            assert (match.turn, match.legal) == (plan.turns[state.place], list(plan.roads[state.place]))
            check_solution(solver.solve(state), state, best[state.place], options[state.place], seen)
            turn = Turn("m", "plan", None, list(match.moves), match.legal, match.turn)
            if plan.zero_sum or plan.players == 1:  # otherwise the bot breaks ties in its own way
                for nodes in (*sorted(chance.sample(range(1, 60), 3)), 1500):  # so that some stop within a depth
                    report = chooser.search(state, turn, lambda _: None, lambda visited, most=nodes: visited >= most)
                    check_report(report, state, best[state.place], options[state.place], seen)
        match = match.begin_turn(0).move(match.turn, match.ply, chance.choice(match.legal), now_ms=0)
    assert (match.result.reason, match.state.steps) == ("rules", 0)
    utilities = plan.utilities[match.state.place]
    assert tuple(match.result.utilities) == utilities
    assert solver.solve(match.state).score == utilities[match.state.turn]


def check_solution(solution, state, best, options, seen):
    (utilities, plies), seat = best, state.turn
    if not solution.proved:
        seen["not proved"] += 1
        if solution.score is not None:  # a forced loss is the most that the seat can get, and all else the least
            is_loss = solution.score < 0 and solution.line is None
            assert solution.score >= utilities[seat] if is_loss else solution.score <= utilities[seat]
        return
    assert solution.score == utilities[seat] == options[solution.move][0][seat]
    rival = max(utilities[:seat] + utilities[seat + 1 :], default=utilities[seat])
    if solution.win_in is not None:
        assert solution.win_in == math.copysign(plies, utilities[seat] - rival)
        assert options[solution.move][1] == plies
    if solution.line is not None:
        assert solution.line.utilities == utilities
    seen["too far to count" if solution.win_in is None and rival != utilities[seat] else "proved"] += 1
    seen["past the longest line"] += plies > scores.MOST_PLIES


def check_report(report, state, best, options, seen):
    (utilities, plies), own = best, best[0][state.turn]
    if not report.proved:
        return
    chosen = options[report.move][0][state.turn]
    assert sign(report.score) == sign(own) == sign(chosen)
    seen[report.bound or "exact"] += 1
    if report.bound is None:
        assert chosen == own
        assert report.win_in in (None, sign(own) * plies)
        assert report.values in ((), utilities)


def sign(number):
    return (number > 0) - (number < 0)


def check_seeds(seeds, longest_road):
    seen = Counter()
    for seed in seeds:
        try:
            check_seed(seed, longest_road, seen)
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
    return seen


def make_thresholds_small():
    scores.MOST_PLIES, scores.STEP = 6, 16
    listing.LONGEST_LINE, listing.FORKS = 12, 2
    rule_cache.SLOTS, rule_cache.RING = 16, 8
    margins.to_margin = lambda size: 1 + (size > 4000)


if __name__ == "__main__":
    assert scores.__file__.endswith(".py"), "run it through benchmarks/interpreted.py"
    make_thresholds_small()
    print(*sorted(+check_seeds(range(int(sys.argv[1])), 36)), sep="\n")
