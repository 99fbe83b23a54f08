import pytest

from plyhall.bots.search.deepening import think
from plyhall.bots.search.stopping import Limit
from plyhall.bots.search.table import TranspositionTable
from plyhall.games import load_game

KEY = 0xFEDC_BA98_7654_3210


@pytest.mark.parametrize("score", [0, -1, 1_300_000_000, -1_300_000_000])
def test_an_entry_reads_back_whole(score):
    table = TranspositionTable(1)
    table.store(KEY, score, 0xABCD, 255, 3, 1)
    assert table.peek(KEY)
    assert (table.score, table.move, table.depth, table.bound) == (score, 0xABCD, 255, 3)
    assert not table.peek(KEY + 1)
    assert not table.peek(0)
    assert (table.probes, table.hits) == (0, 0)


def test_a_search_counts_each_probe_and_each_hit():
    position, table = load_game("tictactoe").start().position(), TranspositionTable(1)
    reports = [think(position, Limit(depth=1), table) for _ in range(2)]
    assert [(each.table_probes, each.table_hits) for each in reports] == [(1, 0), (1, 1)]


def test_a_full_bucket_gives_up_its_cheapest_entry_and_old_entries_before_that():
    table = TranspositionTable(1)
    for offset, nodes in enumerate([1000, 2, 1000, 1000, 50]):
        table.store(KEY + offset, 0, 0, 1, 3, nodes)
    assert [table.peek(KEY + offset) for offset in range(5)] == [True, False, True, True, True]
    table.begin_search()
    for offset in range(5, 9):
        table.store(KEY + offset, 0, 0, 1, 3, 1)
    assert all(table.peek(KEY + offset) for offset in range(5, 9))
    assert table.used == 4


@pytest.mark.parametrize("other", [(8, 1, 9, 2), (7, 1, 200, 2), (7, 1, 9, 1), (-7, 2, 9, 2)])
@pytest.mark.parametrize("word", [0, 1])
def test_an_entry_that_is_torn_between_two_writes_is_not_found(other, word):
    memory = memoryview(bytearray(1 << 20))
    table, words = TranspositionTable(1, memory), memory.cast("Q")
    table.store(5, *other, 1)
    torn = words[word]
    table.store(5, 7, 1, 9, 2, 1)
    assert table.peek(5)
    words[word] = torn
    assert not table.peek(5)


def test_a_shared_table_shows_and_clears_what_another_has_stored():
    memory = memoryview(bytearray(1 << 20))
    ours, theirs = TranspositionTable(1, memory), TranspositionTable(1, memory)
    ours.begin_search()
    theirs.store(5, 7, 1, 9, 2, 1)
    assert ours.peek(5)
    assert ours.fill() > 0
    ours.clear()
    assert not theirs.peek(5)
