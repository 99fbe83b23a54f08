import time

import pytest

from plyhall.cli.errors import WrongUsage
from plyhall.cli.moments import read_moment_ms

NEW_YEAR_MS = 1_893_456_000_000  # 2030-01-01 00:00 UTC


@pytest.mark.parametrize(
    "text", ["2029-12-31 UTC", "2029-12-31 23:59Z", "2030-01-01T0:59+01:00", " 2029-12-31t23:59:59.999 z "]
)
def test_a_day_or_a_minute_lasts_to_its_end(text):
    assert read_moment_ms(text, "--deadline") == NEW_YEAR_MS - 1


def test_a_time_from_now():
    assert read_moment_ms("2h", "--deadline") == pytest.approx(1000 * time.time() + 7_200_000, abs=5000)


@pytest.mark.parametrize("text", ["", "friday", "2030-02-30", "2030-01-01 25:00", "01/02/2030", "0001-01-01", "7"])
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(WrongUsage, match="such as"):
        read_moment_ms(text, "--deadline")
