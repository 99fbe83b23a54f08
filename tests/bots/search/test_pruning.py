from plyhall.bots.search.alphabeta import Mode
from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game
from tests.support.playouts import playout

CHESS = load_game("chess")
MIDDLEGAME = CHESS.start("r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R w KQ")


def search(depth, mode, **hooks):
    position = MIDDLEGAME.position()
    for name, value in hooks.items():
        setattr(position, name, value)
    return think(position, Limit(depth=depth), TranspositionTable(1), mode=mode)


def test_pruning_reaches_a_depth_in_under_half_the_nodes():
    assert 2 * search(9, Mode.FULL).nodes < search(9, Mode.FULL, futility_margin=0).nodes


def test_only_the_full_search_prunes_or_learns_replies():
    for mode in (Mode.PLAIN, Mode.EXACT):
        hooked, bare = search(4, mode), search(4, mode, futility_margin=0, has_continuation_history=False)
        assert (hooked.score, hooked.nodes) == (bare.score, bare.nodes)


def test_a_mate_that_the_pruned_search_claims_is_real():
    claims = 0
    for seed in range(6):
        for state in playout(CHESS.start(), seed)[20:120:2]:
            if state.is_over():
                continue
            plies = think(state.position(), Limit(depth=5), TranspositionTable(1)).win_in
            if plies is not None and abs(plies) <= 5:
                claims += 1
                exact = think(state.position(), Limit(depth=abs(plies)), TranspositionTable(1), mode=Mode.EXACT).win_in
                assert exact is not None and exact * plies > 0, state
    assert claims >= 10


def test_what_a_search_learns_serves_the_next_until_the_table_is_cleared():
    def nodes(table):
        return think(MIDDLEGAME.position(), Limit(depth=7), table).nodes

    table = TranspositionTable(0)  # which holds no positions, so that only the lessons can tell
    fresh = nodes(table)
    assert nodes(table) != fresh
    table.clear()
    assert nodes(table) == fresh
