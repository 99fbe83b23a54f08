"""Signs in to a server as its organiser, and makes the requests that only an organiser may."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from ...games import Game
from ...protocol import Client, events, requests
from ...protocol.maps.ladders import RosterMember
from ..connect.server import ServerHandle, open_server
from ..connect.source import Source
from ..connect.standings import whole_ladder
from ..connect.target import for_reading, require_database
from ..errors import Failure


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
    with for_reading(require_database(source.target)) as target:
        async with as_organiser(replace(source, target=target)) as (_, client):
            report = await whole_ladder(client.request, ladder)
            return report, (await client.request(requests.Roster(), events.Roster)).members
