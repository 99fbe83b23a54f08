import random
from functools import cache
from itertools import combinations

from plyhall.ladder.tournament import matching
from plyhall.ladder.tournament.matching import most_pairs


def graph_of(count, edges):
    return {a: {b for b in range(count) if (a, b) in edges or (b, a) in edges} for a in range(count)}


def by_trying_everything(graph, vertices):
    @cache
    def most(left):
        if not left:
            return 0
        first = min(left)
        return max([most(left - {first}), *(1 + most(left - {first, other}) for other in graph[first] & left)])

    return most(frozenset(vertices))


def test_it_agrees_with_trying_everything_on_random_graphs():
    chance = random.Random(1)
    for _ in range(1500):
        count, density = chance.randint(0, 13), chance.choice([0.15, 0.25, 0.35, 0.6])
        graph = graph_of(count, {pair for pair in combinations(range(count), 2) if chance.random() < density})
        vertices = chance.sample(range(count), max(count - chance.randint(0, 2), 0))
        assert most_pairs(graph, vertices) == by_trying_everything(graph, vertices), (graph, vertices)


def test_two_large_odd_groups_leave_two_unpaired():
    """A search that backtracks would try every way to pair each group."""
    graph = graph_of(62, {(a, b) for a, b in combinations(range(62), 2) if a % 2 == b % 2})
    assert most_pairs(graph, range(62)) == 30


def test_no_tree_is_grown_where_any_two_may_meet(monkeypatch):
    monkeypatch.delattr(matching, "_Tree")
    assert most_pairs(graph_of(63, list(combinations(range(63), 2))), range(63)) == 31
