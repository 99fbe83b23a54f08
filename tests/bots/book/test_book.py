import pytest

from plyhall.bots.analysis.review import review
from plyhall.bots.book.entries import entry_of, sources_of_evaluation
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.multiplayer.deepening import think_maxn
from plyhall.bots.search.multiplayer.vector_table import VectorTable
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import add_game, load_game
from plyhall.games.user.adapter import vector_position_of
from plyhall.protocol.analysis import BookEntry, ReviewedPly
from tests.support import needs


def study(game_name, position, depth, finding=None):
    """By a bot that has just started."""
    game = load_game(game_name)
    setup = game.read_position(position)
    turn = Turn("", game.id, setup.start, list(setup.moves), [], setup.state.turn, finding=finding, remember=True)
    return MoveChooser(parse_bot(f"search,depth={depth}")).study(setup.state, turn, lambda _: None, None)


@pytest.mark.parametrize(
    ("game", "positions", "depth"),
    [
        ("connect4", ["", "44", "4453", "3345"], 11),
        ("othello", ["f5d6", "f5f6e6f4", "f5d6c3d3c4"], 8),
        ("chess", ["e4 e5", "d4 d5 c4", "e4 c5 Nf3 d6 d4"], 8),
        ("dotsandboxes,rows=3,columns=3", ["a1-b1 b2-c2", "a1-a2 c3-c4 b2-b3"], 6),
    ],
)
def test_a_stored_search_is_given_at_once_and_makes_the_next_depth_cheaper(game, positions, depth):
    with_book = without = 0
    for position in positions:
        first, finding = study(game, position, depth)
        if finding is None:
            assert (game, first.score) == ("chess", 0)
            continue
        finding = BookEntry(**finding).model_dump()
        again, _ = study(game, position, depth, finding)
        assert (again.move, again.score, again.depth, again.nodes) == (first.move, first.score, depth, 0)
        deeper, better = study(game, position, depth + 1, finding)
        assert deeper.depth == depth + 1 == (better or vars(deeper))["depth"]
        with_book += deeper.nodes
        without += study(game, position, depth + 1)[0].nodes
    assert with_book < without


def test_what_was_proved_is_not_searched_again():
    proof, finding = study("connect4", "4455", 20)
    again, better = study("connect4", "4455", 40, finding)
    assert (again.win_in, again.move, again.nodes, better) == (3, proof.move, 0, None)


def test_a_loss_that_is_seen_beyond_the_horizon_is_stored_as_a_bound():
    far, bound = study("connect4", "1251216331173133746", 4)
    near, exact = study("connect4", "1251216331173133746", 12)
    assert far.win_in < near.win_in == -8
    assert (bound["bound"], exact["bound"]) == ("upper", "exact")


def test_a_win_of_maxn_is_exact_even_when_an_earlier_search_has_made_it_shallow():
    position, table = vector_position_of(load_game("dotsandboxes,rows=1,columns=1,players=3").start()), VectorTable(1)
    _, again = (think_maxn(position, Limit(depth=9), table, mode=Mode.EXACT) for _ in range(2))
    assert abs(again.win_in) > again.depth
    assert entry_of(again, None, TranspositionTable(0), 0)["bound"] == "exact"


def test_a_result_that_rests_on_repetition_or_on_the_moves_before_is_not_stored():
    perpetual, finding = study("chess", "6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1", 10)
    assert (perpetual.score, finding) == (0, None)
    _, fresh = study("chess", "e4 e5", 5)
    shuffled, finding = study("chess", "e4 e5 Nf3 Nf6 Ng1 Ng8", 5, fresh | {"score": 777})
    assert (finding, shuffled.nodes > 0, shuffled.score != 777) == (None, True, True)


def reviewed(game, line):
    plies = {ply: ReviewedPly(**each) for ply, each, _ in review(game, None, list(game.read_position(line).moves))}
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


def test_the_evaluations_version_covers_every_compiled_part_of_the_search():
    covered = {path.relative_to(needs.ROOT).with_suffix("") for path in sources_of_evaluation(load_game("othello"))}
    compiled = [
        path for folder in ("bots", "games/fast", "games/othello") for path in (needs.ROOT / folder).rglob("*.pxd")
    ]
    assert {path.relative_to(needs.ROOT).with_suffix("") for path in compiled} <= covered
    assert "weights" in {path.stem for path in covered}
    assert not {"hosting", "chess"} & {part for path in covered for part in path.parts}
