"""What the leader of a Monte Carlo search makes of its followers' findings."""

from plyhall.bots.search.montecarlo.pooling import Pool, findings_of
from plyhall.bots.search.montecarlo.report import report_of
from plyhall.bots.search.montecarlo.search import MonteCarlo
from plyhall.bots.search.stopping import Limit, Stopwatch
from plyhall.games import load_game
from plyhall.games.user.adapter import vector_position_of
from tests.bots.search.test_users_games import Hoard


def simulated(search, nodes):
    search.run(nodes, Stopwatch(Limit()).poll)
    return search


def visits(search):
    return {each.move: each.visits for each in report_of(search, 0).candidates}


def test_each_simulation_counts_once_for_its_own_move():
    ours, theirs = (simulated(MonteCarlo(load_game("connect4").start().position(), 1, seed), 2000) for seed in (1, 2))
    alone, pool = visits(ours), Pool(ours, lambda: {1: findings_of(theirs)})
    pool.gather()
    simulated(theirs, 6000)
    pool.gather()
    pool.gather()
    assert visits(ours) == {move: count + visits(theirs)[move] for move, count in alone.items()}


def test_a_leader_with_no_simulations_of_its_own_takes_their_view():
    ours, theirs = (MonteCarlo(load_game("connect4").start().position(), 1, seed) for seed in (1, 2))
    Pool(ours, lambda: {1: findings_of(simulated(theirs, 50_000))}).gather()
    assert set(report_of(ours, 0).candidates) == set(report_of(theirs, 0).candidates)


def test_a_followers_better_line_becomes_the_record_in_a_solo_game():
    ours, theirs = (
        simulated(MonteCarlo(vector_position_of(Hoard(1)), 1, seed), nodes) for seed, nodes in ((1, 30), (2, 5000))
    )
    assert report_of(ours, 0).score < report_of(theirs, 0).score
    Pool(ours, lambda: {1: findings_of(theirs)}).gather()
    assert report_of(ours, 0).pv == report_of(theirs, 0).pv
