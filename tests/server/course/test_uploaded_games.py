import pytest

from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.server.course.test_handing_in import COURSE, send, submit, verdict
from tests.support.usergames import STICKS, write_game
from tests.support.wire import Wire, play, start_match
from tests.support.workers import Worker, detached
from tests.support.zips import zipped

pytestmark = pytest.mark.slow

RULES = STICKS.encode()


async def test_an_uploaded_game_is_hosted_from_then_on_and_a_broken_one_changes_nothing(database):
    async with run_server(Settings(database, port=0)) as server:
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        packed = zipped({"hw/twigs.py": "import helper\n" + STICKS, "hw/helper.py": ""})
        assert (await send(organiser, "add_game", {"hw.zip": packed}))["game"] == "twigs"
        broken = await send(organiser, "add_game", {"twigs.py": RULES + b"\n1 / 0\n"})
        assert "ZeroDivisionError" in broken["message"]
        assert "built in" in (await send(organiser, "add_game", {"chess.py": RULES}))["message"]
        assert "no Python file" in (await send(organiser, "add_game", {"rules.txt": RULES}))["message"]

        players = [await Wire.join(server.url, name) for name in ("a", "b")]
        await play(match := await start_match(*players, game="twigs"), players, "1")
        await organiser.ask("open_ladder", **detached(game="twigs", openings=[{"moves": []}]))
        changed = await send(organiser, "add_game", {"twigs.py": RULES + b"# changed\n"})
        assert "the ladder Cup is playing other rules" in changed["message"]
    async with run_server(Settings(database, port=0)) as server:
        players = [await Wire.join(server.url, name) for name in ("a", "b")]
        await play(match, players, "1", first_ply=1)
        assert (await players[0].ask("ladder", name="Cup"))["status"] == "running"


async def test_a_check_that_waits_for_its_game_is_made_once_that_is_uploaded(database):
    async with run_server(Settings(database, port=0, games=(add_remote_game(str(write_game())),))) as server:
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        await organiser.ask("open_ladder", **COURSE | {"game": "sticks", "openings": [{"moves": []}]})
        await submit(organiser, b"mine", name="Ada")
    async with run_server(Settings(database, port=0)) as server:
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        worker = await Worker(server.url, server.worker_token).join()
        assert "no game" in (await submit(organiser, b"newer", name="Ada"))["message"]
        await send(organiser, "add_game", {"sticks.py": RULES})
        await worker.answer_check()
        assert (await verdict(organiser, 1, name="Ada"))["submission"]["status"] == "accepted"
