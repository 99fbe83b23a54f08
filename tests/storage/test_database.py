import asyncio
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError, OperationalError

from plyhall.records import Result
from plyhall.records.playing import Ending, Ply
from plyhall.storage import schema
from plyhall.storage.database import open_reader, open_writer
from plyhall.storage.errors import DatabaseInUse, LockLost, StorageError
from plyhall.storage.location import read_location
from tests.storage.store import add_match, listed, make_first_schema, opened, sql


@pytest.fixture
def database(either):
    return either


@pytest.mark.parametrize("migrated", [True, False])
def test_the_migrations_make_exactly_the_schema_of_a_new_database(database, migrated):
    if migrated:
        make_first_schema(database)
    with open_writer(database) as writer:
        connection = writer.connection
        if isinstance(database, Path):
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
        assert len(await archive.running(lambda stored: stored)) == 200


async def test_a_ply_cannot_be_stored_twice_and_the_attempt_harms_no_other_write(database):
    async with opened(database) as (journal, archive, _, _):
        await add_match(journal, "m")
        await journal.add_move("m", 0, "4", Ply(), None)
        twice, sound = await asyncio.gather(
            journal.add_move("m", 0, "5", Ply(), Ending(Result("rules", "wrong"), False)),
            journal.add_move("m", 1, "3", Ply(), None),
            return_exceptions=True,
        )
        assert (type(twice), sound) == (IntegrityError, None)
        stored = (await archive.match("m")).record
        assert (stored.moves, stored.reason) == (["4", "3"], None)


async def test_a_server_that_has_been_succeeded_cannot_write(database):
    async with opened(database) as (old, archive, _, writer):
        sql(database, "UPDATE epochs SET epoch = epoch + 1")
        attempt = add_match(old, "m")
        with pytest.raises(LockLost):
            await writer
        assert not attempt.done()
        assert await archive.match("m") is None


async def test_a_commit_whose_answer_was_lost_is_not_made_twice(database):
    async with opened(database) as (journal, archive, engine, _):
        await add_match(journal, "m")
        commit, failures = engine.dialect.do_commit, [OperationalError("COMMIT", None, OSError("the link broke"))]

        def commit_and_fail(connection):
            commit(connection)
            if failures:
                raise failures.pop()

        engine.dialect.do_commit = commit_and_fail
        await journal.add_move("m", 0, "4", Ply(), None)
        await journal.add_move("m", 1, "5", Ply(), None)
        assert (failures, (await archive.match("m")).record.moves) == ([], ["4", "5"])


async def test_the_better_book_entry_is_kept_for_each_version(database):
    def entry(depth, proved=False):
        unset = {"win_in": None, "margin": None, "branches": ""}
        return {"depth": depth, "proved": proved, "bound": "exact", "score": 1.5, "move": "4", "pv": ["4"]} | unset

    async with opened(database) as (journal, archive, _, _):
        await asyncio.gather(*(journal.keep_book_entry(b"p", "old", entry(depth)) for depth in (3, 9, 5)))
        for each in (entry(8), entry(4, proved=True), entry(20)):
            await journal.keep_book_entry(b"p", "new", each)
        assert await archive.book_entry(b"p", "old") == entry(9) | {"evaluation": "old"}
        assert (
            await archive.book_entry(b"p", "new")
            == await archive.book_entry(b"p", None)
            == entry(4, True) | {"evaluation": "new"}
        )
        assert await archive.book_entry(b"p", "other") is None


async def test_pages_are_newest_first_and_filtered(database):
    async with opened(database) as (journal, archive, _, _):
        for match, game, players in [("1", "dots,rows=2", "ab"), ("2", "dots_", "ac"), ("3", "dots,rows=3", "bc")]:
            await add_match(journal, match, game, players)

        async def page(before=None, limit=10, **wanted):
            return "".join(each.match for each in await listed(archive, before, limit, **wanted))

        assert [await page(), await page(limit=2), await page(before="2")] == ["321", "32", "1"]
        assert [await page(game="dots"), await page(game="dots,rows=2"), await page(player_key="c")] == [
            "31",
            "1",
            "32",
        ]
        assert [await page(game="dots", player_key="a"), await page(game="dots", before="3")] == ["1", "1"]
        assert [each.match for each in await listed(archive, "1", 10, oldest_first=True)] == ["2", "3"]


def test_one_server_holds_the_lock_at_a_time_by_whatever_name(database, tmp_path):
    if isinstance(database, Path):
        (tmp_path / "link.db").symlink_to(database)
    other = "sqlite:///link.db" if isinstance(database, Path) else database.url.replace("ql://", "ql+asyncpg://")
    with open_writer(database), pytest.raises(DatabaseInUse), open_writer(read_location(other)):
        pass
    with open_writer(database):
        pass


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:se@cret@host/db",
        "postgres://me:se/cret@host/db",
        "postgresql://host",
        "postgresql:/me:secret@host/db",
    ],
)
def test_a_postgresql_address_that_cannot_be_read_is_not_repeated(url):
    with pytest.raises(StorageError, match="write it as") as refusal:
        read_location(url)
    assert "cret" not in str(refusal.value)


@pytest.mark.parametrize("opener", [open_reader, open_writer])
@pytest.mark.parametrize(("kind", "words"), [("foreign", "another program"), ("newer", "newer release of plyhall")])
def test_a_database_that_is_not_ours_is_refused_untouched(database, opener, kind, words):
    if kind == "foreign":
        sql(database, "CREATE TABLE recipes (name TEXT)")
    else:
        with open_writer(database):
            pass
        sql(database, "UPDATE alembic_version SET version_num = 'plyhall_999'")

    def contents():
        if isinstance(database, Path):
            return database.read_bytes()
        return sql(database, "SELECT count(*), txid_current_snapshot()::text FROM pg_class")

    before = contents()
    with pytest.raises(StorageError, match=words), opener(database):
        pass
    assert contents() == before


@pytest.mark.parametrize("opener", [open_reader, open_writer])
def test_a_file_that_is_no_database_is_refused_untouched(tmp_path, opener):
    essay = tmp_path / "essay.txt"
    essay.write_text("my essay\n" * 50)
    with pytest.raises(StorageError, match="not a database"), opener(essay):
        pass
    assert essay.read_text() == "my essay\n" * 50
