"""What `plyhall admin` asks of a server: accounts for a class, new tokens, and all that grading needs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

from ...games import Game
from ...protocol import Client, Refused, events, requests
from ...protocol.maps import RosterMember
from ...protocol.passes import organiser_link
from ...protocol.transfers import Uploaded, download
from ...records.roster.table import LARGEST_ROSTER_BYTES
from .. import options
from ..connect.server import ServerHandle, open_server, public_address
from ..connect.source import Source
from ..connect.target import require_database
from ..connect.uploading import send_files, through_restarts
from ..errors import Failure, WrongUsage, as_wrong_usage
from .shipping import ship_game

E = TypeVar("E", bound=events.Event)

_DEFAULT_ADDRESS = "http://127.0.0.1:8765"


@dataclass(frozen=True)
class Handout:
    members: list[RosterMember]
    address: str  # at which the members reach the server
    notes: list[str]  # what the organiser should know of them


@asynccontextmanager
async def as_organiser(source: Source, game: Game | None = None) -> AsyncIterator[tuple[ServerHandle, Client]]:
    """Connect with the admin token. For a database with no server, one is started, which hosts `game`."""
    async with open_server(source.target, game, source.admin_token) as handle:
        if handle.admin_token is None:
            raise Failure("another machine's server needs its --admin-token")
        async with handle.connect() as client:
            yield handle, client


async def ask(source: Source, request: requests.Request, answer: type[E]) -> E:
    require_database(source.target)
    async with as_organiser(source) as (_, client):
        return await client.request(request, answer)


@asynccontextmanager
async def _reading(source: Source) -> AsyncIterator[Client]:
    """Connect only to read. A read-only database is copied first, since a server must write."""
    from ...storage.sqlite.backup import writable  # SQLAlchemy takes a while to import

    target = require_database(source.target)
    with nullcontext(target) if isinstance(target, str) else writable(target) as servable:
        async with as_organiser(replace(source, target=servable)) as (_, client):
            yield client


async def read(source: Source, request: requests.Request, answer: type[E]) -> E:
    async with _reading(source) as client:
        return await client.request(request, answer)


async def download_submissions(source: Source, ladder: str, every_version: bool, file: IO[bytes]) -> None:
    def part_at(offset: int) -> requests.Request:
        return requests.Download(ladder=ladder, every_version=every_version, offset=offset)

    async def fetch(client: Client) -> None:
        file.truncate(file.seek(0))
        await download(client, part_at, file)

    async with _reading(source) as client:
        await through_restarts(partial(fetch, client))


async def add_game(source: Source, game: Game) -> str:
    async with as_organiser(source) as (_, client):
        return await ship_game(client, game)


async def enrol(source: Source, file: Path, column: str | None, encoding: str | None, address: str | None) -> Handout:
    """Put a class list's members on the roster. A faulty list is refused before any database is made."""
    from ...server.course.class_list import read_class_list  # the server takes a while to import

    name, data = options.for_the_wire(str(file)), options.read_file(file, LARGEST_ROSTER_BYTES)
    with as_wrong_usage(ValueError, str(file)):
        read_class_list(name, data, column, encoding)
    async with as_organiser(source) as (handle, client):
        reached_at = address or _address(handle, client)

        def request_for(sent: Uploaded) -> requests.Request:
            return requests.ImportRoster(**sent, address=reached_at, column=column, encoding=encoding)

        try:
            roster = await send_files(client, {name: data}, request_for, events.Roster)
        except Refused as refusal:
            raise (WrongUsage if refusal.code == "bad_message" else Failure)(str(refusal)) from None
        return Handout(roster.members, reached_at, roster.notes or [])


async def reset_token(source: Source, name: str, address: str | None) -> Handout:
    require_database(source.target)
    async with as_organiser(source) as (handle, client):
        answer = await client.request(requests.ResetToken(name=name), events.Roster)
        return Handout(answer.members, address or _address(handle, client), [])


async def sign_in_link(source: Source, address: str | None) -> str:
    require_database(source.target)
    async with as_organiser(source) as (handle, client):
        await client.request(requests.Workers())  # a saved token that is another server's has been dropped by now
        return organiser_link(address or _address(handle, client), handle.admin_token or "")


def _address(handle: ServerHandle, client: Client) -> str:
    return _DEFAULT_ADDRESS if handle.temporary else public_address(client)
