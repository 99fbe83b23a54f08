"""Stands by to take over a temporary server, which stops with the command that started it while others still use it."""

import asyncio
import os
from pathlib import Path

from ..storage.errors import DatabaseLost, StorageError
from .app import CannotListen, run_server
from .settings import Settings

_RETRY_S = 0.2


async def stand_by(settings: Settings) -> None:
    """Serve as soon as the database's lock is free. With the same port in `settings`, the clients just reconnect."""
    database = settings.database
    while True:
        await asyncio.sleep(_RETRY_S)
        if isinstance(database, Path) and not os.path.isfile(database):  # a server would make a new one in its place
            raise DatabaseLost(f"there is no database at {database} any more; its file was moved or deleted")
        try:
            async with run_server(settings) as server:
                await server.serve_forever()
        except DatabaseLost:
            raise
        except (StorageError, CannotListen):  # the other server still has the lock or the port
            continue
