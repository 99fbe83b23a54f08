import asyncio
import io
import time
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from plyhall.protocol.passes import make_organiser_pass
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from tests.support.wire import Wire, record
from tests.support.workers import Worker, detached, next_match
from tests.support.zips import zipped

HOUR_MS = 3_600_000
COURSE = detached("x", fixed="x", submissions={"options": "depth=2"})


def now_ms():
    return round(1000 * time.time())


async def send(wire, type, files, **fields):
    """Return the answer to the last request, or to the first that is refused."""
    data, step = b"".join(files.values()), 128 << 10
    for offset in range(0, len(data) or 1, step):
        part = {"offset": offset, "data": data[offset : offset + step], "ladder": fields.get("ladder")}
        if (answer := await wire.ask("upload", upload="u", **part))["type"] == "error":
            return answer
    listed = [{"path": path, "size": len(each)} for path, each in files.items()]
    return await wire.ask(type, upload="u", files=listed, **fields)


def submit(wire, files, **fields):
    return send(wire, "submit", {"bot.py": files} if isinstance(files, bytes) else files, ladder="Cup", **fields)


async def verdict(wire, number, **fields):
    async with asyncio.timeout(20):
        while True:
            answer = await wire.ask("submission", ladder="Cup", number=number, **fields)
            if answer["submission"]["status"] != "checking":
                return answer
            await asyncio.sleep(0.01)


async def open_course(server, roster=("Ada King", "Bo")):
    organiser = await Wire.join(server.url, admin_token=server.admin_token)
    members = (await organiser.ask("roster", add=[{"name": name} for name in roster]))["members"]
    students = [await Wire.join(server.url, each["name"], token=each["token"]) for each in members]
    await organiser.ask("open_ladder", **COURSE)
    return organiser, students


@pytest.fixture
async def course(server):
    organiser, (ada, bo) = await open_course(server)
    worker = await Worker(server.url, server.worker_token).join()

    async def hand_in(wire, files, **report):
        number = (await submit(wire, files))["submission"]["number"]
        await worker.answer_check(**report)
        return await verdict(wire, number)

    return SimpleNamespace(**locals())


async def test_a_bot_that_fails_its_check_gets_the_traceback_and_the_last_good_one_plays_on(course):
    good = (await course.hand_in(course.ada, b"good"))["submission"]
    failed = await course.hand_in(course.ada, b"bad", fault="it crashed", log="Traceback")
    assert (good["status"], failed["submission"]["fault"], failed["log"]) == ("accepted", "it crashed", "Traceback")
    bot = (await course.worker.next_needs())["bots"]["Ada King"]
    assert (bot["text"], bot["version"]) == (".,depth=2", good["version"])
    progress = await course.ada.ask("progress", ladder="Cup")
    assert ([each["status"] for each in progress["submissions"]], progress["playing"]) == (["accepted", "failed"], 1)
    assert (await course.ada.ask("source", ladder="Cup", number=2))["text"] == "bad"


async def test_an_authors_versions_are_checked_in_order_and_the_same_files_are_one_submission(course):
    numbers = [(await submit(course.ada, text))["submission"]["number"] for text in (b"1", b"2", b"2", b"3")]
    assert numbers == [1, 2, 2, 3]
    assert "still being checked" in (await submit(course.ada, b"4"))["message"]
    for number in "123":
        await course.worker.answer_check(version=number)
    await verdict(course.ada, 3)
    assert (await course.ada.ask("progress", ladder="Cup"))["version"] == "3"


@pytest.mark.parametrize(
    "files",
    [
        {"hw/bot.py": b"mine", "hw/data.txt": b"", "hw/.DS_Store": b"junk"},
        {"hw.zip": zipped({"hw\\bot.py": "mine", "hw\\data.txt": "", "__MACOSX/hw/._bot.py": "junk"})},
    ],
    ids=["folder", "zip"],
)
async def test_a_folder_and_its_zip_are_the_same_files(course, files):
    await submit(course.ada, files)
    source = await course.ada.ask("source", ladder="Cup", number=1)
    assert (source["text"], [each["path"] for each in source["files"]]) == ("mine", ["hw/bot.py", "hw/data.txt"])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../bot.py": b""}, "leads outside"),
        ({"a.zip": zipped({"C:\\bot.py": ""})}, "leads outside"),
        ({"a.zip": zipped({"bot.py": "/etc/passwd"}, links=["bot.py"])}, "is a link"),
        ({"a.zip": zipped({"bot.py": bytes(65 << 20)})}, "over 64 MiB"),
        ({"a.zip": b"not one"}, "not a zip"),
        ({"a": b"", "a/b": b""}, "both a file and a folder"),
        ({".hidden": b""}, "no files"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
async def test_a_bad_upload_is_refused_and_nothing_is_stored(course, files, words):
    assert words in (await submit(course.ada, files))["message"]
    assert (await course.ada.ask("progress", ladder="Cup"))["submissions"] == []


async def test_a_large_upload_is_not_slowed_by_the_limit_on_messages_and_a_worker_fetches_it_whole(course):
    data = bytes(range(256)) * 4000
    await submit(course.ada, {"bot.py": b"", "weights.bin": data})
    digest, fetched = (await course.worker.answer_check())["bot"]["files"], b""
    while len(fetched) < len(data):
        fetched += (await course.worker.wire.ask("fetch", files=digest, offset=len(fetched)))["data"]
    assert ZipFile(io.BytesIO(fetched)).read("weights.bin") == data


async def test_a_late_bot_is_refused_unless_its_author_has_an_extension_or_the_organiser_hands_it_in(course):
    ask = course.organiser.ask
    assert (await course.bo.ask("upload", upload="early", data=b"x", ladder="Cup"))["type"] == "ok"
    await ask("set_deadline", ladder="Cup", deadline_ms=now_ms() - 1)
    late = await course.bo.ask("submit", ladder="Cup", upload="early", files=[{"path": "bot.py", "size": 1}])
    assert "deadline passed" in late["message"]
    assert (await ask("ladder", name="Cup"))["status"] == "finished"

    assert (await ask("set_deadline", ladder="Cup", name="Ada Kong", deadline_ms=0))["code"] == "not_found"
    await ask("set_deadline", ladder="Cup", name="ada king", deadline_ms=now_ms() + HOUR_MS)
    await ask("open_ladder", **COURSE)  # which must keep both
    assert (await course.hand_in(course.ada, b"x"))["submission"]["status"] == "accepted"
    assert "deadline passed" in (await submit(course.bo, b"x"))["message"]
    assert (await submit(course.organiser, b"x", name="Bo"))["submission"]["by_organiser"] is True


async def test_only_bots_that_pass_count_towards_the_days_limit(course):
    await course.organiser.ask("open_ladder", **COURSE | {"submissions": {"options": "depth=2", "per_day": 1}})
    await course.hand_in(course.ada, b"1", fault="it crashed")
    await course.hand_in(course.ada, b"2")
    assert "the limit is 1 in 24 hours" in (await submit(course.ada, b"3"))["message"]
    assert (await submit(course.bo, b"3"))["type"] == "submission"


async def test_a_student_can_store_only_so_much(database):
    async with run_server(Settings(database, port=0, limits=Limits(player_stored_mib=1))) as server:
        _, (ada, _) = await open_course(server)
        assert (await submit(ada, b"1" * 600_000))["type"] == "submission"
        assert "may hold 1 MiB" in (await submit(ada, b"2" * 600_000))["message"]


async def test_only_the_roster_hands_in_and_nobody_takes_the_place_of_a_fixed_opponent(course, join):
    assert "not on the roster" in (await submit(await join("stranger"), b""))["message"]
    assert "a guest" in (await submit(await join(), b""))["message"]
    assert "someone else" in (await submit(course.bo, b"", name="Ada King"))["message"]
    assert "fixed opponent" in (await submit(course.organiser, b"", name="X"))["message"]
    assert (await course.bo.ask("upload", upload="u", data=b""))["code"] == "unauthorized"
    assert (await join("stranger", ladder="Cup", bot=True)).welcome["code"] == "unauthorized"


async def test_with_no_roster_a_name_owns_only_what_it_handed_in_itself(server, join):
    organiser, _ = await open_course(server, roster=())
    await submit(organiser, b"the real one", name="Ada")
    ada, bo = await join("Ada"), await join("Bo")
    assert (await ada.ask("source", ladder="Cup", number=1))["code"] == "unauthorized"
    assert (await submit(ada, b""))["code"] == "unauthorized"
    await submit(bo, b"mine")
    assert (await bo.ask("source", ladder="Cup", number=1))["text"] == "mine"


async def test_a_student_sees_their_losses_first_and_only_they_see_their_source_and_prints(course, server):
    await course.hand_in(course.ada, b"secret source")
    bots, matches = await course.worker.start_bots(), []
    ada, fixed = bots[::-1] if bots[0].welcome["name"] == "x" else bots
    for loser in (ada, fixed):
        state, seated = await next_match(bots)
        matches.append(match := state["match"])
        for ply in (3, 4):
            mover = seated[ply % 2]
            await mover.ask("move", match=match, ply=ply, move="7", printed="secret print" if mover is ada else None)
        await loser.ask("resign", match=match, reason="crashed", log="secret log")

    progress = await course.ada.ask("progress", ladder="Cup")
    assert [(each["match"], each["score"], each["at_fault"]) for each in progress["matches"]] == [
        (matches[0], 0, True),
        (matches[1], 1, False),
    ]
    assert progress["opponents"] == [{"name": "x", "wins": 1, "draws": 0, "losses": 1}]
    assert [(each["games"], each["elo"] < -100) for each in progress["ratings"]] == [(1, True), (2, False)]
    seats = (await course.ada.ask("prints", match=matches[0]))["seats"]
    assert seats == [{"seat": 1, "plies": [[3, "secret print"]], "log": "secret log"}]
    assert (await course.organiser.ask("prints", match=matches[0]))["seats"][1] == seats[0]

    heard = [await course.bo.ask(kind, match=matches[0]) for kind in ("prints", "log", "record")]
    for kind in ("source", "submission", "progress"):
        heard += [await course.bo.ask(kind, ladder="Cup", number=1, name=name) for name in ("Ada King", None)]
    assert "secret" not in str([heard, await record(server.url, matches[0])])


async def test_a_check_that_a_restart_or_a_lost_worker_interrupts_is_made_again(either):
    async with run_server(Settings(either, port=0)) as server:
        _, (ada, _) = await open_course(server)
        assert (await submit(ada, b"mine"))["trouble"] == "no worker is connected"
    async with run_server(Settings(either, port=0)) as server:
        first, second = [await Worker(server.url, server.worker_token).join() for _ in range(2)]
        await first.wire.expect("check_job")
        await first.wire.socket.close()
        await second.answer_check()
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        assert (await verdict(organiser, 1, name="Ada King"))["submission"]["status"] == "accepted"
        assert (await organiser.ask("source", ladder="Cup", number=1, name="Ada King"))["text"] == "mine"


async def test_a_ladder_is_not_finished_while_a_bot_that_came_in_time_is_unchecked(course):
    await submit(course.ada, b"just in time")
    await course.organiser.ask("set_deadline", ladder="Cup", deadline_ms=now_ms() - 1)
    assert (await course.organiser.ask("ladder", name="Cup"))["status"] == "running"
    assert "not in this sheet: Ada King" in (await course.organiser.ask("grades", ladder="Cup"))["notes"][0]
    await course.worker.answer_check(fault="it crashed")
    await verdict(course.ada, 1)
    assert (await course.organiser.ask("ladder", name="Cup"))["status"] == "finished"


async def test_a_bot_that_is_handed_in_to_a_paused_ladder_is_entered_and_told_that_it_waits(course):
    await course.organiser.ask("close_ladder", name="Cup", finish=True)
    answer = await course.hand_in(course.ada, b"mine")
    assert (answer["submission"]["status"], answer["trouble"]) == ("accepted", "the ladder is paused")


async def test_a_check_that_no_worker_can_make_fails_with_the_reason(course):
    await submit(course.ada, b"")
    for _ in range(3):
        await course.worker.answer_check(trouble="its disk is full")
    assert (await verdict(course.ada, 1))["submission"]["fault"] == "no worker could check it: its disk is full"


async def test_the_final_round_and_the_download_have_each_students_last_good_version(course):
    ask = course.organiser.ask
    await course.hand_in(course.ada, b"first")
    last = (await course.hand_in(course.ada, b"second"))["submission"]["version"]
    await course.hand_in(course.ada, b"broken", fault="it crashed")
    await submit(course.bo, b"only")
    assert (await ask("final_round", ladder="Cup", name="Final", pairs=3))["code"] == "busy"
    await course.worker.answer_check(version="bo's")
    await verdict(course.bo, 1)

    final = await ask("final_round", ladder="Cup", name="Final", pairs=3, round_robin=True)
    assert {row["name"]: row["version"] for row in final["standings"]} == {"Ada King": last, "Bo": "bo's"}
    assert (final["scheduled"], "submissions" in final) == (6, False)
    assert (await course.ada.ask("source", ladder="Final", number=1))["text"] == "second"
    assert "already" in (await ask("final_round", ladder="Cup", name="final", pairs=1))["message"]

    saved = ZipFile(io.BytesIO((await ask("download", ladder="Cup"))["data"]))
    assert {name: saved.read(name) for name in saved.namelist()[1:]} == {
        "Ada King/bot.py": b"second",
        "Bo/bot.py": b"only",
    }
    every = ZipFile(io.BytesIO((await ask("download", ladder="Cup", every_version=True))["data"]))
    assert every.read("Ada King/3/bot.py") == b"broken"
    authors = (await ask("submissions", ladder="Cup"))["authors"]
    assert [(each["name"], each["versions"], each["playing"]) for each in authors] == [("Ada King", 3, 2), ("Bo", 1, 1)]


async def test_a_bot_from_the_organisers_folder_is_its_authors_to_read_and_to_replace(course):
    files = (await send(course.organiser, "store_files", {"ada_king.py": b"from the folder"}))["files"]
    plan = COURSE | {
        "entrants": [*COURSE["entrants"], {"name": "ada_king", "version": "1", "bot": ".", "files": files}]
    }
    await course.organiser.ask("open_ladder", **plan)
    assert (await course.ada.ask("source", ladder="Cup", number=1))["text"] == "from the folder"
    newer = (await course.hand_in(course.ada, b"newer"))["submission"]
    rows = (await course.organiser.ask("open_ladder", **plan))["standings"]
    assert {row["name"]: row["version"] for row in rows} == {"x": "1", "ada_king": newer["version"]}


async def test_a_ladder_with_submissions_keeps_their_terms(course):
    for changes, words in [
        ({"submissions": {"options": "depth=9"}}, "depth=2"),
        ({"submissions": None, "pairs": None}, "submissions"),
    ]:
        assert words in (await course.organiser.ask("open_ladder", **COURSE | changes))["message"]


async def test_a_sign_in_link_works_until_it_runs_out_and_earns_a_longer_pass(server, join):
    renewed = (await join(admin_token=make_organiser_pass(server.admin_token), views=True)).welcome["organiser_pass"]
    assert int(renewed.partition(".")[0]) > time.time() + 29 * 24 * 3600
    assert (await (await join(admin_token=renewed)).ask("workers"))["workers"] == []
    for token in (make_organiser_pass(server.admin_token, -1), "9" + renewed, make_organiser_pass("another")):
        assert (await join(admin_token=token)).welcome["cause"] == "admin_token"
    assert "organiser_pass" not in (await join(views=True)).welcome
