"""Whole tournaments, as pure values."""

import random
from collections import Counter
from itertools import combinations

import pytest

from plyhall.ladder.schedule import all_against_all
from plyhall.ladder.tournament.rounds import meetings, pairings_of
from plyhall.ladder.tournament.state import NotPossible, Player, Tournament, TournamentSettings


def entered(count, rounds=None):
    """A Swiss, or without `rounds`, a round-robin."""
    system = "swiss" if rounds else "round-robin"
    terms = {"game": "connect4", "time": {"move_ms": 1000}, "rated": False, "wait_s": 60, "pause_s": 0}
    tournament = Tournament(TournamentSettings(name="Cup", owner="o", by="O", system=system, rounds=rounds, **terms))
    for number in range(count):
        tournament = tournament.enter(player(number), 64)
    return tournament


def player(number):
    return Player(str(number), str(number), bot=False)


def played(tournament, score=lambda first, second: float(first < second)):
    for pairing in tournament.undecided:
        first = score(*pairing.players)
        tournament = tournament.with_pairing(pairing.with_result(f"m{pairing.number}", (first, 1 - first)))
    return tournament


def played_out(tournament, *score):
    while tournament.status != "finished":
        tournament = played(tournament, *score).next_round()
    return tournament


def last_pairs(tournament):
    return [each.players for each in tournament.rounds[-1].pairings]


def seats_of(tournament, player):
    return "".join(str(found[1]) for each in tournament.rounds if (found := each.find(player)))


def fewest_repeats(players, met):
    if not players:
        return 0
    first, *rest = players
    best = len(players)
    for other in sorted(rest, key=lambda other: met[frozenset((first, other))]):
        best = min(best, bool(met[frozenset((first, other))]) + fewest_repeats([x for x in rest if x != other], met))
        if not best:
            break
    return best


def test_the_upper_half_meets_the_lower_and_then_winners_meet_winners():
    first = entered(8, rounds=3).start()
    assert last_pairs(first) == [(0, 4), (5, 1), (2, 6), (7, 3)]
    assert last_pairs(played(first).next_round()) == [(1, 0), (3, 2), (4, 5), (6, 7)]


@pytest.mark.parametrize("seed", range(60))
def test_a_swiss_repeats_as_few_pairings_as_can_be_and_gives_nobody_two_byes(seed):
    chance = random.Random(seed)
    tournament = entered(chance.randint(2, 8), rounds=9).start()
    while tournament.status != "finished":
        *earlier, last = tournament.rounds
        met, active = meetings(earlier), tournament.active
        seated = [each for pair in last_pairs(tournament) for each in pair]
        assert sorted(seated + [last.bye] * (last.bye is not None)) == active
        byes = [None] if last.bye is None else set(active) - {each.bye for each in earlier}
        assert last.bye in byes
        fewest = min(fewest_repeats([each for each in active if each != bye], met) for bye in byes)
        assert sum(bool(met[frozenset(pair)]) for pair in last_pairs(tournament)) == fewest
        tournament = played(tournament, lambda *_: chance.choice([0, 0.5, 1]))
        if chance.random() < 0.2:
            tournament = tournament.leave(str(chance.choice(active)))
        if chance.random() < 0.2 and len(tournament.rounds) < 9 and len(tournament.players) < 10:
            tournament = tournament.enter(player(len(tournament.players)), 64)
        tournament = tournament.next_round()


@pytest.mark.parametrize(("count", "rounds"), [(8, 4), (9, 5), (16, 7), (21, 9), (64, 15)])
def test_a_swiss_balances_the_seats(count, rounds):
    chance = random.Random(count)
    tournament = played_out(entered(count, rounds).start(), lambda *_: chance.choice([0, 0.5, 1]))
    assert (len(tournament.rounds), max(meetings(tournament.rounds).values())) == (rounds, 1)
    for seats in (seats_of(tournament, each) for each in range(count)):
        assert "000" not in seats and "111" not in seats and abs(seats.count("0") - seats.count("1")) <= 2


def test_a_swiss_ends_early_when_someone_would_need_a_second_bye():
    tournament = played_out(entered(3, rounds=5).start())
    assert [each.bye for each in tournament.rounds] == [2, 1, 0]


def test_one_who_has_won_by_forfeit_is_passed_over_for_the_bye():
    tournament = entered(4, rounds=3).start()
    assert last_pairs(tournament) == [(0, 2), (3, 1)]
    tournament = played(tournament.forfeit(tournament.undecided[1], (1,)), lambda *_: 1.0).leave("2")
    tournament = played(tournament.enter(player(4), 64).next_round())  # the newcomer has this bye
    assert (tournament.rounds[1].bye, last_pairs(tournament)) == (4, [(3, 0)])
    assert tournament.next_round().rounds[2].bye == 0  # though 3 has fewer points


def test_the_table_for_six_is_bergers():
    written = [" ".join(f"{a + 1}-{b + 1}" for a, b in pairs) for pairs in all_against_all(6)]
    assert written == ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]


@pytest.mark.parametrize("count", range(2, 21))
def test_in_a_round_robin_everyone_meets_once_in_balanced_seats(count):
    tournament = entered(count)
    assert tournament.planned_rounds == count - 1 + count % 2
    tournament = played_out(tournament.start())
    assert len(tournament.rounds) == count - 1 + count % 2
    assert meetings(tournament.rounds) == Counter(map(frozenset, combinations(range(count), 2)))
    for seats in (seats_of(tournament, each) for each in range(count)):
        assert abs(seats.count("0") - seats.count("1")) <= 1


@pytest.mark.parametrize("count", range(3, 10))
@pytest.mark.parametrize("after", [1, 2, 3])
def test_a_late_entrant_to_a_round_robin_meets_everyone(count, after):
    tournament = entered(count).start()
    for _ in range(after - 1):
        tournament = played(tournament).next_round()
    tournament = played_out(tournament.enter(player(count), 64))
    assert meetings(tournament.rounds) == Counter(map(frozenset, combinations(range(count + 1), 2)))
    assert len(tournament.rounds) <= after + count + 1
    assert [each.number for each in pairings_of(tournament.rounds)] == list(range(count * (count + 1) // 2))


def test_entries_have_limits():
    with pytest.raises(NotPossible, match="full, with 20 players"):
        entered(21)
    with pytest.raises(NotPossible, match="the last round has begun"):
        entered(2, rounds=1).start().enter(player(2), 64)
    with pytest.raises(NotPossible, match="at least 2 players"):
        entered(1).start()
    with pytest.raises(NotPossible, match="O has removed 1"):
        entered(2).leave("1", for_good=True).enter(player(1), 64)


def test_a_pairing_whose_matches_are_aborted_twice_is_a_draw():
    once = entered(2).start().undecided[0].with_result("a", None)
    assert (once.is_waiting, once.with_result("b", None).scores) == (True, (0.5, 0.5))


def test_a_match_that_is_voided_after_its_round_counts_as_a_forfeit_by_both():
    tournament = played(entered(4, rounds=3).start()).next_round()
    after = tournament.void(tournament.rounds[0].pairings[0])
    assert after.rounds[1] == tournament.rounds[1]
    assert [card[0][:2] for card in after.cards()] == [
        ("forfeit loss", 0),
        ("played", 1),
        ("forfeit loss", 0),
        ("played", 0),
    ]
