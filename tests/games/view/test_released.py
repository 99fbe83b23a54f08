"""What the release 66f299b drew is drawn the same now.

released/drawn.jsonl has that release's own output, for each match in tests/storage/released/ and for games that were
written for it: the `view` on the wire, the terminal's `text`, and the `places` that its browser client made.
"""

import json
from pathlib import Path

import pytest

from plyhall.games import add_game
from plyhall.games.view import describe
from tests.games.view.test_wire import drawn
from tests.support import needs

RELEASED = [json.loads(line) for line in (Path(__file__).parent / "released/drawn.jsonl").read_text().splitlines()]
each_case = pytest.mark.parametrize("case", RELEASED, ids=lambda case: Path(case["game"]).name)


def states_of(case):
    game = add_game(f"{needs.ROOT}/{case['game']}" if "/" in case["game"] else case["game"])
    return game.replay(None, case["moves"])


@each_case
def test_the_wire_has_the_same_view(case):
    states, moves = states_of(case), case["moves"]
    view = describe(states[-1], (states[-2], moves[-1]) if moves else None)
    assert json.dumps(view, sort_keys=True) == json.dumps(case["view"], sort_keys=True)


@each_case
def test_the_terminal_has_the_same_text_except_for_seats_letters_and_marks(case):
    text = drawn(states_of(case)[-1])
    if case["game"].endswith("fenced=false"):
        board = case["text"].replace("12  1  2", "12  X  O").replace("ab ", "ab+")
        assert text == board + "\nX Player 1: 1\nO Player 2: none\n+ in check"
    elif not case["game"].endswith("fences.py"):  # whose edges that release did not draw
        assert text == case["text"]
