import asyncio
from collections import Counter
from typing import get_args

import pytest

from plyhall.protocol.requests import AnyRequest
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.wire import Wire, record
from tests.support.workers import RELEASE, SimulatedWorker, Worker, detached, next_match

KINDS = {kind.model_fields["type"].default for kind in get_args(AnyRequest)}


async def organiser_of(server):
    return await Wire.join(server.url, admin_token=server.admin_token)


@pytest.fixture
async def organiser(server, join):
    return await join(admin_token=server.admin_token)


@pytest.fixture
def hire(server):
    return lambda **options: Worker(server.url, server.worker_token, **options).join()


async def until(organiser, name="Cup", **wanted):
    async with asyncio.timeout(60):
        while not wanted.items() <= (report := await organiser.ask("ladder", name=name)).items():
            await asyncio.sleep(0.02)
    return report


async def test_a_detached_ladder_waits_for_a_worker_and_needs_no_organiser(server, organiser, hire):
    report = await organiser.ask("open_ladder", **detached())
    assert (report["status"], report["trouble"], "passes" in report) == ("running", "no worker is connected", False)
    await organiser.socket.close()
    bots = await (await hire()).start_bots()
    for _ in range(2):
        await bots[0].ask("resign", match=(await next_match(bots))[0]["match"])
    await until(await organiser_of(server), status="finished", games=2)
    await bots[0].expect("error", code="replaced")


async def test_a_worker_may_only_fetch_and_report_and_its_bots_only_play(organiser, hire):
    async def allowed(wire):
        return {kind for kind in KINDS - {"hello"} if (await wire.ask(kind)).get("code") != "unauthorized"}

    await organiser.ask("open_ladder", **detached())
    worker = await hire()
    assert await allowed(worker.wire) == {"ping", "fetch", "cannot_run", "job_done"}
    playing = {"accept", "decline", "move", "resign", "draw", "abort", "watch", "unwatch", "last_words"}
    playing |= {"takeback", "decline_takeback"}
    assert await allowed((await worker.start_bots())[0]) == {"ping", *playing}


async def test_neither_the_workers_token_nor_a_bots_pass_opens_another_door(server, organiser, hire, join):
    await organiser.ask("open_ladder", **detached())
    worker = await hire()
    token, entry_pass = server.worker_token, (await worker.next_needs())["bots"]["a"]["token"]
    for name, hello in [
        (None, {"admin_token": token}),
        ("house-1", {"token": token}),
        ("a", {"token": token, "ladder": "Cup", "worker": worker.id}),
        ("a", {"token": entry_pass, "ladder": "Cup"}),
        ("a", {"token": entry_pass, "ladder": "Cup", "worker": "another"}),
        ("b", {"token": entry_pass, "ladder": "Cup", "worker": worker.id}),
        ("w", {"token": server.admin_token, "worker": "w", "slots": 1, "version": RELEASE}),
    ]:
        assert (await join(name, **hello)).welcome.get("code") == "unauthorized", hello
    assert (await join("w", token=token, worker="w", slots=1, version="0.0")).welcome["code"] == "bad_protocol"


async def test_each_worker_gets_a_whole_pair_and_only_the_bots_for_its_free_slots(organiser, hire):
    await organiser.ask("open_ladder", **detached("abcx", fixed="x"))
    first, second = await hire(), await hire()
    bots = await first.start_bots(), await second.start_bots()
    assert (list(first.needs["bots"]), list(second.needs["bots"])) == (["a", "x"], ["b", "x"])
    await bots[0][0].ask("resign", match=(await next_match(bots[0]))[0]["match"])
    assert (await next_match(bots[0]))[0]["players"] == ["x", "a"]
    assert (await next_match(bots[1]))[0]["players"] == ["b", "x"]


async def test_the_match_of_a_worker_that_goes_is_played_again_by_another(organiser, hire):
    await organiser.ask("open_ladder", **detached())
    first, second = await hire(), await hire()
    lost, _ = await next_match(await first.start_bots())
    await organiser.ask("watch", match=lost["match"])
    first.wire.socket.transport.abort()
    await organiser.expect("ended", reason="aborted", scores=None)
    assert (await next_match(await second.start_bots()))[0]["players"] == lost["players"]


@pytest.mark.parametrize(("answer", "reason"), [(None, "aborted"), (False, "aborted"), (True, "time")])
async def test_a_bot_loses_on_time_only_if_its_host_says_it_was_slow(organiser, hire, monkeypatch, answer, reason):
    monkeypatch.setattr("plyhall.server.play.blame.ANSWER_S", 20 if answer is not None else 0.05)
    await organiser.ask("open_ladder", **detached(time={"move_ms": 20}))
    state, seated = await next_match(await (await hire()).start_bots())
    mover, match = seated[state["turn"]], state["match"]
    await mover.expect("overdue", match=match, limit_ms=20)
    if answer is not None:
        await mover.send("last_words", match=match, overran=answer, line="bot.py, line 7", log="its stack")
    ended = await mover.expect("ended", reason=reason)
    assert ended["detail"].endswith("It was at bot.py, line 7") == (reason == "time")
    assert (await organiser.ask("log", match=match))["log"] == ("its stack" if reason == "time" else "")


@pytest.mark.parametrize(("host_goes", "reason"), [(True, "aborted"), (False, "crashed")])
async def test_a_bot_that_is_killed_forfeits_only_if_its_host_lives_on(organiser, hire, monkeypatch, host_goes, reason):
    monkeypatch.setattr("plyhall.server.play.blame.STOPPING_S", 0.3)
    await organiser.ask("open_ladder", **detached())
    state, (killed, other) = await next_match(await (await hire()).start_bots())
    await killed.send("resign", match=state["match"], reason="crashed", killed=True)
    if host_goes:
        await killed.socket.close()
    assert (await other.expect("ended"))["reason"] == reason


async def test_a_match_that_is_aborted_again_and_again_is_put_aside_until_the_ladder_is_resumed(organiser, hire):
    await organiser.ask("open_ladder", **detached())
    for _ in range(2 * 5):
        worker = await hire()
        bots = await worker.start_bots()
        await organiser.ask("watch", match=(await next_match(bots))[0]["match"])
        await worker.wire.socket.close()
        await organiser.expect("ended", reason="aborted")
    assert "is put aside" in (await until(organiser, status="stopped"))["trouble"]
    assert (await organiser.ask("resume_ladder", name="Cup"))["status"] == "running"
    assert (await next_match(await (await hire()).start_bots()))[0]["players"] == ["a", "b"]


async def test_after_a_restart_a_match_goes_on_with_its_own_worker_and_no_other(database):
    async with run_server(Settings(database, port=0)) as server:
        await (await organiser_of(server)).ask("open_ladder", **detached(pairs=2))
        worker = await Worker(server.url, server.worker_token).join()
        state, seated = await next_match(await worker.start_bots())
        await seated[1].ask("move", match=state["match"], ply=3, move="7")
    async with run_server(Settings(database, port=0)) as server:
        others = await (await Worker(server.url, server.worker_token).join()).start_bots()
        assert [bot.welcome["matches"] for bot in others] == [[], []]
        assert (await next_match(others))[0]["moves"] == ["1", "1", "2"]
        worker.url = server.url
        (resumed,) = (await worker.start_bot(worker.needs, "a")).welcome["matches"]
        assert (resumed["match"], resumed["moves"][3:], resumed["seat"]) == (state["match"], ["7"], 0)


async def test_a_paused_ladder_stays_paused_through_a_restart(database):
    async with run_server(Settings(database, port=0)) as server:
        organiser = await organiser_of(server)
        await organiser.ask("open_ladder", **detached())
        bots = await (await Worker(server.url, server.worker_token).join()).start_bots()
        match = (await next_match(bots))[0]["match"]
        assert (await organiser.ask("close_ladder", name="Cup", finish=True))["status"] == "stopping"
        await bots[0].ask("resign", match=match)
        await until(organiser, status="stopped", games=1)
    async with run_server(Settings(database, port=0)) as server:
        organiser, worker = await organiser_of(server), await Worker(server.url, server.worker_token).join()
        assert ((await organiser.ask("ladder", name="Cup"))["status"], await worker.wire.drain()) == ("stopped", [])
        await organiser.ask("resume_ladder", name="Cup")
        assert (await next_match(await worker.start_bots()))[0]["players"] == ["b", "a"]


async def test_two_ladders_take_turns_at_one_slot(organiser, hire):
    for name in ("Cup", "Plate"):
        await organiser.ask("open_ladder", **detached(name=name, pairs=None))
    worker, order, bots = await hire(), [], {}
    for _ in range(2):
        started = await worker.start_bots()
        order.append(worker.needs["ladder"])
        bots[order[-1]] = started
        await started[0].ask("resign", match=(await next_match(started))[0]["match"])
    assert sorted(order) == ["Cup", "Plate"]
    assert (await next_match(bots[order[0]]))[0]["players"] == ["b", "a"]


async def test_a_ladder_keeps_to_its_concurrency_and_a_match_takes_a_slot_for_each_core(organiser, hire):
    await organiser.ask("open_ladder", **detached(pairs=9, cores=2, concurrency=3))
    for _ in range(3):
        await (await hire(slots=5)).wire.drain()
    assert [each["busy"] for each in (await organiser.ask("workers"))["workers"]] == [4, 2, 0]


async def test_a_bot_that_one_worker_cannot_start_is_left_to_the_next(organiser, hire):
    await organiser.ask("open_ladder", **detached())
    first = await hire()
    await first.next_needs()
    await first.wire.ask("cannot_run", ladder="Cup", entrant="a", detail="there is no program")
    assert "no worker can start a" in (await organiser.ask("ladder", name="Cup"))["trouble"]
    assert (await organiser.ask("workers"))["workers"][0]["trouble"] == "there is no program"
    assert (await next_match(await (await hire()).start_bots()))[0]["players"] == ["a", "b"]


async def test_workers_choose_the_openings_and_an_illegal_one_is_not_believed(organiser, hire):
    worker = await hire()
    for name, moves in (("Cup", ["4", "5"]), ("Plate", ["9"])):
        await organiser.ask("open_ladder", **detached(name=name, openings=[], choose_openings=True))
        job = await worker.wire.expect("openings_job", wanted=1)
        await worker.wire.ask("job_done", job=job["job"], openings=[{"moves": moves}])
    assert (await next_match(await worker.start_bots()))[0]["moves"] == ["4", "5"]
    assert "'9'" in (await organiser.ask("ladder", name="Plate"))["trouble"]


async def test_a_remote_entrant_meets_a_bot_on_a_worker(organiser, hire, join):
    plan = detached("x", fixed="x")
    await organiser.ask("open_ladder", **plan | {"entrants": [*plan["entrants"], {"name": "far"}]})
    far = await join("far", ladder="Cup", bot=True, version="1")
    assert sorted((await next_match([far, *await (await hire()).start_bots()]))[0]["players"]) == ["far", "x"]


@pytest.mark.slow
async def test_each_fixture_counts_once_while_workers_come_and_go_and_a_void_one_is_played_again(server, organiser):
    def start():
        worker = SimulatedWorker(server.url, server.worker_token, slots=2, move_s=0.001)
        return worker, asyncio.create_task(worker.run())

    await organiser.ask("open_ladder", **detached("abcdefghijxy", fixed="xy", pairs=2))
    workers = [start() for _ in range(3)]
    for _ in range(3):
        worker, work = workers.pop(0)
        for _ in range(3):  # it goes just as a match has begun
            worker.match_began.clear()
            await asyncio.wait_for(worker.match_began.wait(), 20)
        work.cancel()
        workers.append(start())
    await until(organiser, status="finished", games=80)
    records = (await organiser.ask("matches", ladder="Cup", brief=True))["records"]
    counted = [each for each in records if each["scores"]]
    assert {each["reason"] for each in records} == {"rules", "aborted"}
    assert list(Counter(each["tags"]["Round"] for each in counted).values()) == [1] * 80

    await organiser.ask("void", match=counted[0]["match"])
    await until(organiser, status="finished", games=80)
    newest = await record(server.url, (await organiser.ask("matches", ladder="Cup", limit=1))["records"][0]["match"])
    assert (newest["tags"], newest["voided"]) == (counted[0]["tags"], False)
    for _, work in workers:
        work.cancel()
