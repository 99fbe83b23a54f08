"""Decides which member of the roster each author in a download is. Where there is doubt, it chooses nobody."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from ..roster.table import FIRST_NAME, LAST_NAME, NAME, heading_key
from .downloads import Author

Roster = Mapping[str, Mapping[str, str]]  # each member's cells by heading, under their name

# These match a heading as `heading_key` spells it.
_ALSO_A_NAME = re.compile(r"nameaswritten|sortablename|.*(login|e?mail).*|netid")
_NUMBER = re.compile(r".*(id|idnumber|identifier)|(student)?(number|no)")


class Found(NamedTuple):
    member: str
    by_name: bool
    by_number: bool


def find_members(authors: Collection[Author], roster: Roster) -> dict[Author, Found]:
    spelt: defaultdict[str, set[str]] = defaultdict(set)
    for member, cells in roster.items():
        for spelling in _spellings(member, cells):
            spelt[spelling].add(member)
    named = {author: spelt[_letters(author.name)] for author in authors}
    numbers = _numbers(named, roster)
    numbered: defaultdict[str, set[str]] = defaultdict(set)
    for member, own in numbers.items():
        for number in own:
            numbered[number].add(member)
    found = {}
    for author in authors:
        by_name, by_number = named[author], numbered[author.number]
        unnumbered = {each for each in by_name if not numbers[each]}  # one with another number is only a namesake
        members = by_number & (by_name or by_number) if by_number else unnumbered
        if len(members) == 1:
            found[author] = Found(members.pop(), by_name=bool(by_name), by_number=bool(by_number))
    claims = Counter(each.member for each in found.values())
    sure = Counter(each.member for each in found.values() if each.by_name and each.by_number)
    return {
        author: each
        for author, each in found.items()
        if claims[each.member] == 1 or (each.by_name and each.by_number and sure[each.member] == 1)
    }


def _numbers(named: Mapping[Author, set[str]], roster: Roster) -> dict[str, set[str]]:
    """Each member's numbers. A site's numbers need not be the school's, so a column counts unless names belie it."""
    headings = {each for cells in roster.values() for each in cells if _NUMBER.fullmatch(heading_key(each))}
    columns = [{member: _number_in(cells.get(each, "")) for member, cells in roster.items()} for each in headings]
    trusted = [column for column in columns if _agrees_with_names(column, named)]
    return {member: {column[member] for column in trusted} - {""} for member in roster}


def _agrees_with_names(column: Mapping[str, str], named: Mapping[Author, set[str]]) -> bool:
    listed = {author: {column[each] for each in members} - {""} for author, members in named.items()}
    agreements = Counter(author.number in numbers for author, numbers in listed.items() if numbers)
    return agreements[True] >= agreements[False]


def _number_in(cell: str) -> str:
    """Moodle's worksheet has "Participant 1003", and a spreadsheet may make 1003.0 or 01003 of a number."""
    found = re.fullmatch(r"(?:[^\W\d]+[ _])?0*([0-9]+)(?:[.,]0+)?", cell.strip())
    return found[1] if found else ""


def _spellings(member: str, cells: Mapping[str, str]) -> Iterator[str]:
    """Each of a member's names and logins, beginning from each of its words, since a site may put the last first."""

    def under(kind: re.Pattern[str]) -> list[str]:
        return [cell for heading, cell in cells.items() if kind.fullmatch(heading_key(heading))]

    whole = [f"{first} {last}" for first in under(FIRST_NAME) for last in under(LAST_NAME)]
    for text in (member, *whole, *under(NAME), *under(_ALSO_A_NAME)):
        words = re.split(r"[\s,]+", text.partition("@")[0])
        yield from filter(None, (_letters("".join(words[first:] + words[:first])) for first in range(len(words))))


def _letters(text: str) -> str:
    """Its letters and digits, in lower case and with no accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
