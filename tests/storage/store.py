"""Opens a database as a server does, without the server."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from plyhall.records.playing import Seat
from plyhall.storage.database import connect, open_reader, open_writer
from plyhall.storage.read.archive import Archive
from plyhall.storage.read.listing import Filter, find
from plyhall.storage.rows import NewMatch
from plyhall.storage.write.journal import Journal


@asynccontextmanager
async def opened(database):
    with open_writer(database) as writer, open_reader(database) as reader:
        journal = Journal(writer)
        journal.take_over()
        task = asyncio.create_task(journal.run())
        try:
            yield journal, Archive(reader), writer.connection.engine, task
        finally:
            journal.close()
            await asyncio.wait([task])


def add_match(journal, match, game="connect4", players="ab", moves=()):
    row = NewMatch(match, game, "1", None, 50, {}, False, False, None, None, None, None)
    return journal.add_match(row, [Seat(name, name.upper(), False) for name in players], moves)


async def listed(archive, past=None, limit=10_000, oldest_first=False, **wanted):
    """The records of a page."""
    ids = await archive.read(find, Filter(**wanted), past, limit, oldest_first)
    return [(await archive.match(each)).record for each in ids]


def sql(database, statement):
    with connect(database) as engine, engine.begin() as connection:
        result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else []


def make_first_schema(database):
    dialect = "sqlite" if isinstance(database, Path) else "postgresql"
    for statement in (Path(__file__).parent / f"released/first_schema_{dialect}.sql").read_text().split(";"):
        sql(database, statement)
