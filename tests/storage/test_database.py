import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError

from plyhall.records import PlyRecord, Result
from plyhall.storage import schema
from plyhall.storage.archive import Archive, Filter
from plyhall.storage.database import open_reader, open_writer
from plyhall.storage.errors import DatabaseInUse, StorageError
from plyhall.storage.journal import Journal, LockLost
from plyhall.storage.location import database_path
from plyhall.storage.lock import server_lock
from plyhall.storage.rows import Ending, NewMatch, Seat


@asynccontextmanager
async def opened(database):
    with open_writer(database) as engine:
        journal = Journal(engine)
        journal.take_over()
        writer = asyncio.create_task(journal.run())
        async with open_reader(database) as reader:
            yield journal, Archive(reader), engine, writer
        journal.close()
        await asyncio.wait([writer])


def add_match(journal, match, game="connect4", players="ab"):
    row = NewMatch(match, game, "1", None, 50, {}, False, False, None, None, None, None)
    return journal.add_match(row, [Seat(name, name.upper(), False) for name in players], [])


def sql(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_make_exactly_the_schema(database):
    with open_writer(database) as engine, engine.connect() as connection:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.exec_driver_sql(f"PRAGMA {each}").scalar() for each in pragmas] == ["wal", 2, 1]
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


async def test_writes_that_gather_share_one_commit(database):
    async with opened(database) as (journal, archive, engine, _):
        commits = []
        event.listen(engine, "commit", commits.append)
        await asyncio.gather(*(add_match(journal, f"m{number}") for number in range(200)))
        assert len(commits) == 1
        assert len(await archive.running()) == 200


async def test_a_ply_cannot_be_stored_twice_and_the_attempt_harms_no_other_write(database):
    async with opened(database) as (journal, archive, _, _):
        await add_match(journal, "m")
        await journal.add_move("m", 0, "4", PlyRecord(), None)
        twice, sound = await asyncio.gather(
            journal.add_move("m", 0, "5", PlyRecord(), Ending(Result("rules", "wrong"), False)),
            journal.add_move("m", 1, "3", PlyRecord(), None),
            return_exceptions=True,
        )
        assert (type(twice), sound) == (IntegrityError, None)
        stored = (await archive.match("m")).record
        assert (stored.moves, stored.reason) == (["4", "3"], None)


async def test_a_server_that_has_been_succeeded_cannot_write(database):
    async with opened(database) as (old, archive, _, writer), opened(database):
        attempt = asyncio.ensure_future(add_match(old, "m"))
        with pytest.raises(LockLost):
            await writer
        attempt.cancel()
        assert await archive.match("m") is None


async def test_pages_are_newest_first_and_filtered(database):
    async with opened(database) as (journal, archive, _, _):
        for match, game, players in [("1", "dots,rows=2", "ab"), ("2", "dots_", "ac"), ("3", "dots,rows=3", "bc")]:
            await add_match(journal, match, game, players)

        async def page(before=None, limit=10, **wanted):
            return "".join(each.match for each in await archive.page(Filter(**wanted), before, limit))

        assert [await page(), await page(limit=2), await page(before="2")] == ["321", "32", "1"]
        assert [await page(game="dots"), await page(game="dots,rows=2"), await page(player_key="c")] == [
            "31",
            "1",
            "32",
        ]


def test_one_server_holds_the_lock_at_a_time_by_whatever_path(database, tmp_path):
    (tmp_path / "link.db").symlink_to(database)
    with server_lock(database), pytest.raises(DatabaseInUse), server_lock(database_path("sqlite:///link.db")):
        pass
    with server_lock(database):
        pass


@pytest.mark.parametrize("opener", [open_reader, opened])
@pytest.mark.parametrize(
    ("kind", "words"), [("text", "not a database"), ("foreign", "another program"), ("newer", "release of plyhall")]
)
async def test_a_file_that_is_not_ours_is_refused_untouched(database, opener, kind, words):
    if kind == "text":
        database.write_text("my essay\n" * 50)
    elif kind == "foreign":
        sql(database, "CREATE TABLE recipes (name)")
    else:
        with open_writer(database):
            pass
        sql(database, "UPDATE alembic_version SET version_num = 'plyhall_999'")
    before = database.read_bytes()
    with pytest.raises(StorageError, match=words):
        async with opener(database):
            pass
    assert database.read_bytes() == before
