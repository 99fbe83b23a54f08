"""Puts the members of a class list on the roster, and says what the organiser should know of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...games.text import CONTROLS, encoding_of
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...protocol.maps import RosterMember
from ...protocol.names import name_key
from ...records.roster.reading import ClassMember, misread_names, read_roster
from ...storage.background import in_background
from ..accounts import Accounts
from ..player_names import PLAYER_NAMES, is_altered
from .sheets import link_sheet

_AS_WRITTEN = "name as written"  # heads the column that keeps the names, if any had to be changed


@dataclass(frozen=True)
class ClassList:
    file: str
    members: list[ClassMember]
    encoding: str | None  # if the user gave one
    guess: str | None  # or else the code page that was guessed; Unicode is no guess


def read_class_list(file: str, data: bytes, column: str | None, encoding: str | None) -> ClassList:
    """Raises `ValueError`."""
    try:
        members = read_roster(data, PLAYER_NAMES, column, encoding)
    except LookupError:
        raise ValueError(f"the encoding {encoding} is not known; try utf-8, utf-16 or windows-1252") from None
    is_sure = encoding or encoding_of(data).lower().startswith("utf")
    return ClassList(file, members, encoding, None if is_sure else encoding_of(data))


async def import_roster(accounts: Accounts, request: requests.ImportRoster, data: bytes) -> events.Roster:
    """The members take the places of any who were misread before. It is safe to repeat. Raises `Refused`."""
    file = request.files[0].path
    written = {each["name"]: each["columns"].get(_AS_WRITTEN) for each in await accounts.enrol([], [])}
    try:
        listed = await in_background(read_class_list, file, data, request.column, request.encoding)
        misread = await in_background(
            misread_names, listed.members, written, PLAYER_NAMES, listed.encoding, listed.guess
        )
    except ValueError as error:
        raise Refused("bad_message", f"{file}: {error}") from None
    roster = {name_key(each["name"]): each for each in await accounts.enrol(_rows(listed.members), list(misread))}
    enrolled = [roster[name_key(each.name)] for each in listed.members]
    sheet = await in_background(link_sheet, enrolled, request.address)
    return events.Roster(members=enrolled, csv=sheet, notes=list(_notes(listed, enrolled, misread)))


def _rows(members: list[ClassMember]) -> list[requests.Member]:
    changed = any(each.written != each.name for each in members)
    return [
        requests.Member(
            name=each.name, columns={_AS_WRITTEN: each.written, **each.columns} if changed else each.columns
        )
        for each in members
    ]


def _notes(listed: ClassList, enrolled: list[RosterMember], misread: dict[str, str]) -> Iterator[str]:
    for member in listed.members:
        if is_altered(member.written, member.name):
            yield f'{member.written} plays as "{member.name}".'
    joined = [each["name"] for each in enrolled if each["new"]]
    named = f": {', '.join(joined)}" if 0 < len(joined) < len(enrolled) else ""
    yield f"{len(joined):,} joined the roster{named}."
    if len(joined) < len(enrolled):
        yield f"{len(enrolled) - len(joined):,} were on it already. The links that they have still work."
    for wrong, right in misread.items():
        yield f'"{right}" takes the place of "{wrong}", which was misread. Hand out the new link.'
    if listed.guess is not None:
        names = "; ".join(each.written for each in listed.members if not each.written.isascii())
        shown = f", which gives these names: {names}. If one" if names else ". If a cell"
        advice = "run this again with --encoding, such as windows-1250"
        yield CONTROLS.sub(" ", f"{listed.file} was read as {listed.guess}{shown} is wrong, {advice}.")
