"""Reaches a tournament, for the commands that open, enter and show one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ...protocol import Client, events, requests
from ..errors import Failure, WrongUsage
from .server import open_server, running_server
from .source import Source

_LOOK_S = 1


def read_tournament_id(text: str) -> str:
    """Read an id, or a link that ends in one."""
    last = text.strip().partition("?")[0].rstrip("/").rpartition("/")[2]
    if not (last.isascii() and last.isalnum() and len(last) <= 100):
        raise WrongUsage("give a tournament's ID, which is the end of its link; `plyhall tournament list` shows them")
    return last.lower()


@asynccontextmanager
async def connect_to_lasting_server(source: Source) -> AsyncIterator[Client]:
    """Sign in, but not to a server that a command has started for itself, which runs no tournaments."""
    if not isinstance(source.target, str) and (
        (found := await running_server(source.target)) is None or found.temporary
    ):
        raise Failure("a tournament needs a server that stays up: run `plyhall serve`, or give --server")
    async with open_server(source.target, None, source.admin_token) as handle, source.sign_in(handle) as client:
        yield client


async def final_report(client: Client, tournament: str) -> events.Tournament:
    """Wait for a tournament to finish. It asks again and again, and so leaves the client's news to another reader."""
    request = requests.Tournament(tournament=tournament)
    while (report := await client.request(request, events.Tournament)).status != "finished":
        await asyncio.sleep(_LOOK_S)
    return report
