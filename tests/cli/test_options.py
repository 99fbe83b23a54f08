import pytest

from plyhall.cli.errors import WrongUsage
from plyhall.cli.options import read_time
from plyhall.cli.terminal.output import plain
from plyhall.protocol import Budget, MoveTime


def test_times_are_read_with_their_units():
    assert read_time("0.25S", None) == MoveTime(move_ms=250)
    assert read_time(None, "5m + 3s") == Budget(base_ms=300_000, increment_ms=3000)
    assert read_time(None, "1h") == read_time(None, "60min+0") == Budget(base_ms=3_600_000, increment_ms=0)


def test_a_clock_may_have_a_period_of_moves():
    assert read_time(None, "40/60s") == Budget(base_ms=60_000, increment_ms=0, moves=40)
    assert str(read_time(None, "40 / 90m + 30s")) == "40/90m+30s"


@pytest.mark.parametrize(
    ("text", "words"),
    [("0/60s", "1 to 1,000 moves"), ("x/1s", "moves"), ("40/60", "with a unit"), ("40/60+1", "40/60m.1s or 40/60s.1s")],
)
def test_a_faulty_clock_is_explained(text, words):
    with pytest.raises(WrongUsage, match=words):
        read_time(None, text)


def test_other_peoples_text_cannot_steer_the_terminal():
    assert plain("a\x1b[2J\x9b\u202eb\r\nZoë") == "a\ufffd[2J\ufffd\ufffdb  Zoë"
