import asyncio
from contextlib import asynccontextmanager

import pytest

from plyhall.games import catalog
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.usergames import ALONE, FAILS_AT_FOUR, SEEDED, TOGETHER, write_game
from tests.support.wire import Wire, play, record, start_match

pytestmark = pytest.mark.slow


@pytest.fixture
def hosting(database):
    """A server with sticks.py as `more` makes it, or without the file, and two players."""

    @asynccontextmanager
    async def hosting(more="", temporary=False, **hello):
        catalog._files.clear()  # as in a new process
        games = () if more is None else (add_remote_game(str(write_game(more))),)
        async with run_server(Settings(database, port=0, games=games, temporary=temporary)) as server:
            players = [await Wire.join(server.url, name, **hello) for name in ("ann", "bob")]
            yield server, *players
            for each in players:
                each.socket.transport.abort()

    return hosting


async def test_a_match_records_its_rules_and_the_wire_names_nothing_else(hosting):
    async with hosting() as (server, ann, bob):
        match = await start_match(ann, bob, game="sticks", rated=True)
        await play(match, [ann, bob], "333")
        stored = await record(server.url, match)
        offer = ann.welcome["games"][-1]
        assert (stored["scores"], stored["rated"], stored["rules_version"]) == ([1, 0], True, offer["rules_version"])
        for game in ("sticks.py", "sticks,left=5", "sticks,seed=1"):
            assert (await ann.ask("seek", game=game))["code"] == "not_found"


@pytest.mark.parametrize(
    ("more", "moves", "words"),
    [
        (FAILS_AT_FOUR, "32", "ZeroDivisionError: division by zero (sticks.py, line 20)"),
        ("def utility(self, seat): return 1", "333", "do not add up to 0"),
        ("def utility(self, seat): return float('nan')", "333", "a finite number"),
        ("def ending(self): raise SystemExit", "333", "SystemExit"),
        ("def play(self, move): pass", "1", "is a `return` missing?"),
        ("def play(self, move): return replace(self, turn=5)", "1", "turn is 5"),
        ("def moves(self): return ['1'] if self.left == 9 else [1]", "1", "use str(...)"),
    ],
)
async def test_a_fault_in_the_rules_aborts_that_match_alone(hosting, more, moves, words):
    async with hosting(more) as (server, ann, bob):
        other = await start_match(ann, bob)
        match = await start_match(ann, bob, game="sticks")
        await play(match, [ann, bob], moves[:-1])
        last = len(moves) - 1
        assert (await [ann, bob][last % 2].ask("move", match=match, ply=last, move=moves[-1]))["code"] == "match_over"
        ended = await bob.expect("ended")
        assert (ended["reason"], ended["scores"]) == ("aborted", None)
        assert words in ended["detail"]
        assert (await ann.ask("watch", match=match))["moves"] == list(moves[:-1])
        await play(other, [ann, bob], "44")
        if more == FAILS_AT_FOUR:
            organiser = await Wire.join(server.url, admin_token=server.admin_token)
            assert "1 / (left - 4)" in (await organiser.ask("log", match=match))["log"]


@pytest.mark.parametrize(
    "more",
    [
        "def view(self): return View([[1 // (self.left - 6)]])",
        "def view(self): return View([[0]] if self.left != 6 else [[object()]])",
        "def __str__(self): return '\\ud800' if self.left == 6 else ''",
        "def format_move(self, move): return move if self.left != 6 else {}[move]",
    ],
)
async def test_a_view_that_fails_aborts_the_match_and_it_still_opens(hosting, more):
    async with hosting(more, views=True) as (_, ann, bob):
        match = await start_match(ann, bob, game="sticks")
        await play(match, [ann], "3")
        assert (await bob.expect("ended"))["reason"] == "aborted"
        assert "No board" in (await ann.ask("watch", match=match))["view"]["text"]


async def test_a_can_win_that_fails_aborts_when_the_flag_falls(hosting):
    async with hosting("def can_win(self, seat): return [][seat]", bot=True) as (_, ann, bob):
        await start_match(ann, bob, game="sticks", time={"move_ms": 1})
        assert "IndexError" in (await ann.expect("ended", reason="aborted"))["detail"]


@pytest.mark.parametrize(("rated", "answer"), [(False, "ok"), (True, "error")])
async def test_a_strangers_bot_cannot_spoil_a_rated_match_by_blaming_the_rules(hosting, rated, answer):
    async with hosting(bot=True) as (_, ann, bob):
        match = await start_match(ann, bob, game="sticks", rated=rated)
        assert (await ann.ask("abort", match=match, detail="the rules failed"))["type"] == answer


@pytest.mark.parametrize(
    ("later", "words", "has_board"),
    [
        ("# a remark", "have changed", True),
        ("def moves(self): return ['1']", "no longer fit", False),
        ("players = 3", "no longer fit", False),
        (None, "are gone", False),
    ],
)
async def test_matches_outlive_their_rules(hosting, later, words, has_board):
    async with hosting() as (server, ann, bob):
        finished = await start_match(ann, bob, game="sticks")
        await play(finished, [ann, bob], "333")
        unfinished = await start_match(ann, bob, game="sticks")
        await play(unfinished, [ann], "3")
        await ann.ask("challenge", game="sticks", opponents=["bob"], moves=["3"])
        await ann.ask("challenge", game="sticks", opponents=[None], moves=["3"])
    async with hosting(later, views=True) as (server, ann, bob):
        assert ann.welcome["matches"] == []
        assert (await record(server.url, unfinished))["reason"] == (None if later is None else "aborted")
        state = await ann.ask("watch", match=finished)
        assert (state["moves"], state["scores"], state["seat"], "view" in state) == ([*"333"], [1, 0], 0, has_board)
        assert words in state["notice"]
        assert (await ann.ask("resign", match=finished))["code"] == "match_over"
        assert len((await ann.ask("matches", game="sticks"))["records"]) == 2


async def test_a_commands_own_server_leaves_alone_the_matches_of_a_game_that_it_lacks(hosting):
    async with hosting() as (_, ann, bob):
        match = await start_match(ann, bob, game="sticks")
    async with hosting(None, temporary=True):
        pass
    async with hosting() as (_, ann, bob):
        await play(match, [ann, bob], "33")


async def test_one_seat_begins_at_once_and_is_unrated(hosting):
    async with hosting(ALONE) as (server, ann, _):
        for request, more in (("seek", {}), ("challenge", {"opponents": []})):
            await ann.ask(request, game="sticks", rated=True, **more)
            match = (await ann.expect("state"))["match"]
            assert (await ann.ask("draw", match=match, ply=0))["type"] == "error"
            await play(match, [ann], "333")
            stored = await record(server.url, match)
            assert (stored["rated"], stored["detail"]) == (False, "Finished with a utility of 7")


async def test_a_cooperative_match_is_unrated(hosting):
    async with hosting(TOGETHER) as (server, ann, bob):
        match = await start_match(ann, bob, game="sticks", rated=True)
        await play(match, [ann, bob], "333")
        stored = await record(server.url, match)
        assert (stored["rated"], stored["utilities"]) == (False, [11, 11])


async def test_four_seeks_fill_four_seats(hosting):
    async with hosting("players = 4\nzero_sum = False") as (server, ann, bob):
        players = [ann, bob, await Wire.join(server.url, "cy"), await Wire.join(server.url, "di")]
        for each in players:
            await each.ask("seek", game="sticks")
        states = await asyncio.gather(*(each.expect("state") for each in players))
        seated = [players[[state["seat"] for state in states].index(seat)] for seat in range(4)]
        await play(states[0]["match"], seated, "3321")
        assert (await ann.expect("ended"))["scores"] == [0, 0.5, 0.5, 0.5]


async def test_a_game_with_a_seed_is_hosted_with_any(hosting):
    async with hosting(SEEDED) as (_, ann, _):
        assert (await ann.ask("position", game="sticks,seed=3"))["legal"] == ["1", "5"]
