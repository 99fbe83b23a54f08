"""Tables as CSV that is safe to open in a spreadsheet or to print, whoever wrote the text in them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence

from ..games.text import CONTROLS

_FORMULA_SIGNS = ("=", "+", "-", "@", "−")


def to_csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write lines that end in `\\n`. None is an empty cell, and a possible formula gets a `'` in front."""
    return "".join(map(csv_row, [headings, *rows]))


def csv_row(cells: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, cells))
    return line.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    text = str(value)
    if not isinstance(value, str) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?", text):
        return text
    text = CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
    # Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
    return ";".join("'" + part if _could_be_formula(part) else part for part in text.split(";"))


def _could_be_formula(text: str) -> bool:
    for each in text:
        if not (each.isspace() or each == '"' or unicodedata.category(each) == "Cf"):
            return unicodedata.normalize("NFKC", each).startswith(_FORMULA_SIGNS)
    return False
