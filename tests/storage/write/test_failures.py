"""The journal waits only for what can pass by itself, and no statement is too large for an old SQLite."""

import asyncio
import itertools
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Engine, event
from sqlalchemy.exc import DBAPIError

from plyhall.games import load_game
from plyhall.games.digests import digest_of
from plyhall.records import Result
from plyhall.records.playing import Ending, Ply
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.errors import StorageError
from plyhall.storage.statistics.counting import catch_up
from plyhall.storage.write.side_writer import open_side_writer
from tests.storage.store import add_match, opened, sql
from tests.support.wire import Wire, get, start_match

PATIENCE_S = 15


@pytest.fixture
def old_sqlite():
    """Before 3.32, a statement had at most 999 variables."""

    def limit(connection):
        connection.connection.driver_connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)

    event.listen(Engine, "engine_connect", limit)
    yield
    event.remove(Engine, "engine_connect", limit)


@pytest.mark.slow
async def test_a_thousand_of_anything_is_stored_and_read_with_999_variables(old_sqlite, database):
    game, ids = load_game("connect4"), [f"m{number}" for number in range(1001)]
    async with asyncio.timeout(4 * PATIENCE_S), opened(database) as (journal, archive, _, _):
        await asyncio.wait_for(add_match(journal, "long", "chess", moves=["g1f3"] * 1001), PATIENCE_S)
        await asyncio.gather(*(add_match(journal, each, moves=["4"]) for each in ids))
        assert sorted(len(each.record.moves) for each in await archive.running(lambda stored: stored)) == [1] * 1001 + [
            1001
        ]
        await asyncio.gather(*(journal.end_match(each, Ending(Result("resigned", "", (1, 0)), False)) for each in ids))
        with open_side_writer(database) as writer:
            catch_up(writer)
        assert (await archive.position(digest_of(game, game.initial), 2)).total.wins == [1001, 0]


WITH_OLD_SQLITE = """
import sqlalchemy, sqlite3
from plyhall.cli.main import main
@sqlalchemy.event.listens_for(sqlalchemy.Engine, "engine_connect")
def limit(connection):
    connection.connection.driver_connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
main()
"""


@pytest.mark.slow
def test_a_thousand_matches_are_imported_with_999_variables(database):
    lines = itertools.islice(itertools.product("1234567", repeat=4), 1001)
    Path("lines.txt").write_text("\n".join(map(" ".join, lines)))
    command = [sys.executable, "-c", WITH_OLD_SQLITE, "import", "lines.txt", "--game=connect4"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr
    assert sql(database, "SELECT count(*) FROM matches WHERE counted") == [(1001,)]


async def test_a_write_that_can_never_succeed_fails_at_once_and_holds_up_no_other(either):
    async with opened(either) as (journal, archive, _, _):
        await add_match(journal, "m")
        sql(either, "DROP TABLE reviews")
        writes = asyncio.gather(
            journal.add_review("m", "1", []), journal.add_move("m", 0, "4", Ply(), None), return_exceptions=True
        )
        review, move = await asyncio.wait_for(writes, PATIENCE_S)
        assert (isinstance(review, DBAPIError), move) == (True, None)
        assert (await archive.match("m")).record.moves == ["4"]


async def test_the_health_check_fails_from_a_refused_write_until_the_next_succeeds(database):
    async with run_server(Settings(database, port=0)) as server:
        ada, bo = await Wire.join(server.url, "ada"), await Wire.join(server.url, "bo")
        match = await start_match(ada, bo)
        sql(database, "ALTER TABLE moves RENAME TO hidden")
        assert (await ada.ask("move", match=match, ply=0, move="4"))["code"] == "internal"
        assert (await get(server.url, "/healthz"))[0] == 503
        sql(database, "ALTER TABLE hidden RENAME TO moves")
        assert (await ada.ask("move", match=match, ply=0, move="4"))["type"] == "ok"
        assert (await get(server.url, "/healthz"))[0] == 200


async def test_a_damaged_database_stops_the_journal_with_the_cause(database):
    async with opened(database) as (journal, _, _, writing):
        with closing(sqlite3.connect(database, isolation_level=None)) as vandal:
            (version,) = vandal.execute("PRAGMA schema_version").fetchone()
            vandal.executescript(
                "PRAGMA writable_schema=ON; UPDATE sqlite_master SET sql = 'CREATE TABLE (' WHERE name = 'seats';"
                f"PRAGMA schema_version={version + 1}"
            )
        add_match(journal, "m")
        with pytest.raises(StorageError, match="cannot be used: malformed"):
            await asyncio.wait_for(asyncio.shield(writing), PATIENCE_S)
