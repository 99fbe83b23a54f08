"""A real server under load, when its disk, its database or its lock goes away, or it is told to stop."""

import asyncio
import signal
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from plyhall.games import load_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.location import beside, full_text, read_location
from tests.support import needs
from tests.support.commands import plyhall
from tests.support.crowd import OUTAGE_S, Crowd, until
from tests.support.postgres import PASSWORD
from tests.support.wire import Wire, get, play, record, start_match

pytestmark = pytest.mark.slow

ADMIN_TOKEN = "token-of-the-organiser"
CUT_OFF_THE_LOCK = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND granted"


@pytest.fixture
def start(serve, monkeypatch):
    """Starts a server. Whatever befalls it, its log must hold no secret."""
    servers = []

    async def start(database):
        monkeypatch.setenv("PLYHALL_DB", full_text(database))
        monkeypatch.setenv("PLYHALL_ADMIN_TOKEN", ADMIN_TOKEN)
        servers.append(await asyncio.to_thread(serve, "--no-house-bots"))
        return servers[-1]

    yield start
    for server in servers:
        assert_no_secret(server.output())


@pytest.fixture
def on_postgres(postgres):
    return read_location(postgres.new_database())


def assert_no_secret(text):
    assert PASSWORD not in text
    assert "token-of-" not in text


async def health_becomes(server, status):
    async with asyncio.timeout(30):
        while (answer := await get(server.url, "/healthz"))[0] != status:
            await asyncio.sleep(0.05)
    assert_no_secret(str(answer))


async def sit_out(server, crowd):
    """For longer than any clock. Nothing may be announced meanwhile."""
    await until(lambda: "Play waits" in server.output())
    await health_becomes(server, 503)
    await asyncio.sleep(OUTAGE_S / 2)
    told = len(crowd.moves)
    await asyncio.sleep(OUTAGE_S / 2)
    assert len(crowd.moves) == told
    assert "plyhall_database_up 0" in (await get(server.url, "/metrics"))[1]


def stored_moves(database, request):
    query = "SELECT match_id, ply, move FROM moves"
    if not isinstance(database, Path):
        return set(request.getfixturevalue("postgres").sql(database.name.rpartition("/")[2], query))
    with closing(sqlite3.connect(database)) as connection:
        return set(connection.execute(query))


async def test_on_a_full_disk_play_waits_and_then_goes_on_with_nobody_charged(start, database, request):
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        needs.missing("this system cannot limit the files of a running process")
    server = await start(database)
    process = psutil.Process(server.process.pid)
    async with Crowd(server.url) as crowd:
        await crowd.play(50)  # too few for the write-ahead log to begin again from its start
        unlimited = process.rlimit(psutil.RLIMIT_FSIZE)
        # The next write is cut short in the middle of a page, as on a real disk.
        process.rlimit(psutil.RLIMIT_FSIZE, (beside(database, "-wal").stat().st_size + 10_000, unlimited[1]))
        await sit_out(server, crowd)
        assert crowd.moves <= stored_moves(database, request)
        process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        await crowd.play(100)
        await health_becomes(server, 200)
        await crowd.assert_unharmed()


async def test_while_postgresql_restarts_play_waits_and_then_goes_on_with_nobody_charged(start, postgres, on_postgres):
    server = await start(on_postgres)
    async with Crowd(server.url) as crowd:
        await crowd.play(100)
        async with postgres.away():
            await sit_out(server, crowd)
            latecomer = await Wire.join(server.url, "late", token="token-of-a-latecomer")
            assert latecomer.welcome["code"] == "busy"
            assert_no_secret(latecomer.welcome["message"])
        await crowd.play(100)
        await health_becomes(server, 200)
        await crowd.assert_unharmed()
    for child in server.family():
        assert_no_secret(" ".join(child.cmdline()))


async def test_a_mover_whom_the_outage_keeps_from_signing_in_again_is_not_flagged(postgres, on_postgres):
    async with run_server(Settings(on_postgres, port=0)) as server:
        one, two = [await Wire.join(server.url, name, bot=True) for name in ("one", "two")]
        match = await start_match(one, two, time={"move_ms": 3_000})
        async with postgres.away():
            one.socket.transport.abort()
            for _ in range(16):
                one = await Wire.join(server.url, "one", bot=True)
                if one.welcome["type"] == "welcome":
                    await one.send("move", match=match, ply=0, move="4")
                    break
                await asyncio.sleep(0.2)
        if one.welcome["type"] != "welcome":
            one = await Wire.join(server.url, "one", bot=True)
        await one.ask("move", match=match, ply=0, move="4")
        assert (await record(server.url, match))["moves"] == ["4"]


async def test_a_server_whose_lock_is_cut_off_takes_it_again_if_nobody_else_has(start, postgres, on_postgres):
    server = await start(on_postgres)
    async with Crowd(server.url) as crowd:
        for _ in range(3):
            await crowd.play(100)
            assert await asyncio.to_thread(postgres.sql, "postgres", CUT_OFF_THE_LOCK)
        await crowd.play(100)
        await crowd.assert_unharmed()
    rival = await asyncio.to_thread(plyhall, "serve", "--port", 0, "--db", full_text(on_postgres), code=1)
    assert "another server is using" in rival.stderr
    assert_no_secret(rival.stderr)


async def test_a_server_that_has_lost_its_lock_to_another_stops_and_writes_no_more(start, either, request):
    old = await start(either)
    async with Crowd(old.url) as crowd:
        await crowd.play(100)
        if isinstance(either, Path):
            beside(either, ".lock").unlink()
        else:
            old.process.send_signal(signal.SIGSTOP)  # or it would take the lock straight back
            await asyncio.to_thread(request.getfixturevalue("postgres").sql, "postgres", CUT_OFF_THE_LOCK)
        new = await start(either)
        handed_over = stored_moves(either, request)
        old.process.send_signal(signal.SIGCONT)
        assert await asyncio.to_thread(old.process.wait, 30) == 1
        assert "another server has taken over" in old.output()
        assert "Traceback" not in old.output()
        assert crowd.moves <= handed_over == stored_moves(either, request)
        crowd.url = new.url
        await crowd.play(100)
        await crowd.assert_unharmed()


async def test_sigterm_stops_the_server_cleanly_and_charges_nobody(start, database):
    server = await start(database)
    async with Crowd(server.url) as crowd:
        await crowd.play(100)
        assert await asyncio.to_thread(server.stop, signal.SIGTERM) == 0
        await asyncio.sleep(OUTAGE_S)
        crowd.url = (await start(database)).url
        await crowd.play(100)
        await crowd.assert_unharmed()
        assert crowd.resumed
    assert "Traceback" not in server.output()


async def test_sigterm_does_not_wait_for_a_database_that_is_away(start, postgres, on_postgres):
    server = await start(on_postgres)
    async with Crowd(server.url) as crowd:
        await crowd.play(100)
        async with postgres.away():
            await until(lambda: "Play waits" in server.output())
            assert await asyncio.to_thread(server.stop, signal.SIGTERM) == 0
    assert "Traceback" not in server.output()


def test_a_database_password_that_is_refused_is_not_shown(postgres):
    url = postgres.url("postgres").replace(PASSWORD, PASSWORD + "-mistyped")
    done = plyhall("serve", "--port", 0, "--db", url, code=1)
    assert "password authentication failed" in done.stderr
    assert_no_secret(done.stdout + done.stderr)


async def test_a_watcher_that_stops_reading_is_dropped_and_the_players_notice_nothing(database):
    game = load_game("dotsandboxes,rows=10,columns=10")  # whose views are large
    async with run_server(Settings(database, port=0, games=(game,), ping_timeout_s=3600)) as server:
        players = [await Wire.join(server.url, name) for name in ("one", "two")]
        watcher = await Wire.join(server.url, "sleeper", views=True)
        watcher.socket.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        watcher.socket.transport.pause_reading()
        for _ in range(6):  # some 25 MB of news
            match = await start_match(*players, game=game.id)
            await watcher.send("watch", match=match)
            state = game.initial
            for ply in range(220):
                move = state.moves()[0]
                await play(match, [players[state.turn]], [move], first_ply=ply)
                for each in players:
                    await each.expect("moved", ply=ply + 1, move=move)
                state = state.play(move)
            for each in players:
                assert [(event["type"], event["reason"]) for event in await each.drain()] == [("ended", "rules")]
            if not (online := (await players[0].ask("player", name="sleeper"))["online"]):
                break
        watcher.socket.transport.abort()
        assert not online
