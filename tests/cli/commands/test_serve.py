import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from plyhall.bots.house import HOUSE_BOTS, LEVEL_BOTS
from plyhall.games import builtin_names
from tests.support import needs
from tests.support.commands import alive, free_port, plyhall, plyhall_json, wait_until
from tests.support.wire import Wire


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_serve_ends_no_process_is_left(serve, how):
    server = serve()
    family = server.family()
    assert len(family) == 1 + len(LEVEL_BOTS)
    assert server.stop(how) == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not alive(family), patience_s=10 if how == signal.SIGKILL else 0)
    assert "Traceback" not in server.output()


def test_it_listens_on_loopback_keeps_its_secrets_private_and_refuses_a_second_server(serve):
    server = serve("--no-house-bots")
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in [Path("plyhall.db.server"), *Path().rglob("*.json")]} == {
        0o600
    }
    assert f"another server is using {Path('plyhall.db').resolve()}, at {server.url}" in plyhall("serve", code=1).stderr


async def test_every_level_plays_every_game_and_every_skill_plays_one(serve):
    person = await Wire.join(serve().url)
    clock = {"base_ms": 3000, "increment_ms": 0}  # a move takes a small part of it, so a late one is still in time
    for number, game in enumerate(builtin_names()):
        for name in [*LEVEL_BOTS, *[*HOUSE_BOTS][len(LEVEL_BOTS) + number :: len(builtin_names())]]:
            await person.send("challenge", game=game, time=clock, opponents=[name], seat=1)
            match = (await person.expect("state", players=[name, person.welcome["name"]]))["match"]
            await person.expect("moved", match=match)
            await person.ask("resign", match=match)


async def test_house_bots_that_die_are_restarted_and_take_up_their_matches(serve):
    server = serve()
    person = await Wire.join(server.url)
    await person.send("challenge", game="connect4", time=None, opponents=["house-2"], seat=0)
    match = (await person.expect("state"))["match"]
    psutil.Process(server.process.pid).children()[0].kill()
    await person.send("move", match=match, ply=0, move="4")
    await person.expect("moved", ply=2)


def test_the_minimal_client_plays_a_whole_match(serve):
    example = needs.ROOT / "examples/minimal_client.py"
    done = subprocess.run(
        [sys.executable, example, serve().url], capture_output=True, text=True, check=True, timeout=60
    )
    (match,) = plyhall_json("matches")
    assert match["reason"] == "rules"
    assert done.stdout.splitlines()[-1] == match["detail"]


async def test_a_bot_command_works_a_second_time_and_survives_kill_9_of_its_server(serve, background):
    server = serve("--no-house-bots", port=free_port())
    for _ in range(2):
        bot = background("bot", "search,depth=6", "--server", f"http://127.0.0.1:{server.port}", "--name", "Deep")
        bot.wait_for("Deep is connected")
        assert bot.stop() == 0
    assert (
        "Deep is taken" in plyhall("bot", "random", "--server", server.url, "--name=deep", "--token=x", code=1).stderr
    )
    background("bot", "search,depth=6", "--server", server.url, "--name", "Deep").wait_for("connected")

    person = await Wire.join(server.url, "person")
    await person.send("challenge", game="connect4", time={"move_ms": 5000}, opponents=["deep"], seat=1)
    announced = await person.expect("moved")
    server.stop(signal.SIGKILL)
    serve("--no-house-bots", port=server.port)
    person = await Wire.join(server.url, "person")
    event = person.welcome["matches"][0]
    assert event["moves"] == [announced["move"]]
    while event["type"] != "ended":
        if event["turn"] == 1:
            await person.send("move", match=event["match"], ply=event["ply"], move=event["legal"][0])
        event = await person.next()
    assert (event["reason"], event["scores"]) == ("rules", [1, 0])


async def test_a_house_bot_does_not_lose_one_match_on_time_while_it_thinks_about_others(serve):
    """Unless they are cut short, the other turns take over two seconds. A mate in one takes no time."""
    person = await Wire.join(serve().url)
    for _ in range(5):
        await person.send("challenge", game="chess", time=None, opponents=["house-5"], seat=1)
        await person.expect("state")
    terms = {"time": {"move_ms": 1500}, "moves": ["f2f3", "e7e5", "g2g4"]}
    await person.send("challenge", game="chess", opponents=["house-5"], seat=0, **terms)
    quick = (await person.expect("state"))["match"]
    assert (await person.expect("ended", match=quick))["reason"] == "rules"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can kill a child when its parent dies")
async def test_kill_9_of_a_host_ends_even_a_thinker_that_is_stuck_in_c(serve, background):
    Path("stuck.py").write_text("def choose(state, clock):\n    print('spinning')\n    sum(range(10**13))\n")
    server = serve("--no-house-bots")
    bot = background("bot", "stuck.py", "--server", server.url)
    bot.wait_for("connected")
    await (await Wire.join(server.url)).send("challenge", game="chess", opponents=["stuck"], seat=1)
    bot.wait_for("spinning")
    family = bot.family()
    bot.stop(signal.SIGKILL)
    wait_until(lambda: not alive(family), patience_s=10)
