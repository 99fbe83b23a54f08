"""The outcomes of rolls stay marked through every format."""

import json
from pathlib import Path

import pytest

from plyhall.games import add_game
from plyhall.records.writing import write_match
from tests.records.samples import records, refusal, resigned

EXAMPLES = Path(__file__).parents[2] / "examples"
LINES = {
    "pig": ("roll 3 roll 1 roll 6 hold", [1, 3, 5]),
    "ur": ("2 e1c1 0 pass 4 c1b2 1 e3d3 0", [0, 2, 4, 6, 8]),
    "2048": ("a1=2 c1=4 up d1=2", [0, 1, 3]),
}


def rolls_in(record):
    return [ply for ply, how in enumerate(record.plies) if how.chance]


@pytest.mark.parametrize("name", LINES)
def test_the_rules_mark_the_outcomes_in_a_line_and_each_format_keeps_them(name):
    game, (line, rolls) = add_game(str(EXAMPLES / f"{name}.py")).id, LINES[name]
    (record,) = records(line, game)
    assert (record.moves, rolls_in(record)) == (line.split(), rolls)
    for format in ("pgn", "jsonl"):
        (again,) = records(write_match(record, format), game)
        assert (again.moves, again.plies) == (record.moves, record.plies)


def test_a_missing_mark_is_set_and_a_wrong_one_is_refused():
    game = add_game(str(EXAMPLES / "pig.py")).id
    fields = records("roll 3 hold", game)[0].model_dump()
    assert rolls_in(records(json.dumps(fields | {"plies": [{}] * 3}), game)[0]) == [1]
    wrong = json.dumps(fields | {"plies": [{}, {}, {"chance": True}]})
    assert "move 3 has `chance`, but by the rules no roll is due" in refusal(wrong, game).reason
    in_chess = json.dumps(resigned("e2e4").model_dump() | {"plies": [{"chance": True}]})
    assert "move 1 has `chance`" in refusal(in_chess).reason


@pytest.mark.parametrize(
    ("name", "movetext"),
    [
        ("pig", "1. roll 3 roll 1 2. roll 6 hold *"),
        ("ur", "1. 2 e1c1 0 pass 2. 4 c1b2 1 e3d3 3. 0 *"),
        ("2048", '1. "a1=2" "c1=4" up 2. "d1=2" *'),
    ],
)
def test_pgn_numbers_the_moves_and_not_the_outcomes(name, movetext):
    (record,) = records(LINES[name][0], add_game(str(EXAMPLES / f"{name}.py")).id)
    assert write_match(record, "pgn").strip().splitlines()[-1] == movetext
