"""What a ladder costs the server does not grow with its size, and nothing is left out of what users see."""

import asyncio
import csv
import threading

import pytest
from sqlalchemy import Engine, event

from plyhall.ladder.schedule import Fixture
from plyhall.server.ladders import open_request
from tests.server.ladders.test_ladders import PLAN, enter, next_match, open_ladder
from tests.support.commands import plyhall, plyhall_json
from tests.support.large_ladder import plan_of, store_ladder

pytestmark = pytest.mark.slow


@pytest.fixture
def database(database):
    """A stopped ladder of 70 entrants, and so 2,415 pairings. The last entrant is a fixed opponent."""
    store_ladder(database, 70, fixed=1)
    return database


@pytest.fixture
def schedule_readings():
    readings = []

    def count(_connection, _cursor, statement, *_):
        if "FROM fixtures" in statement:
            readings.append(statement)

    event.listen(Engine, "before_cursor_execute", count)
    yield readings
    event.remove(Engine, "before_cursor_execute", count)


async def test_a_large_report_comes_in_pages_and_the_first_has_every_entrant(join):
    guest = await join()
    first, second, third = [await guest.ask("ladder", name="big", page=page) for page in range(3)]
    assert [len(page["pairings"]) for page in (first, second, third)] == [2000, 415, 0]
    assert [page["more"] for page in (first, second, third)] == [True, False, False]
    assert [row["name"] for row in first["standings"]] == [f"bot{number}" for number in range(70)]
    assert [(row["a"], row["b"], row["wins"]) for row in first["pairings"] + second["pairings"]] == [
        (f"bot{a}", f"bot{b}", 2) for a in range(70) for b in range(a + 1, 70)
    ]


async def test_a_stopped_ladder_is_read_once_however_many_ask(join, schedule_readings):
    guests = [await join() for _ in range(3)]
    reports = await asyncio.gather(*(guest.ask("ladder", name="big") for guest in guests))
    reports.append(await guests[0].ask("ladder", name="BIG"))
    assert ([report["games"] for report in reports], len(schedule_readings)) == ([4830] * 4, 1)


async def test_a_stopped_ladders_report_follows_a_later_run_and_a_void(server, join):
    async def games():
        return (await guest.ask("ladder", name="cup"))["games"]

    guest = await join()
    organiser, report = await open_ladder(server)
    await organiser.ask("close_ladder", name="cup")
    assert await games() == 0
    await organiser.ask("open_ladder", **PLAN)
    bots = await enter(server, report)
    match = (await next_match(bots))["match"]
    await bots[0].ask("resign", match=match)
    await organiser.ask("close_ladder", name="cup")
    assert await games() == 1
    await organiser.ask("void", match=match)
    assert await games() == 0


async def test_the_standings_and_the_grades_have_every_page(server):
    (through_the_server,) = await asyncio.to_thread(plyhall_json, "standings", "big", "--server", server.url)
    assert (len(through_the_server["standings"]), len(through_the_server["pairings"])) == (70, 2415)
    sheet = (await asyncio.to_thread(plyhall, "admin", "grades", "big")).stdout
    assert [float(row["score against bot69"]) for row in csv.DictReader(sheet.splitlines())] == [1] * 69


async def test_the_end_of_a_match_does_not_go_through_the_fixtures_of_the_absent(server, join, monkeypatch):
    await open_ladder(server, **plan_of(60) | {"name": "Cup", "concurrency": 100})
    bots = [await join(name, ladder="cup", bot=True, version="1") for name in ("bot58", "bot59")]
    match = (await next_match(bots))["match"]
    looked_at = set()

    def look(fixture, name):
        looked_at.add(object.__getattribute__(fixture, "number"))
        return object.__getattribute__(fixture, name)

    monkeypatch.setattr(Fixture, "__getattribute__", look)
    await bots[0].ask("resign", match=match)
    assert (await next_match(bots))["players"] == ["bot59", "bot58"]
    assert len(looked_at) == 2


async def test_other_matches_are_played_and_stopped_while_a_ladders_openings_are_checked(server, monkeypatch):
    checking, done, waits = threading.Event(), threading.Event(), []

    def slow_check(*_):
        checking.set()
        waits.append(done.wait(10))

    organiser, report = await open_ladder(server)
    bots = await enter(server, report)
    match = (await next_match(bots))["match"]
    monkeypatch.setattr(open_request, "require_playable", slow_check)
    opening = asyncio.create_task(open_ladder(server, name="other"))
    await asyncio.to_thread(checking.wait, 20)
    assert (await bots[1].ask("move", match=match, ply=1, move="4"))["type"] == "ok"
    await organiser.socket.close()
    await bots[0].expect("ended", match=match, reason="aborted")
    done.set()
    assert ((await opening)[1]["status"], waits) == ("running", [True])
