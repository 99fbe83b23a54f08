"""Standings, against figures that were worked out on paper from the rules in docs/reference/tournaments.md."""

from itertools import count

from plyhall.ladder.tournament.ranking import standings
from plyhall.ladder.tournament.rounds import Pairing, Round
from plyhall.ladder.tournament.state import Player, Tournament, TournamentSettings

NAMES = "ABCDEF"
RESULTS = {">": (1, 0), "=": (0.5, 0.5), "<": (0, 1), "?": None}
FORFEITS = {"+": (1,), "-": (0,), "x": (0, 1)}


def table(system, *rounds):
    """A round is written as in `A>B C=D E`, where a lone letter has the bye. `A+B` is a win for A by forfeit."""
    numbers = count()

    def pairing(first, result, second):
        number, players = next(numbers), (NAMES.index(first), NAMES.index(second))
        if result in FORFEITS:
            return Pairing(number, players, FORFEITS[result])
        return Pairing(number, players, (), f"m{number}", RESULTS[result])

    def round_of(text):
        bye = next((NAMES.index(word) for word in text.split() if len(word) == 1), None)
        return Round(tuple(pairing(*word) for word in text.split() if len(word) == 3), bye)

    terms = {"game": "chess", "time": {"move_ms": 1}, "rated": False, "wait_s": 1, "pause_s": 0, "rounds": None}
    settings = TournamentSettings(name="Cup", owner="o", by="O", system=system, **terms)
    players = tuple(Player(name, name, False) for name in NAMES if name in "".join(rounds))
    rows = standings(Tournament(settings, players, tuple(map(round_of, rounds))))
    return [(row.rank, NAMES[row.player], row.points, row.buchholz, row.sonneborn_berger) for row in rows]


def test_a_swiss_in_which_every_round_is_played():
    assert table("swiss", "A>D B=E C>F", "A=C B>D E<F", "A>B C<E D=F") == [
        (1, "A", 2.5, 0.5 + 1.5 + 1.5, 0.5 + 0.75 + 1.5),
        (2, "C", 1.5, 1.5 + 2.5 + 1.5, 1.5 + 1.25),
        (3, "E", 1.5, 1.5 + 1.5 + 1.5, 0.75 + 1.5),
        (4, "B", 1.5, 1.5 + 0.5 + 2.5, 0.75 + 0.5),
        (5, "F", 1.5, 1.5 + 1.5 + 0.5, 1.5 + 0.25),
        (6, "D", 0.5, 2.5 + 1.5 + 1.5, 0.75),
    ]


def test_a_swiss_with_a_bye_a_forfeit_a_withdrawal_and_a_late_entry():
    # D forfeits in round 2 and is gone. F enters for round 3. Their opponents count D as 0 + ½ + ½, and F as its 1½.
    # A dummy has the player's own points: at most 2, half of the four rounds, or in a forfeit, at most the opponent's.
    assert table("swiss", "A>C B>D E", "A=B E+D C", "A>E B=F C", "B<C F>E A") == [
        (1, "A", 3.5, 3 + 2 + 2 + 2, 3 + 1 + 2 + 2),
        (2, "C", 3, 3.5 + 2 + 2 + 2, 2 + 2 + 2),
        (3, "B", 2, 1 + 3.5 + 1.5 + 3, 1 + 1.75 + 0.75),
        (4, "E", 2, 2 + 1 + 3.5 + 1.5, 2 + 1),
        (5, "F", 1.5, 1.5 + 1.5 + 2 + 2, 1 + 2),
        (6, "D", 0, 2 + 0 + 0 + 0, 0),
    ]


def test_a_missed_round_is_a_draw_for_opponents_only_if_no_return_follows():
    stays_away, comes_back = (table("swiss", "A>B C>D", "A>C", last)[0] for last in ("A>D", "A>D B<C"))
    assert stays_away[:4] == (1, "A", 3, 1 + 1.5 + 0)
    assert comes_back[:4] == (1, "A", 3, 0 + 2 + 0)


def test_a_round_robin_counts_a_forfeit_like_any_result_and_a_free_round_as_nothing():
    assert table("round-robin", "A>B", "C+A", "B=C") == [
        (1, "C", 1.5, None, 1 + 0.25),
        (2, "A", 1, None, 0.5),
        (3, "B", 0.5, None, 0.75),
    ]


def test_players_who_are_level_in_everything_share_a_rank():
    assert [row[:2] for row in table("swiss", "A>C B>D")] == [(1, "A"), (1, "B"), (3, "C"), (3, "D")]


def test_a_running_match_and_a_double_forfeit_earn_nothing():
    assert {row[2:] for row in table("swiss", "A?B CxD")} == {(0, 0, 0)}
