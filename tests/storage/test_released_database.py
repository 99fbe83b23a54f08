"""A database of the schema plyhall_2 opens whole. released/ has dumps of two that its release made in the same way."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from plyhall.cli.connect.server import open_server
from plyhall.games import add_game, load_game
from plyhall.protocol import requests
from plyhall.storage import schema
from plyhall.storage.database import open_reader
from plyhall.storage.location import full_text
from tests.storage.store import opened, sql
from tests.support.commands import plyhall_json, wait_until
from tests.support.wire import Wire, play

RELEASED = Path(__file__).with_name("released")
ADMIN_TOKEN = "token-of-the-organiser"


@pytest.fixture
def released(either, request, tmp_path):
    """With the admin token and a saved token in the files where that release kept them."""

    def save(path, **fields):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(fields))

    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()[:24]

    if isinstance(either, Path):
        with closing(sqlite3.connect(either)) as connection:
            connection.executescript("PRAGMA journal_mode=WAL;" + (RELEASED / "sqlite.sql").read_text())
        place, server_file = str(either), Path(f"{either}.server")
    else:
        server, name = request.getfixturevalue("postgres"), either.url.rpartition("/")[2]
        server.sql(name, (RELEASED / "postgresql.sql").read_text())
        place = f"postgresql://127.0.0.1:{server.port}/{name}"
        server_file = tmp_path / f"config/databases/{digest(place)}.server"
    save(server_file, url=None, admin_token=ADMIN_TOKEN, temporary=False)
    save(tmp_path / "config/tokens" / (digest(place + "\nada") + ".json"), server=place, name="Ada", token="adA")
    sql(either, "UPDATE invitations SET expires_at_ms = 9000000000000")
    return either


def every_row(database, but=()):
    tables = (name for name in schema.metadata.tables if name not in but)
    return {name: sorted(sql(database, f"SELECT * FROM {name}"), key=repr) for name in tables}


def test_the_upgrade_changes_no_value(released):
    later = ["batches", "batch_matches", "prints", "bundles", "games", "submissions", "tournaments"]
    before = every_row(released, but=later)
    assert all(before.values())
    added = {"ladders": (None, None), "matches": (None, None, 0), "moves": (False,), "seats": (None,)}
    with open_reader(released):
        after = every_row(released, but=later)
    assert after == {name: [row + added.get(name, ()) for row in rows] for name, rows in before.items()}


@pytest.mark.slow
async def test_all_that_it_holds_is_served_and_its_tokens_work(released):
    async with open_server(released, add_game(str(RELEASED / "armoury.py"))) as handle:
        assert handle.admin_token == ADMIN_TOKEN
        async with handle.connect("Ada") as organiser:
            members = (await organiser.request(requests.Roster())).members
        assert [(each["name"], each["columns"]) for each in members] == [("Cy", {"group": "7b"})]

        ada, bo = await Wire.join(handle.url, "Ada"), await Wire.join(handle.url, "Bo")
        records = {(each["game"], *each["players"]): each for each in (await ada.ask("matches"))["records"]}
        assert {key: (each["reason"], each["scores"]) for key, each in records.items()} == {
            ("tictactoe", "Ada", "Bo"): ("rules", [1, 0]),
            ("armoury", "Ada", "Bo"): ("rules", [1, 0]),
            ("connect4", "Bo", "Ada"): (None, None),
            ("tictactoe", "keen", "wild"): ("rules", [1, 0]),
            ("tictactoe", "wild", "keen"): ("rules", [0, 1]),
            ("tictactoe", "Fay", "random"): ("resigned", [0, 1]),
            ("chess", "Dee", "Eve"): ("rules", [0, 1]),
        }
        assert records["chess", "Dee", "Eve"]["moves"] == ["f2f3", "e7e5", "g2g4", "d8h4"]

        (running,) = ada.welcome["matches"]
        assert running["moves"] == ["4", "4", "3"]
        await play(running["match"], [bo, ada], "3", first_ply=3)

        standings = (await ada.ask("ladder", name="cup"))["standings"]
        assert [(each["name"], each["wins"], each["losses"]) for each in standings] == [("keen", 2, 0), ("wild", 0, 2)]
        rated = (await ada.ask("leaderboard", game="tictactoe"))["standings"]
        assert {each["name"] for each in rated} >= {"Ada", "Bo"}

        review = await ada.ask("review", match=records["tictactoe", "Ada", "Bo"]["match"])
        assert (review["status"], [each["depth"] for each in review["plies"]]) == ("done", [9, 8, 7, 6, 5])
        book = await ada.ask("book", game="connect4", moves=["4"], evaluation="first")
        assert (book["finding"]["move"], book["finding"]["depth"]) == ("3", 12)
        for game, moves, wins in [("tictactoe", [], [2, 2]), ("chess", ["f2f3"], [0, 1]), ("armoury", ["2"], [1, 0])]:
            explored = await ada.ask("explore", game=game, moves=moves)
            assert (explored["wins"], explored["complete"]) == (wins, True)

        ((invitation,),) = sql(released, "SELECT id FROM invitations")
        await bo.ask("accept", challenge=invitation)
        assert (await ada.expect("state", game="othello"))["players"] == ["Ada", "Bo"]


def test_its_unfinished_ladder_goes_on_detached(released, serve):
    sql(released, "UPDATE matches SET voided = true WHERE fixture = 1")
    serve("--no-house-bots", "--workers=1", "--db", full_text(released))
    Path("openings.txt").write_text("a3")
    bots = ["--bot=search,name=keen", "--bot=random,name=wild", "--openings=openings.txt", "--db", full_text(released)]
    terms = ["--pairs=1", "--move-time=500ms", "--seed=1", "--name=cup", "--detach"]
    assert plyhall_json("ladder", "tictactoe", *bots, *terms)[0]["games"] == 1
    wait_until(lambda: plyhall_json("standings", "cup", *bots[-2:])[0]["status"] == "finished")
    (report,) = plyhall_json("standings", "cup", *bots[-2:])
    assert {row["name"]: row["games"] for row in report["standings"]} == {"keen": 2, "wild": 2}


async def test_statistics_that_hold_only_built_in_games_are_not_counted_again(released):
    sql(released, "UPDATE matches SET game = 'othello' WHERE game = 'armoury'")
    async with opened(released) as (_, archive, _, _):
        assert not await archive.is_behind(load_game("chess"))
