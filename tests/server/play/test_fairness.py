"""What is rated, what leaving costs, and what a restart keeps."""

import sqlite3
from contextlib import closing

import pytest

from plyhall.games import catalog, load_game
from plyhall.games.remote.game import add_remote_game
from plyhall.protocol.passes import make_pass
from plyhall.records.playing import Seat
from plyhall.server.app import run_server
from plyhall.server.lobby import challenges
from plyhall.server.play import match as rules
from plyhall.server.play.clock import ClockSetting
from plyhall.server.play.match import Match, NotAllowed, Presence
from plyhall.server.play.terms import Terms
from plyhall.server.settings import Settings
from tests.support.usergames import SEEDED, write_game
from tests.support.wire import Wire, play, record, start_match

pytestmark = pytest.mark.slow

HALF_A_MINUTE = ClockSetting(start_ms=30_000, increment_ms=0)
MONTH = ClockSetting(start_ms=30 * 86_400_000, increment_ms=0)
AWAY = Presence(away_since_ms=0)


async def leaders(wire, game="connect4"):
    return {row["name"]: row["games"] for row in (await wire.ask("leaderboard", game=game))["standings"]}


def after(moves, bots, time=None, game="connect4", **terms):
    seats = tuple(Seat(f"p{seat}", f"P{seat}", bot) for seat, bot in enumerate(bots))
    game = load_game(game)
    match = Match.create("m", Terms(game, time, **terms), seats)
    for move in moves:
        match = match.move(match.turn, match.ply, move, now_ms=0)
    return match


@pytest.mark.parametrize(
    ("game", "given", "moves"),
    [
        ("connect4", {"moves": list("1212")}, "121"),
        ("chess", {"start": "k7/8/1K6/8/8/8/8/6QR w - - 0 1"}, ["g1g2", "a8b8", "h1h8"]),
    ],
)
async def test_a_position_that_a_player_chose_is_played_unrated_and_says_so(server, join, game, given, moves):
    ada, bo = await join("Ada"), await join("Bo")
    answer = await ada.ask("challenge", game=game, opponents=["Bo"], seat=0, rated=True, **given)
    assert (await bo.expect("challenged"))["rated"] is False
    await bo.ask("accept", challenge=answer["challenge"])
    state = await ada.expect("state")
    await play(state["match"], [ada, bo], moves, first_ply=state["ply"])
    stored = await record(server.url, state["match"])
    assert (stored["scores"], stored["rated"], answer["rated"], state["rated"]) == ([1, 0], False, False, False)
    assert await leaders(ada, game) == {}


@pytest.mark.parametrize(("moves", "rated"), [("", False), ("4", False), ("44", True)])
async def test_a_result_is_rated_only_once_every_seat_has_moved(server, join, moves, rated):
    ada, bo = await join("Ada"), await join("Bo")
    match = await start_match(ada, bo, rated=True)
    await play(match, [ada, bo], moves)
    await bo.ask("resign", match=match)
    assert (await record(server.url, match))["rated"] is rated
    assert await leaders(ada) == ({"Ada": 1, "Bo": 1} if rated else {})


async def test_a_seed_that_a_player_chose_is_unrated(database):
    async with run_server(Settings(database, port=0, games=(add_remote_game(str(write_game(SEEDED))),))) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        for game, rated in (("sticks,seed=7", False), ("sticks", True)):
            await ada.ask("challenge", game=game, opponents=["Bo"], rated=True)
            assert (await bo.expect("challenged"))["rated"] is rated


@pytest.mark.parametrize(("time", "rated"), [({"base_ms": 1, "increment_ms": 0}, False), ({"move_ms": 100}, True)])
async def test_a_clock_that_a_house_bot_cannot_keep_is_unrated(server, join, time, rated):
    house = await join("house-5", token=make_pass(server.admin_token, "house-5"), bot=True)
    await (await join("Ada")).ask("challenge", game="chess", opponents=["House-5"], time=time, rated=True)
    assert (await house.expect("challenged"))["rated"] is rated


async def test_stored_matches_that_were_unfairly_rated_open_whole_and_leave_the_leaderboard(database):
    async with run_server(Settings(database, port=0)) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        matches = []
        for given, moves in (("1212", "33"), ("", ""), ("", "44")):
            matches.append(await start_match(ada, bo, moves=list(given)))
            await play(matches[-1], [ada, bo], moves, first_ply=len(given))
            await bo.ask("resign", match=matches[-1])
    with closing(sqlite3.connect(database)) as stored, stored:
        stored.execute("UPDATE matches SET rated = 1")
    async with run_server(Settings(database, port=0)) as server:
        assert await leaders(await Wire.join(server.url)) == {"Ada": 1, "Bo": 1}
        assert [(await record(server.url, each))["rated"] for each in matches] == [True] * 3


@pytest.mark.parametrize(
    ("bots", "time"), [((True, True), None), ((False, True), None), ((False, True), HALF_A_MINUTE)]
)
def test_leaving_a_ladders_match_before_moving_loses_it_in_a_minute(bots, time):
    match = after("", bots, time, ladder_key="cup", rated=True).expire(60_001, AWAY)
    assert (match.result.reason, match.result.scores, match.ending().rated) == ("abandoned", (0, 1), True)


def test_no_entrant_can_call_off_a_match_of_an_unrated_ladder():
    assert not after("44", (False, True), ladder_key="cup").may_abort(0)
    match = after("", (True, True), game=add_remote_game(str(write_game(""))).id, ladder_key="cup")
    with pytest.raises(NotAllowed):
        match.report_fault(0, False, "the rules failed", "")


@pytest.mark.parametrize("time", [None, MONTH])
def test_another_players_bot_waits_a_minute_for_one_who_left_and_half_an_hour_for_one_who_stays(time):
    match = after("44", (False, True), time)
    left, stays = Presence(away_since_ms=0, holds_up_a_bot=True), Presence(holds_up_a_bot=True)
    assert [match.expire(ms, left).result is None for ms in (60_000, 60_001)] == [True, False]
    assert match.expire(60_001, left).result.reason == "abandoned"
    assert match.expire(1_800_000, stays).result is None
    assert match.expire(1_800_001, stays).result.scores == (0, 1)


async def test_a_bot_is_freed_when_its_opponent_leaves_and_a_house_bot_waits(server, join, monkeypatch):
    monkeypatch.setattr(rules, "SHORT_ABSENCE_MS", 50, raising=False)
    house = await join("house-1", token=make_pass(server.admin_token, "house-1"), bot=True)
    ada, bot = await join("Ada"), await join("Deep", bot=True)
    friendly, held = await start_match(ada, house), await start_match(ada, bot)
    ada.socket.transport.abort()
    await bot.expect("ended", match=held)
    await start_match(await join("Bo"), bot)
    assert (await record(server.url, friendly))["reason"] is None


async def test_a_challenge_that_a_third_player_leaves_unanswered_frees_the_bot(join, monkeypatch):
    monkeypatch.setattr(challenges, "SHORT_ABSENCE_MS", 50, raising=False)
    ada, _, bot = await join("Ada"), await join("Silent"), await join("Deep", bot=True)
    await ada.ask("challenge", game="dotsandboxes,rows=1,columns=2,players=3", opponents=["Deep", "Silent"])
    await bot.ask("accept", challenge=(await bot.expect("challenged"))["challenge"])
    await bot.expect("declined")
    await start_match(ada, bot)


async def test_a_match_waits_through_a_start_without_its_games_file(database, caplog):
    path = str(write_game(""))
    async with run_server(Settings(database, port=0, games=(add_remote_game(path),))) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        match = await start_match(ada, bo, game="sticks", time={"move_ms": 5000})
        await play(match, [ada, bo], "3")
    catalog._files.clear()  # as in a new process
    async with run_server(Settings(database, port=0, restart_wait_ms=0)) as server:
        bo = await Wire.join(server.url, "Bo")
        state = await bo.ask("watch", match=match)
        assert (state["moves"], state["reason"], state["turn"]) == (["3"], None, None)
        assert "until the server is started with the rules of sticks" in state["notice"]
        assert "waits" in (await bo.ask("move", match=match, ply=1, move="3"))["message"]
        assert "--game sticks.py" in caplog.text
    async with run_server(Settings(database, port=0, games=(add_remote_game(path),))) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        await play(match, [ada, bo], "33", first_ply=1)
        assert (await record(server.url, match))["scores"] == [1, 0]
