"""Reads the members of a class from its list."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ...games.errors import quoted
from ..misreadings import recodings
from .table import FIRST_NAME, LAST_NAME, LONGEST_CELL, NAME, ROLE, Row, Table, find_table, heading_key, is_heading

MOST_MEMBERS = 2000
MOST_COLUMNS = 30

_SUMMARY = re.compile(r"(grand|sub)?totals?|(class|overall)?average|pointspossible")
_BULLET = re.compile(r"^(?:[0-9]{1,4}[.)]|[-*•]) +")
_SUFFIX = re.compile(r"[JS]r\.?|II|III|IV")
_ADD_A_HEADING = "put the heading Name above the first name"

_Entry = tuple[Row, str, dict[str, str]]  # with the name as it is written there, and the other cells by heading


@dataclass(frozen=True)
class NameRule:
    """What a server takes for a player's name."""

    fit: Callable[[str], str]  # makes one of a person's name, or raises `ValueError`
    key: Callable[[str], str]  # is equal for two that are the same player's


@dataclass(frozen=True)
class ClassMember:
    name: str
    columns: dict[str, str]
    written: str = field(default="", compare=False)  # the name as the list has it


def read_roster(
    data: bytes, rule: NameRule, column: str | None = None, encoding: str | None = None
) -> list[ClassMember]:
    """Read the members in the file's order, named from `column` if it is given. Raises `ValueError`."""
    members: list[ClassMember] = []
    lines: dict[str, int] = {}
    for row, written, columns in _entries(find_table(data, column, encoding), column):
        if len(members) == MOST_MEMBERS:
            raise row.error(f"a class list has at most {MOST_MEMBERS:,} members")
        if too_long := [cell for cell in (written, *columns.values()) if len(cell) > LONGEST_CELL]:
            raise row.error(f"the cell {quoted(too_long[0])} has over {LONGEST_CELL} characters")
        try:
            name = rule.fit(written)
        except ValueError as error:
            raise row.error(str(error)) from None
        if (earlier := lines.setdefault(rule.key(name), row.line)) != row.line:
            advice = "change one, or take the names from elsewhere with --column"
            raise row.error(f"{quoted(name)} is also the name on line {earlier}; {advice}")
        members.append(ClassMember(name, columns, " ".join(written.split())))
    if not members:
        raise ValueError("the class list holds no names")
    return members


def misread_names(
    members: Sequence[ClassMember],
    enrolled: Mapping[str, str | None],
    rule: NameRule,
    given: str | None,
    guess: str | None,
) -> dict[str, str]:
    """Find the right name for each wrong one that is `enrolled`, which has them as they were written, if that is known.

    The members were read in the encoding `given`, or else in the `guess`. Raises `ValueError` if that looks wrong.
    """
    unlisted = enrolled.keys() - {member.name for member in members}
    found = {}
    for member in members:
        for recode in recodings(member.written, given, [guess] if guess else []):
            try:
                name = rule.fit(recode(member.written))
            except ValueError:
                continue
            # René loses its last letter where that is read as a sign, but Ren may well be somebody else.
            if name not in unlisted or (name.isascii() and enrolled[name] != recode(member.written)):
                continue
            if recode.garbles:
                found[name] = member.name
            elif member.name not in enrolled:
                raise ValueError(
                    f'the roster has "{name}" for what reads as "{member.name}" in {guess}; '
                    f"give --encoding {recode.read_as} if the first is right, or --encoding {guess} if the second is"
                )
    return found


def _entries(table: Table, column: str | None) -> Iterator[_Entry]:
    if (header := table.header(column)) is not None:
        return _under_header(table, header, column)
    if column is not None and (head := table.head()):
        widest = max(head, key=lambda row: len(row.filled))
        raise widest.error(f"no column is headed {quoted(column)}; give --column one of {_listed(widest.filled)}")
    return _plain_list(table)


def _under_header(table: Table, header: Row, column: str | None) -> Iterator[_Entry]:
    others = _columns(header)
    names = _name_columns(header, column)
    others = {heading: index for heading, index in others.items() if index not in names}
    if len(others) > MOST_COLUMNS:
        raise header.error(f"at most {MOST_COLUMNS} columns may go with the names; remove some")
    for row in table.rows():
        parts = [row.cell(index) for index in names]
        label = heading_key("".join(parts) or row.filled[0])
        if row.line <= header.line or row.filled == header.filled or _SUMMARY.fullmatch(label):
            continue
        if NAME.fullmatch(label) and not ROLE.fullmatch(label):
            raise row.error(f"this looks like a header, and so does line {header.line}; keep one")
        if len(header.cells) == 1 and (name := _whole_name(row, table.delimiter)):
            yield row, name, {}
        elif any(map(str.strip, row.cells[len(header.cells) :])):
            advice = f"put quotes around a cell that holds {quoted(table.delimiter)}"
            raise row.error(f"there are more cells than line {header.line} has headings; {advice}")
        else:
            # A comma in a first or last name alone, as in "King, Jr.", does not turn the name round.
            name = parts[0] if len(parts) == 1 else " ".join(parts).replace(",", " ")
            yield row, name, {heading: row.cell(index) for heading, index in others.items()}


def _columns(header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, heading in enumerate(map(str.strip, header.cells)):
        if len(heading) > LONGEST_CELL:
            raise header.error(f"the heading {quoted(heading)} has over {LONGEST_CELL} characters")
        if heading and columns.setdefault(heading, index) != index:
            raise header.error(f"two columns are headed {quoted(heading)}; rename or remove one")
    return columns


def _name_columns(header: Row, column: str | None) -> list[int]:
    """Find the one column of names, or those of the first and the last name."""
    keys = {index: heading_key(cell) for index, cell in enumerate(header.cells) if cell.strip()}

    def headed(kind: re.Pattern[str]) -> list[int]:
        return [index for index, key in keys.items() if kind.fullmatch(key)]

    names = headed(NAME) if column is None else header.columns_called(column)
    if len(names) > 1:
        advice = "choose one with --column" if column is None else "rename one"
        raise header.error(f"the names could be in any of {_listed(list(map(header.cell, names)))}; {advice}")
    if names or len(keys) == 1:
        return names or list(keys)
    if len(headed(FIRST_NAME)) == len(headed(LAST_NAME)) == 1:
        return headed(FIRST_NAME) + headed(LAST_NAME)
    raise _no_name_column(header)


def _plain_list(table: Table) -> Iterator[_Entry]:
    """Read a list with no header, which must have only a name on each line."""
    rows = list(islice(table.rows(), MOST_MEMBERS + 1))
    gaps = [index for index in range(1, len(rows)) if rows[index].line > rows[index - 1].line + 1]
    if unclear := [row for row in rows if _whole_name(row, table.delimiter) is None]:
        raise _no_name_column(unclear[0])
    if gaps == [1] and len(rows) > 2:
        raise rows[0].error(f"{quoted(rows[0].filled[0])} could be a title or a name; {_ADD_A_HEADING}")
    for row in rows:
        name = ", ".join(row.filled)
        if is_heading(name) or _SUMMARY.fullmatch(heading_key(name)):
            raise row.error(f"{quoted(name)} could be a label or a name; remove it, and {_ADD_A_HEADING}")
        yield row, _BULLET.sub("", name), {}


def _whole_name(row: Row, delimiter: str) -> str | None:
    """The row's only cell, or a typed "Last, First" that was split for want of quotes."""
    name = ", ".join(row.filled)
    was_typed = delimiter == "," and all(cell.startswith(" ") for cell in row.cells[1:] if cell)
    return name if len(row.filled) == 1 or (was_typed and in_spoken_order(_BULLET.sub("", name))) else None


def in_spoken_order(text: str) -> str | None:
    """Turn "Last, First" round, with any "Jr." at the end. Returns None if the commas mean something else."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = parts[:1] + [part for part in parts[1:] if part not in suffixes]
    if len(names) > 2 or (len(names) == 2 and re.search(r"[\d@]", text)):
        return None
    return " ".join(names[::-1] + suffixes)


def _no_name_column(row: Row) -> ValueError:
    advice = "choose one with --column, or add a header row with a column called Name"
    return row.error(f"cannot tell which of {_listed(row.filled)} heads the names; {advice}")


def _listed(cells: list[str], most: int = 10) -> str:
    rest = f" and {len(cells) - most:,} more" if len(cells) > most else ""
    return ", ".join(map(quoted, cells[:most])) + rest
