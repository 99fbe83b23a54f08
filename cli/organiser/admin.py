"""What `plyhall admin` asks of a server: accounts for a class, new tokens, and all that grading needs."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlencode

from ...games import Game
from ...games.text import encoding_of
from ...protocol import Client, events, requests
from ...protocol.maps import RosterMember
from ...protocol.names import name_key
from ...records.roster.reading import ClassMember, misread_names, read_roster
from ...records.roster.table import LARGEST_ROSTER_BYTES
from .. import options
from ..connect.archive import whole_ladder
from ..connect.server import ServerHandle, open_server, public_address
from ..connect.source import Source
from ..connect.target import require_database
from ..errors import Failure, as_wrong_usage
from ..player_names import PLAYER_NAMES, is_altered
from ..terminal.output import plain

_AS_WRITTEN = "name as written"  # heads the column that keeps the names, if any had to be changed
_MEMBERS_AT_ONCE = 50
_DEFAULT_ADDRESS = "http://127.0.0.1:8765"


@dataclass(frozen=True)
class ClassList:
    file: Path
    members: list[ClassMember]
    encoding: str | None  # if the user gave one
    guess: str | None  # or else the code page that was guessed; Unicode is no guess


@dataclass(frozen=True)
class Handout:
    members: list[RosterMember]
    address: str  # at which the members reach the server
    notes: list[str] = field(default_factory=list)  # what the organiser should know of them

    def link(self, member: RosterMember) -> str:
        return f"{self.address}/account#{urlencode({'name': member['name'], 'token': member['token']})}"


@asynccontextmanager
async def as_organiser(source: Source, game: Game | None = None) -> AsyncIterator[tuple[ServerHandle, Client]]:
    """Connect with the admin token. For a database with no server, one is started, which hosts `game`."""
    async with open_server(source.target, game, source.admin_token) as handle:
        if handle.admin_token is None:
            raise Failure("another machine's server needs its --admin-token")
        async with handle.connect() as client:
            yield handle, client


async def send_as_organiser(source: Source, request: requests.Request) -> None:
    require_database(source.target)
    async with as_organiser(source) as (_, client):
        await client.request(request)


async def fetch_for_grades(source: Source, ladder: str) -> tuple[events.Ladder, list[RosterMember]]:
    """Fetch a ladder's report and the roster. A read-only database is copied first, since a server must write."""
    from ...storage.sqlite.backup import writable  # SQLAlchemy takes a while to import

    target = require_database(source.target)
    with nullcontext(target) if isinstance(target, str) else writable(target) as servable:
        async with as_organiser(replace(source, target=servable)) as (_, client):
            report = await whole_ladder(client.request, ladder)
            return report, (await client.request(requests.Roster(), events.Roster)).members


def read_class_list(file: Path, column: str | None, encoding: str | None) -> ClassList:
    data = options.read_file(file, LARGEST_ROSTER_BYTES)
    with as_wrong_usage(ValueError, str(file)):
        members = read_roster(data, PLAYER_NAMES, column, encoding)
    is_sure = encoding or encoding_of(data).lower().startswith("utf")
    return ClassList(file, members, encoding, None if is_sure else encoding_of(data))


async def enrol(source: Source, listed: ClassList, address: str | None) -> Handout:
    """Put a class list's members on the roster, in place of any who were misread before. It is safe to repeat."""
    async with as_organiser(source) as (handle, client):
        before = (await client.request(requests.Roster(), events.Roster)).members
        written = {each["name"]: each["columns"].get(_AS_WRITTEN) for each in before}
        with as_wrong_usage(ValueError):
            misread = misread_names(listed.members, written, PLAYER_NAMES, listed.encoding, listed.guess)
        enrolled = await _add(client, listed.members)
        if misread:
            await client.request(requests.Roster(remove=list(misread)))
        return Handout(enrolled, address or _address(handle, client), list(_notes(listed, enrolled, misread)))


async def reset_token(source: Source, name: str, address: str | None) -> Handout:
    require_database(source.target)
    async with as_organiser(source) as (handle, client):
        answer = await client.request(requests.ResetToken(name=name), events.Roster)
        return Handout(answer.members, address or _address(handle, client))


def _address(handle: ServerHandle, client: Client) -> str:
    return _DEFAULT_ADDRESS if handle.temporary else public_address(client)


async def _add(client: Client, members: list[ClassMember]) -> list[RosterMember]:
    changed = any(each.written != each.name for each in members)
    rows = []
    for each in members:
        columns = {_AS_WRITTEN: each.written, **each.columns} if changed else each.columns
        rows.append(requests.Member(name=each.name, columns=columns))
    enrolled: dict[str, RosterMember] = {}
    for start in range(0, len(rows), _MEMBERS_AT_ONCE):
        answer = await client.request(requests.Roster(add=rows[start : start + _MEMBERS_AT_ONCE]), events.Roster)
        enrolled |= {name_key(each["name"]): each for each in answer.members if each["token"]}
    return [enrolled[name_key(each.name)] for each in members]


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
        yield plain(f"{listed.file} was read as {listed.guess}{shown} is wrong, {advice}.")
