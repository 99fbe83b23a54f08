from dataclasses import replace

import pytest

from plyhall.bots.book.entries import entry_of, sources_of_evaluation
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.multiplayer.deepening import think_maxn
from plyhall.bots.search.multiplayer.vector_table import VectorTable
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import BookEntry, Turn
from plyhall.games import load_game
from plyhall.games.user.adapter import vector_position_of
from plyhall.protocol import analysis
from tests.support import needs


def search(game_name, position, depth, entry=None):
    """By a bot that has just started."""
    game = load_game(game_name)
    setup = game.read_position(position)
    turn = Turn("", game.id, setup.start, list(setup.moves), [], setup.state.turn, book_entry=entry, remember=True)
    return MoveChooser(parse_bot(f"search,depth={depth}")).search_with_book(setup.state, turn)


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
        first, entry = search(game, position, depth)
        if entry is None:
            assert (game, first.score) == ("chess", 0)
            continue
        entry = BookEntry(**analysis.BookEntry(**vars(entry)).model_dump())  # as it comes back from a server
        again, _ = search(game, position, depth, entry)
        assert (again.move, again.score, again.depth, again.nodes) == (first.move, first.score, depth, 0)
        deeper, better = search(game, position, depth + 1, entry)
        assert deeper.depth == depth + 1 == (better or deeper).depth
        with_book += deeper.nodes
        without += search(game, position, depth + 1)[0].nodes
    assert with_book < without


def test_what_was_proved_is_not_searched_again():
    proof, entry = search("connect4", "4455", 20)
    again, better = search("connect4", "4455", 40, entry)
    assert (again.win_in, again.move, again.nodes, better) == (3, proof.move, 0, None)


def test_a_loss_that_is_seen_beyond_the_horizon_is_stored_as_a_bound():
    far, bound = search("connect4", "1251216331173133746", 4)
    near, exact = search("connect4", "1251216331173133746", 12)
    assert far.win_in < near.win_in == -8
    assert (bound.bound, exact.bound) == ("upper", "exact")


def test_a_win_of_maxn_is_exact_even_when_an_earlier_search_has_made_it_shallow():
    position, table = vector_position_of(load_game("dotsandboxes,rows=1,columns=1,players=3").start()), VectorTable(1)
    _, again = (think_maxn(position, Limit(depth=9), table, mode=Mode.EXACT) for _ in range(2))
    assert abs(again.win_in) > again.depth
    assert entry_of(again, None, TranspositionTable(0), 0).bound == "exact"


def test_a_result_that_rests_on_repetition_or_on_the_moves_before_is_not_stored():
    perpetual, entry = search("chess", "6k1/6p1/8/7Q/8/8/qrr5/7K w - - 0 1", 10)
    assert (perpetual.score, entry) == (0, None)
    _, fresh = search("chess", "e4 e5", 5)
    shuffled, entry = search("chess", "e4 e5 Nf3 Nf6 Ng1 Ng8", 5, replace(fresh, score=777))
    assert (entry, shuffled.nodes > 0, shuffled.score != 777) == (None, True, True)


def test_the_evaluations_version_covers_every_compiled_part_of_the_search():
    covered = {path.relative_to(needs.ROOT).with_suffix("") for path in sources_of_evaluation(load_game("othello"))}
    compiled = [
        path
        for folder in ("bots/search", "games/fast", "games/othello")
        for path in (needs.ROOT / folder).rglob("*.pxd")
    ]
    assert {path.relative_to(needs.ROOT).with_suffix("") for path in compiled} <= covered
    assert "weights" in {path.stem for path in covered}
    assert not {"hosting", "chess"} & {part for path in covered for part in path.parts}
