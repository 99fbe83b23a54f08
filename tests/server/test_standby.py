import asyncio
from contextlib import AsyncExitStack

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.server.standby import stand_by
from plyhall.storage.errors import DatabaseLost
from tests.support.wire import Wire


async def test_a_standby_serves_at_the_same_address_once_the_first_server_has_gone(database):
    async with AsyncExitStack() as stack:
        async with run_server(Settings(database, port=0, temporary=True)) as first:
            standby = asyncio.create_task(stand_by(Settings(database, port=first.port, temporary=True)))
            stack.push_async_callback(asyncio.wait, [standby])
            stack.callback(standby.cancel)
        async with asyncio.timeout(20):
            while True:
                try:
                    wire = await Wire.join(first.url, "ann")
                    break
                except OSError:
                    await asyncio.sleep(0.02)
        assert wire.welcome["name"] == "ann"
        await wire.socket.close()


async def test_a_standby_makes_no_database_in_place_of_one_that_was_moved(database):
    with pytest.raises(DatabaseLost, match="moved or deleted"):
        await stand_by(Settings(database, port=0, temporary=True))
    assert not database.exists()
