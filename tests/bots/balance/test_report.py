"""Reports of made-up matches."""

import random

from plyhall.bots.balance import wording
from plyhall.bots.balance.plan import make_plan
from plyhall.bots.balance.report import Tally
from plyhall.bots.balance.survey import FirstChoice, Survey
from plyhall.bots.selfplay.match import Fixture, Result
from plyhall.games import load_game

FIRST_MOVES = {str(number): str(number) for number in range(20)}
SURVEY = Survey(["A", "B"], True, False, 30, 7, 1000, None, True, FirstChoice(0, 0, FIRST_MOVES, None, {}))


def match(moves, winner, seating=(0, 0), seed=0, first_move=None, opening=0):
    utilities = {0: (1, -1), 1: (-1, 1), None: (0, 0)}[winner]
    fixture = Fixture(seating, seed, first_move=first_move)
    return Result(fixture, "", tuple(map(str, moves)), (2,) * len(moves), opening, utilities, False, 0)


def report_of(results):
    return Tally(load_game("connect4"), make_plan(SURVEY, 60, 1600, None), results).report("search")


def test_one_match_played_a_hundred_times_shows_no_advantage():
    report = report_of([match([1, 2, 3], 0)] * 100)
    assert (report.wins, report.independent_matches, report.seats[0].is_favoured) == ([100, 0], 1, False)
    assert "too few different matches" in " ".join(wording.cautions(report))


def test_a_hundred_different_wins_do():
    assert report_of([match([1, number], 0) for number in range(100)]).seats[0].is_favoured


def test_an_opening_in_another_order_is_the_same_match():
    assert report_of([match([1, 2, 3, 9], 0, opening=3), match([3, 2, 1, 9], 0, opening=3)]).independent_matches == 1


def test_a_given_first_move_does_not_count_for_the_seats():
    report = report_of([match([1], None), match([2], 1, first_move="2")])
    assert (report.matches, report.wins, report.draws) == (1, [0, 0], 1)
    assert {each.move: each.score.mean for each in report.first_moves if each.score} == {"1": 0.5, "2": 0}


def test_equal_first_moves_are_seldom_said_to_differ():
    rng = random.Random(1)
    studies = [[match([number % 20, number], rng.randrange(2)) for number in range(400)] for _ in range(40)]
    assert sum(report_of(each).first_moves_differ for each in studies) <= 4


def test_one_lucky_match_does_not_make_the_best_move():
    results = [match([move, n], int(n >= wins)) for move, wins in ((1, 36), (2, 4)) for n in range(40)]
    report = report_of([*results, match([3], 0)])
    assert (report.first_moves[0].move, report.first_moves[-1].move, report.first_moves_differ) == ("1", "2", True)


def test_a_duel_counts_only_when_both_seatings_are_played():
    """The first seat always wins, which says nothing for deeper thought."""
    duels = [match([1], 0, (2, 1), seed=1), match([2], 0, (1, 2), seed=1), match([3], 0, (2, 1), seed=2)]
    (duel,) = report_of([match([1], 0), *duels]).duels
    assert (duel.nodes, duel.against_nodes, duel.matches, duel.score.mean) == (400, 100, 2, 0.5)
