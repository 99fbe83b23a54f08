"""The server draws each outcome, stores it, and only then tells of it."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager

import pytest

from plyhall.games import catalog
from plyhall.games.remote import pool
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from plyhall.storage.write.journal import Journal
from tests.storage.store import sql
from tests.support.usergames import THOUSAND_FACES, write_dice
from tests.support.wire import Wire, record, start_match

ENDLESS = 999_999  # rolls in a turn
CLOCK = {"base_ms": 60_000, "increment_ms": 1_000}


@pytest.fixture
def hosting(database):
    """Yields the server, a person and a bot."""

    @asynccontextmanager
    async def hosting(rolls=2, more="", database=database, views=False, **limits):
        catalog._files.clear()  # as in a new process
        games = (add_remote_game(str(write_dice(more, rolls))),)
        async with run_server(Settings(database, port=0, games=games, limits=Limits(**limits))) as server:
            ann = await Wire.join(server.url, "ann", views=views)
            bob = await Wire.join(server.url, "bob", bot=True, capacity=100)
            yield server, ann, bob
            for each in (ann, bob):
                each.socket.transport.abort()

    return hosting


def pick(message, *names):
    return [message.get(name, "absent") for name in names]


async def test_each_roll_is_a_ply_of_its_own_that_costs_no_time(hosting, either):
    async with hosting(database=either, views=True) as (server, ann, bob):
        await ann.send("challenge", game="dice", time=CLOCK, opponents=["bob"], seat=0)
        await bob.send("accept", challenge=(await bob.expect("challenged"))["challenge"])
        state = await ann.expect("state")
        match, turn = state["match"], ("turn", "legal", "ticking", "rolling", "chance")
        assert pick(state, *turn, "rolls") == [None, [], False, 0, "absent", "absent"]
        assert state["view"]["moves"] == {}
        first, second = await ann.expect("moved"), await ann.expect("moved")
        assert pick(first, *turn) == [None, [], False, 0, True]
        assert pick(second, *turn) == [0, ["on", "ahead"], True, "absent", True]
        assert (await ann.ask("move", match=match, ply=1, move=second["move"]))["code"] == "stale_ply"
        assert (await ann.ask("move", match=match, ply=2, move="6"))["code"] == "illegal_move"
        await ann.ask("move", match=match, ply=2, move="on")
        assert pick(await ann.expect("moved"), *turn) == [None, [], False, 1, "absent"]
        assert pick(await ann.expect("moved", ply=4), "clocks_ms") == [[60_000, 60_000]]
        assert pick(await ann.expect("moved", ply=5), "turn", "ticking") == [1, True]
        state = await ann.ask("watch", match=match)
        assert pick(state, "rolls", "movers", "rolling") == [[0, 1, 3, 4], [0, 0, 0, 1, 1], "absent"]
        stored = await record(server.url, match)
        assert stored["moves"] == state["moves"]
        assert [ply.get("chance") for ply in stored["plies"]] == [True, True, None, True, True]
        assert [ply["think_ms"] is None for ply in stored["plies"]] == [True, True, False, True, True]


async def test_a_position_at_a_roll_gives_the_probabilities(hosting):
    async with hosting() as (_, ann, _):
        rolling = await ann.ask("position", game="dice", moves=["1", "2", "on"])
        assert pick(rolling, "turn", "legal", "rolling") == [None, [], 1]
        assert rolling["outcomes"] == {"1": 0.1, "2": 0.1, "3": 0.05, "4": 0.2, "5": 0.05, "6": 0.5}
        assert (await ann.ask("position", game="dice", moves=["1", "2"])).keys() == {
            "type",
            "re",
            "turn",
            "legal",
            "view",
        }


async def test_messages_of_a_game_without_chance_have_no_new_key(server, join):
    ann, bob = await join("ann"), await join("bob", bot=True)
    match = await start_match(ann, bob)
    await ann.ask("move", match=match, ply=0, move="4")
    turn = {"type", "match", "ply", "turn", "legal", "clocks_ms", "ticking"}
    assert (await bob.expect("moved")).keys() == turn | {"move"}
    terms = {"game", "players", "seat", "time", "start", "moves", "draw_offers", "may_abort", "rated"}
    state = turn | terms | {"scores", "utilities", "reason", "detail", "at_fault"}
    assert (await bob.ask("watch", match=match)).keys() == state | {"re"}
    in_a_welcome = {"re", "notice", "view", "written", "movers"}
    assert (await join("ann")).welcome["matches"][0].keys() == state | in_a_welcome | {"may_take_back"}
    for stored in (await record(server.url, match), (await ann.ask("record", match=match))["record"]):
        assert stored["plies"][0].keys() == {"think_ms", "lag_ms", "clock_ms", "comment", "info"}


async def test_given_outcomes_are_marked_and_make_a_match_unrated(hosting):
    async with hosting() as (server, ann, bob):
        match = await start_match(ann, bob, game="dice", rated=True, moves=["6", "6", "on", "1"])
        await ann.expect("moved", ply=5, chance=True)
        stored = await record(server.url, match)
        assert [ply.get("chance", False) for ply in stored["plies"]] == [True, True, False, True, True]
        assert pick(stored, "rated", "opening") == [False, 4]


async def test_endless_rolls_end_at_the_limit_on_plies(hosting):
    async with hosting(ENDLESS, match_plies=40) as (_, ann, bob):
        await start_match(ann, bob, game="dice", rated=True)
        assert pick(await ann.expect("ended"), "ply", "reason") == [40, "adjudicated"]
        assert pick(await ann.expect("moved", ply=40), "turn", "rolling", "chance") == [None, "absent", True]


@pytest.mark.parametrize(("request_type", "reason"), [("resign", "resigned"), ("abort", "aborted")])
async def test_a_run_of_rolls_takes_no_move_but_can_be_ended(hosting, request_type, reason):
    async with hosting(ENDLESS) as (server, ann, bob):
        match = await start_match(ann, bob, game="dice")
        ply = (await ann.expect("moved"))["ply"]
        assert (await ann.ask("move", match=match, ply=ply, move="6"))["code"] in ("stale_ply", "not_your_turn")
        assert (await ann.ask(request_type, match=match))["type"] == "ok"
        ended = await ann.expect("ended", reason=reason)
        assert len((await record(server.url, match))["moves"]) == ended["ply"]


@pytest.mark.parametrize(
    ("mishap", "words"),
    [("1 / 0", "ZeroDivisionError"), pytest.param("__import__('time').sleep(20)", "0.5 s", marks=pytest.mark.slow)],
)
async def test_a_fault_at_a_roll_aborts_the_match(hosting, monkeypatch, mishap, words):
    monkeypatch.setattr(pool, "CALL_S", 0.5)
    faulty = f"""
        cooperative = False
        sound = play
        def play(self, move):
            if self.rolled: {mishap}
            return self.sound(move)
    """
    async with hosting(more=faulty) as (_, ann, bob):
        await start_match(ann, bob, game="dice")
        ended = await ann.expect("ended", reason="aborted", ply=1)
        assert "at the outcome" in ended["detail"] and words in ended["detail"]


async def test_a_roll_that_the_database_refuses_is_made_again_with_the_same_outcome(hosting, monkeypatch):
    add_move, refused = Journal.add_move, []

    def refuse_once(journal, match, ply, move, *rest):
        if not refused:
            refused.append(move)
            raise OSError("not now")
        return add_move(journal, match, ply, move, *rest)

    monkeypatch.setattr(Journal, "add_move", refuse_once)
    monkeypatch.setattr("plyhall.server.play.referee._ROLL_AGAIN_S", 0)
    async with hosting(more=THOUSAND_FACES) as (_, ann, bob):
        await start_match(ann, bob, game="dice")
        assert pick(await ann.expect("moved"), "ply", "move") == [1, *refused]


async def test_the_book_takes_no_outcome_as_a_best_move(hosting):
    async with hosting() as (server, _, _):
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        for moves, move, answer in [(["1"], "6", "error"), (["1", "1"], "on", "ok")]:
            finding = {"depth": 1, "bound": "exact", "score": 0.0, "move": move, "pv": [move]}
            kept = await organiser.ask("remember", game="dice", moves=moves, evaluation="1", finding=finding)
            assert kept["type"] == answer


@pytest.mark.slow
async def test_20_000_stored_rolls_follow_the_weights(hosting, database, monkeypatch):
    secrets = (bytes([number]) for number in range(100))
    monkeypatch.setattr("plyhall.server.play.registry.new_secret", secrets.__next__)
    async with hosting(ENDLESS, match_plies=250) as (_, ann, bob):
        for _ in range(80):
            await ann.send("challenge", game="dice", opponents=["bob"], seat=0)
        for challenged in [await bob.expect("challenged") for _ in range(80)]:
            await bob.send("accept", challenge=challenged["challenge"])
        await bob.ask("ping")
        for each in (ann, bob):
            each.socket.transport.abort()
        async with asyncio.timeout(60):
            while sql(database, "SELECT count(*) FROM matches WHERE reason IS NOT NULL") != [(80,)]:
                await asyncio.sleep(0.1)
    counts = Counter(dict(sql(database, "SELECT move, count(*) FROM moves WHERE chance GROUP BY move")))
    expected = {"1": 2_000, "2": 2_000, "3": 1_000, "4": 4_000, "5": 1_000, "6": 10_000}
    assert counts.total() == 20_000
    assert sum((counts[face] - mean) ** 2 / mean for face, mean in expected.items()) < 15.09  # 1%, at 5 degrees


async def test_resigning_after_the_first_roll_is_a_rated_loss(hosting, either):
    async with hosting(rolls=1, database=either) as (_, ann, bob):
        match = await start_match(ann, bob, game="dice", rated=True)
        await ann.expect("moved", ply=1)
        await ann.ask("resign", match=match)
        rows = (await ann.ask("leaderboard", game="dice"))["standings"]
        assert {row["name"]: row["games"] for row in rows} == {"ann": 1, "bob": 1}


@pytest.mark.parametrize(("arrives", "reason"), [(True, "abandoned"), (False, "aborted")])
async def test_only_an_invited_player_who_never_came_may_walk_away_from_a_roll(hosting, monkeypatch, arrives, reason):
    monkeypatch.setattr("plyhall.server.play.attendance.LONG_ABSENCE_MS", 300)
    time = {"move_ms": 1000}
    async with hosting() as (server, ann, _):
        friend = await Wire.join(server.url, "friend")
        invitation = await ann.ask("challenge", game="dice", time=time, opponents=[None], seat=0, rated=True)
        if not arrives:
            await ann.socket.close()
        await friend.ask("accept", challenge=invitation["challenge"])
        await ann.socket.close()
        assert (await friend.expect("ended"))["reason"] == reason
        await friend.socket.close()
