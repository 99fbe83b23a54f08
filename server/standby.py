"""Waits while another server holds the database, and takes over when that one has gone."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from ..storage.database import watching_lock
from ..storage.errors import DatabaseInUse, DatabaseLost, StorageError
from ..storage.location import Location
from .app import CannotListen, Running, run_server
from .settings import Settings

log = logging.getLogger(__name__)

_LOOK_S = 0.1
_RETRY_S = 0.3


@asynccontextmanager
async def taking_over(settings: Settings) -> AsyncIterator[Running]:
    """Like `run_server`, once the database is free. It waits out a database that is away, and a port that is taken."""
    reported = None
    async with AsyncExitStack() as stack:
        while True:
            try:
                await _until_free(settings.database)
                server = await stack.enter_async_context(run_server(settings))
                break
            except DatabaseLost:
                raise
            except DatabaseInUse:  # by another standby, which was quicker
                pass
            except (StorageError, CannotListen) as error:
                if str(error) != reported:
                    log.info("The standby goes on waiting: %s", reported := str(error))
            await asyncio.sleep(_RETRY_S)
        yield server


async def stand_by(settings: Settings) -> None:
    """Go on for a temporary server whose command ends. With its port in `settings`, the clients just reconnect."""
    async with taking_over(settings) as server:
        await server.serve_forever()


async def _until_free(database: Location) -> None:
    _require_file(database)
    with watching_lock(database) as is_served:
        while is_served():
            await asyncio.sleep(_LOOK_S)
    _require_file(database)


def _require_file(database: Location) -> None:
    if isinstance(database, Path) and not os.path.isfile(database):  # a server would make a new one in its place
        raise DatabaseLost(f"there is no database at {database} any more; its file was moved or deleted")
