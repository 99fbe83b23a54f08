"""Reads a class list as a spreadsheet or a learning platform saves it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from ...games.errors import quoted
from ...games.text import decode_text, encoding_of
from ...protocol.names import name_key
from ..player_names import fit_name, in_spoken_order

LARGEST_ROSTER_BYTES = 2 << 20
MOST_MEMBERS = 2000
MOST_COLUMNS = 30
LONGEST_CELL = 200
AS_WRITTEN = "name as written"  # heads the column that keeps the names which had to be changed

_DELIMITERS = "\t;,"
_ROWS_THAT_MAY_BE_THE_HEADER = 30

# These match a heading as `_key` spells it.
_NAME = re.compile(r"(students?|players?|pupils?|full|display|user|login|nick)?names?|login(id)?|students?|players?")
_FIRST_NAME = re.compile(r"(students?)?(first|given|fore)names?|first")
_LAST_NAME = re.compile(r"(students?)?(last|family|sur)name|last")
_EMAIL = re.compile(r"(students?)?e?mail(address)?(es|s)?")
_ROLE = re.compile(r"student|player")
_SUMMARY = re.compile(r"(grand|sub)?totals?|(class|overall)?average|pointspossible")

_BULLET = re.compile(r"^(?:[0-9]{1,4}[.)]|[-*•]) +")


@dataclass(frozen=True)
class Member:
    name: str
    columns: dict[str, str]
    written: str = field(default="", compare=False)  # the name as the list has it


@dataclass(frozen=True)
class _Row:
    line: int
    cells: list[str]  # with their padding

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""


# A line, the name as it is written there, and the other cells by heading.
_Entry = tuple[int, str, dict[str, str]]


def read_roster(data: bytes, column: str | None = None, encoding: str | None = None) -> list[Member]:
    """The members in the file's order, named from `column` if it is given. Raises `ValueError`."""
    text, delimiters = _decode(data, encoding)
    delimiter, header = _find_layout(text, delimiters, column)
    rows = _rows(text, delimiter, strict=True)
    if header is not None:
        return _members(_table(header, (row for row in rows if row.line > header.line), delimiter, column))
    if column is not None and (head := _head(text, delimiter)):
        widest = max(head, key=lambda row: len(row.filled))
        raise ValueError(
            f"line {widest.line}: no column is headed {quoted(column)}; give --column one of {_listed(widest.filled)}"
        )
    return _members(_plain_list(list(islice(rows, MOST_MEMBERS + 2)), delimiter))


def guessed_code_page(data: bytes) -> str | None:
    """The one in which a list is read if no encoding is given. Unicode is no guess."""
    encoding = encoding_of(data)
    return None if encoding.lower().startswith("utf") else encoding


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the delimiters that it may have."""
    if len(data) > LARGEST_ROSTER_BYTES:
        raise ValueError(f"a class list has at most {LARGEST_ROSTER_BYTES >> 20} MiB; remove the columns not needed")
    try:
        text = decode_text(data, encoding).replace("\ufeff", "").replace("\x1a", "")
    except UnicodeError:
        raise ValueError(f"this is not text in {encoding}; give another --encoding, or none") from None
    if "\0" in text or data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")):
        raise ValueError("this is not a text file; save the class list as CSV")
    if declared := re.match(r'"?sep=([^\w\n"])"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):
        return text[declared.end() :], declared[1]
    return text, "".join(each for each in _DELIMITERS if each in text) or ","


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[_Row]:
    """Those that are not empty. Only a `strict` reading notices a quote that swallows the rows after it."""
    edge = re.escape(delimiter)
    padded_quotes = rf'(?<![^{edge}\n])[^\S{edge}\n]*+("(?:[^"]|"")*+")[^\S{edge}\n]*+(?![^{edge}\n])'
    reader = csv.reader(io.StringIO(re.sub(padded_quotes, r"\1", text)), delimiter=delimiter, strict=strict)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict and "field limit" in str(error):
            raise ValueError(f"line {line}: a cell is far too long, or its closing quote is missing") from None
        if strict:
            raise ValueError(f'line {line}: a cell opens with " and does not end with one') from None


def _head(text: str, delimiter: str) -> list[_Row]:
    return list(islice(_rows(text, delimiter, strict=False), _ROWS_THAT_MAY_BE_THE_HEADER))


def _find_layout(text: str, delimiters: str, column: str | None) -> tuple[str, _Row | None]:
    """The delimiter that gives the widest header, or without any header, the one that splits the most rows."""
    heads = {delimiter: _head(text, delimiter) for delimiter in delimiters}
    headers = {delimiter: _find_header(head, column) for delimiter, head in heads.items()}

    def merit(delimiter: str) -> tuple[int, int]:
        header = headers[delimiter]
        return len(header.filled) if header else 0, sum(len(row.cells) > 1 for row in heads[delimiter])

    best = max(delimiters, key=merit)
    return best, headers[best]


def _find_header(head: list[_Row], column: str | None) -> _Row | None:
    """The widest row with a heading for names. A title may have such a word too, but is narrower or just above."""
    header = None
    for above, row in zip([None, *head], head, strict=False):
        if column is not None:
            found = bool(_columns_called(row, column))
        else:
            # Under a row as wide as its own, "Student" is somebody's role or name.
            in_body = above is not None and above.line == row.line - 1 and len(above.filled) >= len(row.filled)
            in_body = in_body or (header is not None and len(header.filled) > 1)
            found = any(_is_heading(cell) and not (in_body and _ROLE.fullmatch(_key(cell))) for cell in row.filled)
        if not found:
            continue
        under_a_title = header is not None and header is above and (len(row.filled) == 1 or ":" in header.filled[0])
        if header is None or len(row.filled) + under_a_title > len(header.filled):
            header = row
    return header


def _key(heading: str) -> str:
    return re.sub(r"[\s_.:*'\u2019()-]+", "", name_key(heading[: LONGEST_CELL + 1]))


def _is_heading(cell: str) -> bool:
    key = _key(cell)
    return any(kind.fullmatch(key) for kind in (_NAME, _FIRST_NAME, _LAST_NAME, _EMAIL))


def _listed(cells: list[str]) -> str:
    return ", ".join(map(quoted, cells[:10])) + (f" and {len(cells) - 10:,} more" if len(cells) > 10 else "")


def _columns_called(header: _Row, column: str) -> list[int]:
    wanted = name_key(column).split()
    return [index for index, cell in enumerate(header.cells) if cell.strip() and name_key(cell).split() == wanted]


def _name_columns(header: _Row, column: str | None) -> list[int]:
    """One column, or those of the first and the last name."""
    keys = {index: _key(cell) for index, cell in enumerate(header.cells) if cell.strip()}
    names, first, last = (
        [i for i, key in keys.items() if kind.fullmatch(key)] for kind in (_NAME, _FIRST_NAME, _LAST_NAME)
    )
    if column is not None:
        names = _columns_called(header, column)
        if len(names) > 1:
            raise ValueError(f"line {header.line}: {len(names)} columns are headed {quoted(column)}; rename one")
    if len(names) > 1:
        choices = _listed([header.cell(index) for index in names])
        raise ValueError(f"line {header.line}: the names could be in any of {choices}; choose one with --column")
    if names or len(keys) == 1:
        return names or list(keys)
    if len(first) == len(last) == 1:
        return first + last
    raise _no_name_column(header)


def _no_name_column(row: _Row) -> ValueError:
    return ValueError(
        f"line {row.line}: cannot tell which of {_listed(row.filled)} heads the names; "
        "choose one with --column, or add a header row with a column called Name"
    )


def _other_columns(header: _Row, names: list[int]) -> dict[str, int]:
    others: dict[str, int] = {}
    for index, heading in enumerate(map(str.strip, header.cells)):
        if not heading or index in names:
            continue
        if len(heading) > LONGEST_CELL:
            raise ValueError(f"line {header.line}: the heading {quoted(heading)} has over {LONGEST_CELL} characters")
        if heading in others:
            raise ValueError(f"line {header.line}: two columns are headed {quoted(heading)}; rename or remove one")
        if len(others) == MOST_COLUMNS:
            raise ValueError(f"line {header.line}: at most {MOST_COLUMNS} columns may go with the names; remove some")
        others[heading] = index
    return others


def _table(header: _Row, rows: Iterable[_Row], delimiter: str, column: str | None) -> Iterator[_Entry]:
    if len(header.filled) > MOST_COLUMNS + 2:
        raise ValueError(f"line {header.line}: at most {MOST_COLUMNS} columns may go with the names; remove some")
    names = _name_columns(header, column)
    others = _other_columns(header, names)
    headings = header.filled
    for row in rows:
        parts = [row.cell(index) for index in names]
        label = _key("".join(parts) or row.filled[0])
        if row.filled == headings or _SUMMARY.fullmatch(label):
            continue
        if _NAME.fullmatch(label) and not _ROLE.fullmatch(label):
            raise ValueError(f"line {row.line}: this looks like a header, and so does line {header.line}; keep one")
        if len(header.cells) == 1 and (name := _whole_name(row, delimiter)):
            yield row.line, name, {}
            continue
        if any(map(str.strip, row.cells[len(header.cells) :])):
            raise ValueError(
                f"line {row.line}: there are more cells than line {header.line} has headings; "
                f"put quotes around a cell that holds {quoted(delimiter)}"
            )
        columns = {heading: row.cell(index) for heading, index in others.items()}
        for heading, cell in columns.items():
            if len(cell) > LONGEST_CELL:
                raise ValueError(f"line {row.line}: the cell in {quoted(heading)} has over {LONGEST_CELL} characters")
        # A comma in a first or last name alone, as in "King, Jr.", does not turn the name round.
        yield row.line, parts[0] if len(parts) == 1 else " ".join(parts).replace(",", " "), columns


def _whole_name(row: _Row, delimiter: str) -> str | None:
    """The row's only cell, or a typed "Last, First" that was split for want of quotes."""
    if len(row.filled) == 1:
        return row.filled[0]
    if delimiter == "," and all(cell.startswith(" ") for cell in row.cells[1:] if cell):
        name = ", ".join(row.filled)
        return name if in_spoken_order(_BULLET.sub("", name)) else None
    return None


def _plain_list(rows: list[_Row], delimiter: str) -> Iterator[_Entry]:
    names = [_whole_name(row, delimiter) for row in rows]
    if None in names:
        raise _no_name_column(rows[names.index(None)])
    gaps = [index for index in range(1, len(rows)) if rows[index].line > rows[index - 1].line + 1]
    if gaps == [1] and len(rows) > 2:
        raise ValueError(
            f"line {rows[0].line}: {quoted(rows[0].filled[0])} could be a title or a name; "
            "put the heading Name above the first name"
        )
    for row, name in zip(rows, filter(None, names), strict=True):
        if _is_heading(name) or _SUMMARY.fullmatch(_key(name)):
            raise ValueError(
                f"line {row.line}: {quoted(name)} could be a label or a name; "
                "remove it, and put the heading Name above the first name"
            )
        yield row.line, _BULLET.sub("", name), {}


def _members(entries: Iterable[_Entry]) -> list[Member]:
    members: list[Member] = []
    lines: dict[str, int] = {}
    for line, written, columns in entries:
        if len(members) == MOST_MEMBERS:
            raise ValueError(f"line {line}: a class list has at most {MOST_MEMBERS:,} members")
        if len(written) > LONGEST_CELL:
            raise ValueError(f"line {line}: the name {quoted(written)} has over {LONGEST_CELL} characters")
        try:
            name = fit_name(written)
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
        if (earlier := lines.setdefault(name_key(name), line)) != line:
            raise ValueError(
                f"line {line}: {quoted(name)} is also the name on line {earlier}; "
                "change one, or take the names from elsewhere with --column"
            )
        members.append(Member(name, columns, " ".join(written.split())))
    if not members:
        raise ValueError("the class list holds no names")
    return members
