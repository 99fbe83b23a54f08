import csv
import io
import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.records.spreadsheet import to_csv


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text), delimiter=delimiter))


def test_numbers_stay_numbers_and_none_is_empty():
    rows = [["Ann", -3, None], ['a, "b"', -1e-7, Decimal("-0.5")]]
    assert to_csv(["name", "elo", "x"], rows) == 'name,elo,x\nAnn,-3,\n"a, ""b""",-1e-07,-0.5\n'


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "  =1", "\uff1d1", "\u3000\uff0b1", "\u200b=1"])
def test_text_that_could_be_a_formula_is_marked_as_text(text):
    assert cells(to_csv([text], [[text]])) == [["'" + text]] * 2


def test_minus_infinity_is_not_a_formula():
    assert to_csv(["elo"], [[float("-inf")]]) == "elo\n'-inf\n"


def test_control_characters_are_replaced():
    assert to_csv(["\t=1"], [["a\r\nb\x1b[0m\x9b"]]) == "' =1\na  b\ufffd[0m\ufffd\n"


@given(st.text(st.sampled_from("=+-@ \t\r\n;,\"'a\uff1d") | st.characters()), st.sampled_from(",;"))
def test_no_text_is_a_formula_or_a_control_with_either_delimiter(text, delimiter):
    table = to_csv([text, "b"], [["a", text]])
    assert [each for each in table if unicodedata.category(each) in ("Cc", "Cs")] == ["\n", "\n"]
    for row in cells(table, delimiter):
        assert not any(unicodedata.normalize("NFKC", cell.strip()).startswith(tuple("=+-@")) for cell in row)
