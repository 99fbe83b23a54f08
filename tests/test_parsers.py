import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.parsers import PARSERS

AWKWARD = ["9" * 20, "9" * 5000, "1e999", "nan", "-", "0", "²", "٣", "İ", "\0", "\n", "\x85", "\ufeff", "[" * 2000]
PATCHES = st.sampled_from([*AWKWARD, *" \"'\\,;:=.%~/@[](){}"]).map(str.encode) | st.binary(max_size=3)
EDITS = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 6), PATCHES), min_size=1, max_size=3)


@pytest.mark.parametrize("name", PARSERS)
def test_the_samples_are_good_so_that_damage_to_them_reaches_deep(name):
    assert all(PARSERS[name].read(sample) for sample in PARSERS[name].samples)


@pytest.mark.slow
@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=60)
@given(which=st.integers(0, 11), edits=EDITS)
def test_damaged_input_is_read_or_refused(name, which, edits):
    parser = PARSERS[name]
    data = parser.samples[which % len(parser.samples)]
    for place, cut, patch in edits:
        place %= len(data) + 1
        data = data[:place] + patch + data[place + cut :]
    parser.attempt(data)
