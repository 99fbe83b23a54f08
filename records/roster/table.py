"""Finds the table in a class list: its delimiter, its rows, and which of them is the header."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ...games.text import decode_text

LARGEST_ROSTER_BYTES = 2 << 20
LONGEST_CELL = 200

_DELIMITERS = "\t;,"
_ROWS_THAT_MAY_BE_THE_HEADER = 30
_OTHER_FORMATS = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")  # how Office's files and the like begin

# These match a heading as `heading_key` spells it.
NAME = re.compile(r"(students?|players?|pupils?|full|display|user|login|nick)?names?|login(id)?|students?|players?")
FIRST_NAME = re.compile(r"(students?)?(first|given|fore)names?|first")
LAST_NAME = re.compile(r"(students?)?(last|family|sur)name|last")
ROLE = re.compile(r"student|player")  # either a heading, or what a row says of its member
_EMAIL = re.compile(r"(students?)?e?mail(address)?(es|s)?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]  # with their padding

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""

    def columns_called(self, heading: str) -> list[int]:
        words = _folded(heading).split()
        return [index for index, cell in enumerate(self.cells) if words and _folded(cell).split() == words]

    def error(self, message: str) -> ValueError:
        return ValueError(f"line {self.line}: {message}")


@dataclass(frozen=True)
class Table:
    text: str
    delimiter: str

    def rows(self, strict: bool = True) -> Iterator[Row]:
        """The rows that are not empty. Only a `strict` reading notices a quote that swallows the rows after it."""
        edge = re.escape(self.delimiter)
        padding, quoted_cell = rf"[^\S{edge}\n]*+", r'"(?:[^"]|"")*+"'
        # The csv module takes a quote for text if there is a space beside it.
        text = re.sub(rf"(?<![^{edge}\n]){padding}({quoted_cell}){padding}(?![^{edge}\n])", r"\1", self.text)
        reader = csv.reader(io.StringIO(text), delimiter=self.delimiter, strict=strict)
        line = 1
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error:
            if strict:
                raise ValueError(f'line {line}: a cell opens with " and does not end with one, or is huge') from None

    def head(self) -> list[Row]:
        return list(islice(self.rows(strict=False), _ROWS_THAT_MAY_BE_THE_HEADER))

    def header(self, column: str | None) -> Row | None:
        """Find the widest row with a heading for names, or with the heading `column`."""
        head = self.head()
        header: Row | None = None
        for above, row in zip([None, *head], head, strict=False):
            found = _has_heading(row, above, header) if column is None else row.columns_called(column)
            if found and (header is None or _replaces(row, header, is_just_below=above is header)):
                header = row
        return header


def find_table(data: bytes, column: str | None, encoding: str | None) -> Table:
    """Take the delimiter that gives the widest header, or without any header, the one that splits the most rows."""
    if len(data) > LARGEST_ROSTER_BYTES:
        raise ValueError(f"a class list has at most {LARGEST_ROSTER_BYTES >> 20} MiB; remove the columns not needed")
    try:
        text = decode_text(data, encoding).replace("\ufeff", "").replace("\x1a", "")
    except UnicodeError:
        raise ValueError(f"this is not text in {encoding}; give another --encoding, or none") from None
    if "\0" in text or data.startswith(_OTHER_FORMATS):
        raise ValueError("this is not a text file; save the class list as CSV")
    if declared := re.match(r'"?sep=([^\w\n"])"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):  # as Excel reads it
        return Table(text[declared.end() :], declared[1])

    def merit(table: Table) -> tuple[int, int]:
        header = table.header(column)
        return len(header.filled) if header else 0, sum(len(row.cells) > 1 for row in table.head())

    return max((Table(text, each) for each in _DELIMITERS if each in text), key=merit, default=Table(text, ","))


def _replaces(row: Row, header: Row, is_just_below: bool) -> bool:
    """Whether what seemed to be the header is only a title, such as "Students" or "Name:, Chess club"."""
    if len(row.filled) == len(header.filled):
        return is_just_below and (len(row.filled) == 1 or ":" in header.filled[0])
    return len(row.filled) > len(header.filled)


def _has_heading(row: Row, above: Row | None, header: Row | None) -> bool:
    """Under a header, or just under a row as wide as its own, "Student" is somebody's role and no heading."""
    under_its_like = above is not None and above.line == row.line - 1 and len(above.filled) >= len(row.filled)
    in_body = under_its_like or (header is not None and len(header.filled) > 1)
    return any(is_heading(cell) and not (in_body and ROLE.fullmatch(heading_key(cell))) for cell in row.filled)


def heading_key(cell: str) -> str:
    """Spell a heading in lower case, with no spaces or punctuation."""
    return re.sub(r"[\s_.:*'\u2019()-]+", "", _folded(cell[: LONGEST_CELL + 1]))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def is_heading(cell: str) -> bool:
    return any(kind.fullmatch(heading_key(cell)) for kind in (NAME, FIRST_NAME, LAST_NAME, _EMAIL))
