"""No request holds up play, or costs much more than its answer. Work is counted here, and timed in benchmarks/."""

import asyncio
import gc
import threading
import time
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from plyhall.games import add_game
from plyhall.protocol import codec, events
from plyhall.records import PlyRecord
from plyhall.server import session
from plyhall.server.app import run_server
from plyhall.server.archive import queries
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from plyhall.storage import background
from plyhall.storage.read import listing
from plyhall.storage.write.journal import Journal
from tests.support.wire import PATIENCE_S, Wire, get, play, start_match

pytestmark = pytest.mark.slow

WALK = """
import threading
from collections import Counter
from dataclasses import dataclass

from plyhall.games import State

@dataclass(frozen=True)
class Walk(State):
    steps: int = 0
    turn: int = 0
    played_in = Counter()

    def moves(self):
        return ["on"] if self.steps < 1000 else []

    def play(self, move):
        self.played_in[threading.get_ident()] += 1
        return Walk(self.steps + 1, 1 - self.turn)

    def utility(self, seat):
        return 0
"""
LINE = ["on"] * 600


@pytest.fixture
def walk():
    Path("walk.py").write_text(WALK)
    return add_game("walk.py")


@pytest.fixture
async def start(database, walk):
    async with AsyncExitStack() as stack:

        async def start(**limits):
            settings = Settings(database, port=0, games=(walk,), limits=Limits(**limits))
            return (await stack.enter_async_context(run_server(settings))).url

        yield start


def work_for(seconds):
    end_s = time.thread_time() + seconds
    while time.thread_time() < end_s:
        pass


async def long_match(ada, bo, finished):
    match = await start_match(ada, bo, game="walk", moves=LINE)
    await ada.ask("move", match=match, ply=600, move="on", info={"depth": 3})
    if finished:
        await bo.ask("resign", match=match)
    return match


async def test_no_request_plays_through_a_long_line_on_the_event_loop(start, walk):
    url, line, on_the_loop = await start(), {"game": "walk", "moves": LINE}, {}
    ada, bo = await Wire.join(url, "Ada", bot=True, capacity=9), await Wire.join(url, "Bo")
    viewer = await Wire.join(url, views=True)

    async def count(name, asking):
        walk.initial.played_in.clear()
        answer = await asking
        on_the_loop[name] = walk.initial.played_in[threading.get_ident()]
        return answer

    over = await count("challenge", long_match(ada, bo, finished=True))
    watched, resumed = [await long_match(ada, bo, finished=False) for _ in range(2)]
    assert (await count("position", viewer.ask("position", **line)))["legal"] == ["on"]
    assert (await count("book", viewer.ask("book", **line, evaluation="v")))["finding"] is None
    assert (await count("explore", viewer.ask("explore", **line)))["games"] == 1
    assert (await count("stats", viewer.ask("stats", name="Ada")))["reports"][0]["all"]["depth"] == 3
    assert (await count("resign", bo.ask("resign", match=over)))["code"] == "match_over"
    assert (await count("move", ada.ask("move", match=over, ply=600, move="on")))["ply"] == 601
    for name, match in (("watch, finished", over), ("watch, running", watched)):
        assert (await count(name, viewer.ask("watch", match=match)))["movers"] == [0, 1] * 300 + [0]
    tab = await count("hello", Wire.join(url, "Bo", views=True))
    assert {each["match"]: len(each["written"]) for each in tab.welcome["matches"]} == {watched: 601, resumed: 601}
    invitation = (await bo.ask("challenge", **line, opponents=[None]))["challenge"]
    await count("accept", viewer.ask("accept", challenge=invitation))
    assert len((await viewer.expect("state"))["written"]) == 600

    assert {name: plies for name, plies in on_the_loop.items() if plies > 1} == {}


@pytest.mark.parametrize("brief", [False, True])
async def test_a_page_of_matches_reads_one_more_than_it_returns(start, monkeypatch, brief):
    url, read, validate = await start(), [], listing.MatchRecord.model_validate
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    matches = [await long_match(ada, bo, finished=True) for _ in range(6)]
    monkeypatch.setattr(queries, "_PAGE_BYTES", 5_000 if brief else 80_000)
    monkeypatch.setattr(listing.MatchRecord, "model_validate", lambda row: read.append(row["match"]) or validate(row))
    page = await ada.ask("matches", oldest_first=True, brief=brief)
    assert ([each["match"] for each in page["records"]], page["more"]) == (matches[:2], True)
    assert [len(each.get("plies", ())) for each in page["records"]] == [0 if brief else 601] * 2
    assert read == matches[:3]


async def test_a_records_plies_are_never_all_parsed_at_once(start, monkeypatch):
    url, alive = await start(), Counter()
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    match = await long_match(ada, bo, finished=True)
    make = PlyRecord.__init__

    def made(ply, **fields):
        make(ply, **fields)
        alive["now"] += 1
        alive["most"] = max(alive.values())

    monkeypatch.setattr(PlyRecord, "__init__", made)
    monkeypatch.setattr(PlyRecord, "__del__", lambda _: alive.subtract(["now"]), raising=False)
    plies = (await ada.ask("record", match=match))["record"]["plies"]
    assert (len(plies), plies[-1]["info"]) == (601, {"depth": 3})
    assert (await get(url, f"/api/matches/{match}"))[1]["plies"] == plies
    assert "match" in (await ada.ask("export", match=match, format="pgn"))["text"].lower()
    assert 0 < alive["most"] < 10


async def test_a_large_frame_is_unpacked_off_the_event_loop_and_keeps_its_place(start, monkeypatch):
    ada, threads, decode = await Wire.join(await start()), {}, session.decode_request

    def noting(frame, *rest):
        threads[len(frame) > 50_000] = threading.get_ident()
        return decode(frame, *rest)

    monkeypatch.setattr(session, "decode_request", noting)
    await ada.send("ping", id="large", padding=["x"] * 50_000)
    await ada.send("ping", id="small")
    assert [(await ada.next())["re"] for _ in range(2)] == ["large", "small"]
    assert threads[True] != threads[False] == threading.get_ident()
    await ada.send("ping", padding=[[0] * 100] * 1000)
    assert "more than 100,000 items" in (await ada.next())["message"]
    assert (await ada.ask("roster", add=[{"name": 1}] * 2000))["code"] == "unauthorized"  # before it is checked


@pytest.mark.parametrize(("kind", "code"), [("roster", "unauthorized"), ("position", "illegal_move")])
async def test_a_large_request_that_is_refused_is_freed_without_the_cycle_collector(start, kind, code):
    ada = await Wire.join(await start())
    gc.collect()
    gc.disable()
    try:
        assert (await ada.ask(kind, game="walk", moves=["off"] * 4321))["code"] == code
        await ada.ask("ladders")
        async with asyncio.timeout(10):  # a background thread may hold it for a moment more, but a cycle would for good
            while any(type(each) is list and each[4320:] == ["off"] for each in gc.get_objects()):
                await asyncio.sleep(0.01)
    finally:
        gc.enable()


async def test_a_player_who_has_spent_their_share_waits_on_every_connection_but_plays_on(start, walk, monkeypatch):
    url = await start(work_burst_ms=200, work_ms_per_s=1)
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    match = await start_match(ada, bo)
    monkeypatch.setattr(type(walk.initial), "play", lambda state, _: work_for(0.25) or state)
    assert (await ada.ask("position", game="walk", moves=["on"]))["type"] == "position"
    await ada.socket.close()

    ada = await Wire.join(url, "Ada")
    for number in range(17):
        await ada.send("ladders", id=f"number {number}")
    await play(match, [ada, bo], "44")
    assert (await bo.ask("ladders"))["type"] == "ladders"
    assert [(each["re"], each["code"]) for each in await ada.drain() if "re" in each] == [("number 16", "rate_limited")]


async def test_an_answer_is_charged_for_its_size(start):
    url = await start(work_burst_ms=200, work_ms_per_s=1)
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    match = await start_match(ada, bo)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("plyhall.server.net.rate_limit._BYTES_PER_MS", 1)
        await ada.ask("record", match=match)
    for _ in range(17):
        await ada.send("ladders")
    assert (await ada.next())["code"] == "rate_limited"


async def test_a_players_connections_and_given_moves_are_limited(start):
    url = await start(player_connections=2, player_given_plies=1500)
    tabs, bo = [await Wire.join(url, "Ada", client=tab) for tab in "abbc"], await Wire.join(url, "Bo")
    assert [each.welcome.get("code") for each in tabs] == [None, None, None, "busy"]
    match = await long_match(tabs[0], bo, finished=False)
    answers = [await tabs[0].ask("challenge", game="walk", opponents=["Bo"], moves=LINE) for _ in range(2)]
    assert [each.get("code") for each in answers] == [None, "busy"]
    await bo.ask("resign", match=match)
    assert (await tabs[0].ask("challenge", game="walk", opponents=["Bo"], moves=LINE))["type"] == "ok"


async def test_a_cancel_never_overtakes_the_long_challenge_before_it(start):
    url = await start()
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")
    await ada.send("challenge", game="walk", opponents=["Bo"], moves=LINE)
    await ada.ask("cancel")
    assert [each["type"] for each in await bo.drain()] == ["challenged", "declined"]


async def test_no_commit_holds_many_given_moves(start, monkeypatch):
    url, rows, commit = await start(), [], Journal._commit
    ada, bo = await Wire.join(url, "Ada"), await Wire.join(url, "Bo")

    def noting(journal, batch):
        rows.append(sum(len(writes) for writes, _ in batch))
        commit(journal, batch)

    monkeypatch.setattr(Journal, "_commit", noting)
    challenges = [await ada.ask("challenge", game="walk", opponents=["Bo"], moves=LINE) for _ in range(4)]
    for each in challenges:
        await bo.send("accept", challenge=each["challenge"])
    for match in [(await bo.expect("state"))["match"] for _ in challenges]:
        stored = (await bo.ask("record", match=match))["record"]
        assert (stored["moves"], stored["opening"]) == (LINE, 600)
    assert 0 < max(rows) < 400


async def test_a_match_whose_opening_a_stop_cut_short_is_aborted(database, walk, start, monkeypatch):
    stopping = asyncio.Event()
    monkeypatch.setattr(Journal, "add_given_moves", lambda *_: stopping.set() or asyncio.Future())
    async with run_server(Settings(database, port=0, games=(walk,))) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        answer = await ada.ask("challenge", game="walk", opponents=["Bo"], moves=LINE)
        await bo.ask("accept", challenge=answer["challenge"])
        await asyncio.wait_for(stopping.wait(), PATIENCE_S)
    ada = await Wire.join(await start(), "Ada")
    (stored,) = (await ada.ask("matches"))["records"]
    assert (ada.welcome["matches"], stored["reason"], stored["opening"]) == ([], "aborted", len(stored["moves"]))


def test_an_event_packed_in_parts_is_the_same_bytes():
    record = {"moves": ["4"], "tags": {}, "scores": None, "plies": [{"info": {"a": 1.5}}, {"info": None}]}
    for event in (events.Export(text="é♞x" * 50_000), events.Matches(records=[record], more=False), events.Ok()):
        assert codec.encode_in_parts(event, lambda: None, re=7) == codec.encode(event, re=7)


async def test_a_move_is_not_left_unread_behind_its_players_own_requests(join, monkeypatch):
    held = asyncio.Event()

    async def wait(*_):
        await held.wait()
        return events.Pong()

    monkeypatch.setattr(queries, "player", wait)
    ann, bob = await join("ann"), await join("bob")
    match = await start_match(ann, bob)
    for _ in range(60):
        await ann.send("player", name="bob")
    assert (await ann.ask("move", match=match, ply=0, move="4"))["type"] == "ok"
    assert (await ann.expect("error"))["code"] == "rate_limited"
    held.set()


async def test_long_work_rests_only_in_the_background_and_only_while_there_is_play(monkeypatch):
    now_s, rests = time.monotonic() + 1000, []
    monkeypatch.setattr(background._Pace, "play_until_s", 0.0)
    monkeypatch.setattr(
        background, "time", SimpleNamespace(monotonic=lambda: now_s, thread_time=time.thread_time, sleep=rests.append)
    )

    def work():
        nonlocal now_s
        for _ in range(10):
            now_s += 0.002
            background.give_way()

    await background.in_background(work)
    background.note_play()
    work()
    assert rests == []
    await background.in_background(work)
    assert len(rests) == 10
