from plyhall.cli.options import read_time
from plyhall.cli.terminal.output import plain
from plyhall.protocol import Budget, MoveTime


def test_times_are_read_with_their_units():
    assert read_time("0.25S", None) == MoveTime(move_ms=250)
    assert read_time(None, "5m + 3s") == Budget(base_ms=300_000, increment_ms=3000)
    assert read_time(None, "1h") == read_time(None, "60min+0") == Budget(base_ms=3_600_000, increment_ms=0)


def test_other_peoples_text_cannot_steer_the_terminal():
    assert plain("a\x1b[2J\x9b\u202eb\r\nZoë") == "a\ufffd[2J\ufffd\ufffdb  Zoë"
