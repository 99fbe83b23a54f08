from plyhall.bots.analysis.review import review
from plyhall.games import add_game, load_game
from tests.support import needs


def reviewed(game, line):
    plies = {step.ply: step.review for step in review(game, None, list(game.read_position(line).moves))}
    return [plies[ply] for ply in range(len(plies))]


def test_a_review_finds_the_moves_that_change_the_result():
    """After a corner only the centre draws. X then lets the win go, and O blunders again."""
    plies = reviewed(load_game("tictactoe"), "a1 a2 b3 c1 b2 c3 b1")
    assert [ply.verdict for ply in plies] == [None, "blunder", "blunder", "blunder", None, None, None]
    assert (plies[1].pv[0], plies[1].note, plies[1].played.win_in) == ("b2", "This loses by force. b2 was better.", -6)
    assert plies[2].note.endswith(" won by force.")
    assert (plies[6].played.win_in, plies[6].note) == (1, "Won by force.")


def test_a_review_of_a_game_that_is_not_zero_sum_goes_by_each_seats_utility():
    game = add_game(str(needs.ROOT / "examples/prisoners.py"))
    silent = next(move for move in game.initial.moves() if "confess" not in move)
    first, second = reviewed(game, f"{silent} {silent}")
    assert (first.verdict is not None, second.verdict is not None) == (True, True)
    assert "confess" in second.pv[0]
    assert second.best.score > second.played.score
