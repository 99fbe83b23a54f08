import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.games import builtin_names
from plyhall.records import PlyRecord
from plyhall.records.reading import ReadMatch
from plyhall.records.writing import FORMATS, write_match
from tests.records.samples import played, read, records, refusal, resigned

RECORD = resigned("e2e4").model_dump()


def changed(**changes):
    return json.dumps(RECORD | changes) + "\n"


@pytest.mark.parametrize("game", builtin_names())
def test_a_record_comes_back_unchanged(game):
    record = played(game, tags={"Note": "a\u2028b\x85c\n\ufeff\x1a😀"}, ladder="week 1", seed=2**63 - 1, voided=True)
    text = write_match(record, "jsonl")
    assert len(text.splitlines()) == 1
    assert records(text * 2) == [record] * 2


@pytest.mark.parametrize("changes", [{"game": "nim,heaps=4"}, {"rules_version": "0"}])
def test_a_record_whose_rules_are_not_here_is_not_replayed(changes):
    assert records(changed(moves=["take 3"], **changes))[0].moves == ["take 3"]


def test_a_running_match_comes_back_ended_for_an_unknown_reason():
    (record,) = records(changed(reason=None, scores=None, started_at="2025-01-31 13:00:00+01:00"))
    assert (record.reason, record.scores, record.started_at) == ("unknown", None, "2025-01-31T12:00:00.000Z")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": 2}, "'format'"),
        ({"rated": "yes"}, "'rated'"),
        ({"match": "../x"}, "match must be"),
        ({"match": ""}, "match must be"),
        ({"source": "dream"}, "source must be"),
        ({"game": "Chess"}, "in full, as chess"),
        ({"moves": ["e4"]}, "move 1: 'e4' is not legal"),
        ({"start": "8/8/8 w"}, "8 ranks"),
        ({"plies": []}, "plies must be"),
        ({"plies": [{}] * 200_000}, "20,000 plies"),
        ({"players": ["a", "b", "c"], "versions": [None] * 3, "scores": None}, "2 names"),
        ({"players": ["a\0", "b"]}, "NUL"),
        ({"players": ["a" * 256, "b"]}, "255"),
        ({"tags": {"Event": "\ud800"}}, "not a match record"),
        ({"scores": [1]}, "scores must be"),
        ({"scores": [2, 0]}, "scores must be"),
        ({"reason": None}, "scores must be null"),
        ({"reason": "rules"}, "not over"),
        ({"utilities": [float("nan"), 0]}, "finite"),
        ({"seed": 2**63}, "64 bits"),
        ({"opening": 2}, "opening must be"),
        ({"at_fault": 2}, "at_fault must be"),
        ({"time": {"base_ms": 1}}, "time must be"),
        ({"started_at": "2025-01-31T12:00:00"}, "started_at must be"),
        ({"ended_at": "0001-01-01T00:00:00+05:00"}, "ended_at must be"),
        ({"plies": [{"lag_ms": 2**31}]}, "32 bits"),
        ({"plies": [{"clock_ms": 2**63}]}, "64 bits"),
        ({"plies": [{"info": {"pv": ["e4"]}}]}, "flat"),
        ({"plies": [{"info": {"score": float("inf")}}]}, "finite"),
        ({"plies": [{"info": {"note": "x" * 1024}}]}, "1 KiB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_record_is_named_by_its_line_and_its_neighbours_are_read(changes, reason):
    before, found, after = read(changed() + changed(**changes) + changed())
    assert before.record == after.record
    assert (found.line, reason in found.reason) == (2, True), found


def test_a_result_by_the_rules_must_be_theirs():
    record = played("connect4")
    forged = record.model_copy(update={"scores": record.scores[::-1]})
    assert "the rules give" in refusal(write_match(forged, "jsonl")).reason


def test_deep_nesting_is_refused():
    assert "not a match record" in refusal('{"tags": ' + "[" * 100_000).reason


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*PlyRecord.model_fields]), inner),
    max_leaves=3,
)


@pytest.mark.slow
@given(st.sampled_from([*RECORD]), VALUES)
def test_any_value_in_any_field_is_refused_or_can_be_written_in_every_format(field, value):
    (found,) = read(changed(**{field: value}))
    if isinstance(found, ReadMatch):
        assert all("\0" not in write_match(found.record, each) for each in FORMATS)
    else:
        assert found.reason.isprintable()
