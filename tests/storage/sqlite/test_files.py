"""Who may read a SQLite database's files, and what can be done with those that cannot be written."""

import json
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.database import open_writer
from plyhall.storage.sqlite.backup import back_up
from plyhall.storage.write.side_writer import open_side_writer
from tests.support import needs
from tests.support.commands import free_port

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes():
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in Path().glob("*.db*")}


async def modes_in_use(database):
    async with run_server(Settings(database, port=0)):
        with open_side_writer(database) as writer, writer.alone("import"), writer.transaction():
            back_up(database, Path("backup.db"))
            return modes()


def load_released(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA journal_mode=WAL;" + (RELEASED / "sqlite.sql").read_text())


@pytest.mark.parametrize("is_new", [True, False])
async def test_only_the_owner_can_read_the_database_and_all_beside_it(database, is_new):
    if not is_new:
        load_released(database)
        for suffix in (".lock", ".gate", ".statistics"):
            Path(f"{database}{suffix}").touch()
        assert set(modes().values()) == {0o644}
    found = await modes_in_use(database)
    assert {"plyhall.db", "plyhall.db-wal", "plyhall.db-shm", "plyhall.db.lock", "backup.db"} <= found.keys()
    assert set(found.values()) == {0o600}


async def test_a_database_that_its_owner_shares_with_a_group_stays_shared(database):
    with open_writer(database):
        database.chmod(0o660)
    found = await modes_in_use(database)
    assert [found[f"plyhall.db{suffix}"] for suffix in ("", "-wal", ".gate", ".server")] == [0o660] * 3 + [0o600]


def test_a_backup_is_synced_and_then_its_folder(database, tmp_path, monkeypatch):
    with open_writer(database):
        copy, synced, fsync = tmp_path / "backup.db", [], os.fsync
    monkeypatch.setattr(
        os,
        "fsync",
        lambda file: (
            synced.append((os.fstat(file if isinstance(file, int) else file.fileno()).st_ino, copy.exists()))
            or fsync(file)
        ),
    )
    back_up(database, copy)
    assert synced == [(copy.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


# One process runs all the commands, since starting it is most of their cost.
COMMANDS = """
import json, sys
from plyhall.cli.main import main
for sys.argv[1:] in json.loads(sys.argv[1]):
    try:
        main()
    except SystemExit as end:
        print(json.dumps({"exit": end.code}))
"""


def run_without_privilege(commands):
    """For each, its exit status and its lines of output. Root is made to obey a file's mode, as anyone else must."""
    powers = "-dac_override,-dac_read_search"
    plain = [needs.program("setpriv"), f"--bounding-set={powers}", f"--inh-caps={powers}"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*plain, sys.executable, "-c", COMMANDS, json.dumps(commands)], capture_output=True, text=True, timeout=100
    )
    assert done.returncode == 0, done.stderr
    outcomes, lines = [], []
    for line in done.stdout.splitlines():
        if line.startswith('{"exit"'):
            outcomes.append((json.loads(line)["exit"], lines))
            lines = []
        else:
            lines.append(line)
    return outcomes, done.stderr


@pytest.mark.slow
def test_a_read_only_database_in_a_read_only_folder_can_be_read_and_is_left_alone(tmp_path):
    hosted_games = tmp_path / "shelf"
    hosted_games.mkdir()
    for name in ("older", "current"):
        load_released(hosted_games / f"{name}.db")
    with open_writer(hosted_games / "current.db"):
        for suffix in ("", "-wal"):  # as a killed server leaves it, but for the log's index
            shutil.copyfile(hosted_games / f"current.db{suffix}", hosted_games / f"killed.db{suffix}")
    server_file = {"url": f"ws://127.0.0.1:{free_port()}/ws", "admin_token": "of-a-stopped-server", "temporary": False}
    (hosted_games / "current.db.server").write_text(json.dumps(server_file))
    for path in hosted_games.iterdir():
        path.chmod(0o444)
    hosted_games.chmod(0o555)
    before = {path: (path.read_bytes(), path.stat().st_mode) for path in hosted_games.iterdir()}

    names = ("older", "current", "killed")
    outcomes, errors = run_without_privilege(
        [
            *(["matches", "--json", f"--db=shelf/{name}.db"] for name in names),
            *(["admin", "backup", f"{name}.db", f"--db=shelf/{name}.db"] for name in names),
            ["explore", str(RELEASED / "armoury.py"), "--position=2", "--json", "--db=shelf/older.db"],
            ["explore", str(RELEASED / "armoury.py"), "--position=2", "--json", "--db=shelf/current.db"],
            ["standings", "cup", "--json", "--db=shelf/current.db"],
            ["admin", "rebuild", "--db=shelf/current.db"],
            ["admin", "grades", "cup", "--db=shelf/current.db"],
        ]
    )
    hosted_games.chmod(0o755)
    code, sheet = outcomes.pop()
    assert code == 0 and sheet[0].startswith("name,") and any(",played," in row for row in sheet), errors
    assert [(code, len(lines)) for code, lines in outcomes] == [(0, 7)] * 3 + [(0, 1)] * 6 + [(1, 0)], errors
    for _, (explored,) in outcomes[6:8]:  # the upgrade left this game's matches to be counted again
        assert (json.loads(explored)["wins"], json.loads(explored)["complete"]) == ([1, 0], True)
    assert "it or its folder is read-only" in errors
    assert {path: (path.read_bytes(), path.stat().st_mode) for path in hosted_games.iterdir()} == before
