"""review, and the book that bots and commands fill, with real processes."""

import asyncio
from pathlib import Path

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_wager
from tests.support.wire import Wire, record, start_match

pytestmark = pytest.mark.slow


async def first_move(url, opponent, moves, **terms):
    """What a bot reports for its move after `moves`, and the explorer's stored search while that match runs."""
    ada = await Wire.join(url, "Ada")
    await ada.ask("challenge", game="connect4", opponents=[opponent], seat=1, moves=list(moves), **terms)
    match = (await ada.expect("state"))["match"]
    await ada.expect("moved")
    during = (await ada.ask("explore", game="connect4", moves=list(moves)))["search"]
    await ada.ask("resign", match=match)
    stored = await record(url, match)
    return stored["moves"][-1], stored["plies"][-1]["info"], during


async def stored_search(url, moves):
    """None if the book has nothing on the position within a few seconds."""
    asker = await Wire.join(url)
    for _ in range(80):
        if found := (await asker.ask("explore", game="connect4", moves=list(moves)))["search"]:
            return found
        await asyncio.sleep(0.05)
    return None


async def test_a_house_bots_search_is_stored_after_its_match_and_starts_a_fresh_bot(serve, background):
    old = serve()
    # The clock sets the depth. The stored tree saves nodes at every depth up to 19, for which a move's share is short.
    for _ in range(5):  # on a busy machine the host may play before its thinker has answered, and then stores nothing
        _, _, during = await first_move(old.url, "house-5", "44", time={"base_ms": 2500, "increment_ms": 0})
        assert during is None
        if stored := await stored_search(old.url, "44"):
            break
    assert stored
    old.stop()

    new, depth = serve("--no-house-bots"), stored["depth"]
    specs = {"same": f"depth={depth},book=on", "deeper": f"depth={depth + 1},book=on", "alone": f"depth={depth + 1}"}
    bots = [background("bot", f"search,{each}", "--server", new.url, "--name", name) for name, each in specs.items()]
    for bot in bots:
        bot.wait_for("is connected")
    same, deeper, alone = [await first_move(new.url, name, "44") for name in specs]
    assert (same[0], same[1]["score"], same[1]["nodes"]) == (stored["move"], stored["score"], 0)
    assert deeper[1]["depth"] == alone[1]["depth"] == depth + 1
    assert deeper[1]["nodes"] < alone[1]["nodes"]
    assert alone[2] == stored  # a stranger's deeper search has not replaced it


@pytest.mark.parametrize("house", [True, False])
def test_one_command_reviews_a_match_with_or_without_a_server(serve, house):
    plyhall("import", "-", input="1. f3 e5 2. g4 Qh4#\n")
    match = plyhall_json("matches")[0]["match"]
    where = ["--server", serve().url] if house else []
    (found,) = plyhall_json("review", match, *where)
    blunder, mate = found["plies"][2:]
    assert (blunder["move"], blunder["verdict"], blunder["played"]["win_in"]) == ("g2g4", "blunder", -2)
    assert (mate["verdict"], mate["written"]) == (None, ["Qh4#"])
    assert "g4??" in plyhall("review", match).stdout
    assert plyhall_json("explore", "chess", "--position=f3 e5 g4")[0]["search"]["win_in"] == 1


def test_analyse_keeps_its_search_in_the_database():
    ask = ("analyse", "connect4", "--position=4453", "--depth=9", "--bot=search,book=on")
    (first,), (second,) = plyhall_json(*ask), plyhall_json(*ask)
    assert first["nodes"] > 0 == second["nodes"]
    assert (second["move"], second["score"], second["depth"]) == (first["move"], first["score"], 9)


async def test_a_commands_own_server_runs_no_absent_players_clock(database):
    async with run_server(Settings(database, port=0)) as server:
        ada, bo = await Wire.join(server.url, "Ada", bot=True), await Wire.join(server.url, "Bo", bot=True)
        match = await start_match(ada, bo, time={"move_ms": 700})
    async with run_server(Settings(database, port=0, temporary=True, restart_wait_ms=0)) as server:
        await asyncio.sleep(1.2)
        assert (await record(server.url, match))["reason"] is None


def test_a_users_game_is_reviewed_and_summed_up_without_naming_its_file_again():
    plyhall("ladder", needs.ROOT / "examples/noughts.py", "--bot=search,depth=2", "--bot=random", "--pairs=1")
    assert plyhall_json("stats", "search")[0]["reports"][0]["game"] == "noughts"
    assert plyhall_json("review", plyhall_json("matches")[0]["match"])[0]["plies"][-1]["played"]["proved"]


def test_a_review_of_a_game_with_chance_sums_up_luck_and_loss():
    Path("wager.txt").write_text("risky won\n")
    plyhall("import", "wager.txt", f"--game={write_wager()}")
    match = plyhall_json("matches")[0]["match"]
    (found,) = plyhall_json("review", match, "--game=wager.py")
    assert found["seats"] == [{"luck": 1.5, "loss": 1}, {"luck": 0, "loss": 0}]
    assert [(ply.get("loss"), ply.get("luck")) for ply in found["plies"]] == [(1, None), (None, 1.5)]
    shown = " ".join(plyhall("review", match).stdout.split())
    assert "risky?? -0.500 1.000 Blunder. safe was better." in shown
    assert "rolled won +1.000 +1.500" in shown
    assert "1 blunder; luck +1.500, loss by play 1.000" in shown
