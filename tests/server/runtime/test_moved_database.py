"""Nothing that was acknowledged is lost when a SQLite database's files are moved, deleted or replaced."""

import asyncio
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import event

from plyhall.cli.connect.server import open_server
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.database import open_reader, open_writer
from plyhall.storage.errors import StorageError
from plyhall.storage.sqlite.backup import back_up
from plyhall.storage.write.committer import Committer
from plyhall.storage.write.side_writer import open_side_writer
from tests.support.wire import Wire, get, play, start_match

PATIENCE_S = 10


@pytest.fixture
def database(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class/plyhall.db"


def stored_moves(database):
    with closing(sqlite3.connect(database)) as connection:
        return "".join(move for (move,) in connection.execute("SELECT move FROM moves ORDER BY ply"))


async def begin_match(url):
    players = [await Wire.join(url, name) for name in ("ada", "bo")]
    match = await start_match(*players)
    await play(match, players, "4455")
    return match, players[0]


def rescued(message):
    return re.search(r" is in (\S+);", str(message))[1]


MISHAPS = {
    "moved": (lambda path: path.rename("moved.db"), "moved.db"),
    "deleted": (lambda path: path.unlink(), None),
    "replaced": (lambda path: Path("backup.db").replace(path), None),
    "overwritten": (lambda path: shutil.copyfile("backup.db", path), None),
    "log moved": (lambda path: Path(f"{path}-wal").rename("log"), "class/plyhall.db"),
    "index deleted": (lambda path: Path(f"{path}-shm").unlink(), "class/plyhall.db"),
    "folder moved": (lambda path: path.parent.rename("moved"), "moved/plyhall.db"),
    "folder deleted": (lambda path: shutil.rmtree(path.parent), None),
}


@pytest.mark.parametrize("mishap", MISHAPS)
async def test_the_server_acknowledges_nothing_more_and_saves_all_that_it_had(database, mishap):
    befall, whole_file = MISHAPS[mishap]
    async with run_server(Settings(database, port=0)) as server:
        back_up(database, Path("backup.db"))
        match, ada = await begin_match(server.url)
        befall(database)
        await ada.send("move", id=99, match=match, ply=4, move="6")
        with pytest.raises(StorageError, match="has stopped, since its") as stop:
            await asyncio.wait_for(server.serve_forever(), PATIENCE_S)
        assert [each for each in await ada.drain() if each.get("re") == 99 or each.get("move") == "6"] == []
        assert (await get(server.url, "/healthz"))[0] == 503
    assert stored_moves(rescued(stop.value)).startswith("4455")
    assert ("All that was stored" in str(stop.value)) == (mishap != "overwritten")
    if whole_file is not None:
        assert stored_moves(whole_file).startswith("4455")
    if mishap == "overwritten":
        assert database.read_bytes() == Path("backup.db").read_bytes()
    if mishap == "replaced":
        assert stored_moves(database) == ""


async def test_a_database_that_is_moved_just_before_the_server_stops_is_whole(database, caplog):
    async with run_server(Settings(database, port=0)) as server:
        await begin_match(server.url)
        database.rename("moved.db")
    assert stored_moves("moved.db") == "4455"
    assert stored_moves(rescued(caplog.text)) == "4455"


async def test_a_command_ends_with_the_server_that_it_started_even_if_nobody_moves(database):
    with pytest.raises(StorageError, match="its file was moved"):
        async with open_server(database, None):
            database.rename("moved.db")
            await asyncio.sleep(PATIENCE_S)


def test_an_import_does_not_go_on_into_a_database_that_has_moved(database):
    with open_side_writer(database, create=True) as writer:
        with writer.transaction() as connection:
            connection.exec_driver_sql("INSERT INTO players VALUES ('ada', 'Ada', 'digest', NULL, 0)")
        database.rename("moved.db")
        with pytest.raises(StorageError, match="its file was moved"), writer.transaction():
            pass
    with closing(sqlite3.connect("moved.db")) as connection:
        assert connection.execute("SELECT name FROM players").fetchall() == [("Ada",)]


async def test_the_log_of_a_killed_server_is_kept_until_it_is_back_with_its_database(serve, database):
    server = serve("--no-house-bots", "--db", database)
    back_up(database, Path("backup.db"))
    await begin_match(server.url)
    server.stop(signal.SIGKILL)
    log = Path(f"{database}-wal")
    held = log.read_bytes()
    database.rename("moved.db")
    with pytest.raises(StorageError, match="holds the latest moves"), open_writer(database):
        pass
    assert not database.exists()
    shutil.copyfile("backup.db", database)
    for opener in (open_writer, open_reader):
        with pytest.raises(StorageError, match="holds the latest moves"), opener(database):
            pass
    assert (log.read_bytes(), database.read_bytes()) == (held, Path("backup.db").read_bytes())
    log.rename("moved.db-wal")
    assert stored_moves("moved.db") == "4455"


async def make_plain_copy(database):
    async with run_server(Settings(database, port=0)):
        pass
    shutil.copyfile(database, "plain.db")
    return Path("plain.db").read_bytes()


async def test_a_plain_copy_over_a_served_database_stops_the_server_and_stays_as_it_was_copied(database):
    plain = await make_plain_copy(database)
    async with run_server(Settings(database, port=0)) as server:
        match, ada = await begin_match(server.url)
        database.write_bytes(plain)
        await ada.send("move", id=99, match=match, ply=4, move="6")
        with pytest.raises(StorageError, match=r"its file was overwritten.*copy that again"):
            await asyncio.wait_for(server.serve_forever(), PATIENCE_S)
        assert [each for each in await ada.drain() if each.get("re") == 99] == []
    assert database.read_bytes() == plain
    assert [kept.stat().st_size > 0 for kept in database.parent.glob("*-wal*")] == [True]
    with open_reader(database):
        assert stored_moves(database) == ""


async def test_a_killed_servers_log_is_refused_for_a_plain_copy_and_taken_for_its_own_file(serve, database):
    plain = await make_plain_copy(database)
    server = serve("--no-house-bots", "--db", database)
    await begin_match(server.url)
    server.stop(signal.SIGKILL)
    own = database.read_bytes()
    database.write_bytes(plain)
    for opener in (open_writer, open_reader):
        with pytest.raises(StorageError, match="holds the latest moves"), opener(database):
            pass
    assert database.read_bytes() == plain
    database.write_bytes(own)
    with open_writer(database):
        assert stored_moves(database) == "4455"


def crash_image(database, folder):
    """The files as a crash at this moment would leave them. Another process copies, so that no lock is dropped."""
    subprocess.run(["cp", "-r", database.parent, folder], check=True)
    return Path(folder, database.name)


@pytest.mark.slow
@pytest.mark.parametrize("is_held_up", [False, True])
def test_a_crash_after_any_statement_leaves_a_database_that_opens(database, is_held_up):
    images, names = [], map(str, count())

    def crash(*_):
        images.append(crash_image(database, next(names)))

    with closing(sqlite3.connect(database, isolation_level=None)) as reader:
        for _ in range(2):  # the reader keeps the first server's log there for the second
            with open_writer(database) as writer:
                reader.execute("BEGIN")
                reader.execute("SELECT * FROM epochs").fetchall()
                if not is_held_up:  # an old snapshot keeps the new stamp out of the file
                    reader.rollback()
                event.listen(writer.connection, "before_cursor_execute", crash)
                committer = Committer(writer)
                committer.take_over()
                committer.commit(1, [])
                reader.rollback()
                reader.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                committer.commit(2, [])  # which starts the log afresh
                crash()
        last = crash_image(database, "last")
    assert len(images) > 20
    for image in images:
        with open_reader(image) as engine, engine.connect() as opened:
            assert opened.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    shutil.copyfile(images[0], last)
    with pytest.raises(StorageError, match="holds the latest moves"), open_reader(last):
        pass


def test_a_server_that_is_taken_over_does_not_take_the_new_stamp_for_an_overwriting(database):
    with open_writer(database) as first:
        Committer(first).take_over()
        Path(f"{database}.lock").unlink()
        with open_writer(database) as second:
            Committer(second).take_over()
            assert (first.file.change(), second.file.change()) == (None, None)
