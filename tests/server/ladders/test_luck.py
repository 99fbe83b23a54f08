"""The matches of a pair share their rolls, where no entrant can have seen them."""

from contextlib import asynccontextmanager

import msgpack
import pytest

from plyhall.games import catalog
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.server.ladders.test_ladders import enter, next_match, open_ladder
from tests.storage.store import sql
from tests.support.usergames import THOUSAND_FACES, write_dice
from tests.support.wire import Wire, record

pytestmark = pytest.mark.slow


@asynccontextmanager
async def running(database, remote=False, opening=()):
    """Yields the server, the organiser and the two entrants."""
    catalog._files.clear()  # as in a new process
    games = (add_remote_game(str(write_dice(THOUSAND_FACES, rolls=3))),)
    entrants = [{"name": "a", "version": "1"}, {"name": "b", "version": None if remote else "1"}]
    async with run_server(Settings(database, port=0, games=games)) as server:
        plan = {"game": "dice", "pairs": 2, "openings": [{"moves": opening}] * 2, "entrants": entrants}
        organiser, report = await open_ladder(server, **plan)
        bots = await enter(server, report)
        if remote:
            bots.append(await Wire.join(server.url, "b", ladder="Cup", bot=True, version="1"))
        yield server, organiser, bots


async def first_rolls(bots, resign=True):
    """Returns the next match, and three rolls of each seat."""
    state = await next_match(bots)
    match, mover = state["match"], bots["ab".index(state["players"][0])]
    await mover.expect("moved", match=match, ply=3)
    await mover.ask("move", match=match, ply=3, move="on")
    await mover.expect("moved", match=match, ply=7)
    moves = (await mover.ask("watch", match=match))["moves"]
    if resign:
        await mover.ask("resign", match=match)
    return match, (tuple(moves[:3]), tuple(moves[4:]))


async def test_a_pair_shares_its_rolls_by_seat_even_across_a_restart(either):
    async with running(either) as (_, organiser, bots):
        rolls = [(await first_rolls(bots))[1] for _ in range(3)]
        match, interrupted = await first_rolls(bots, resign=False)
        await organiser.socket.close()
        await bots[0].expect("ended", match=match, reason="aborted")
    async with running(either) as (_, organiser, bots):
        assert (await first_rolls(bots))[1] == interrupted == rolls[2]
        assert (await organiser.expect("ladder", status="finished"))["repeats"] == 0
    assert rolls[0] == rolls[1]
    assert len({*rolls[0], *rolls[2]}) == 4


async def test_the_same_ladder_in_another_database_has_other_rolls(tmp_path):
    rolls = []
    for name in ("one.db", "two.db"):
        async with running(tmp_path / name) as (_, _, bots):
            rolls.append((await first_rolls(bots))[1])
    assert rolls[0] != rolls[1]


async def test_a_remote_entrant_never_meets_the_same_rolls_again(database):
    async with running(database, remote=True) as (_, organiser, bots):
        played = [await first_rolls(bots) for _ in range(4)]
        await organiser.ask("void", match=played[0][0])
        played.append(await first_rolls(bots))
    assert len({rolls for _, rolls in played}) == 5


async def test_the_outcomes_in_an_opening_are_marked(database):
    async with running(database, opening=["5", "6", "7", "on"]) as (server, _, bots):
        state = await next_match(bots)
        plies = (await record(server.url, state["match"]))["plies"][:4]
    assert (state["rolls"], state["rolling"], state["rated"]) == ([0, 1, 2], 1, True)
    assert [ply.get("chance") for ply in plies] == [True, True, True, None]


async def test_no_answer_holds_a_secret(database):
    async with running(database) as (server, organiser, bots):
        match, _ = await first_rolls(bots)
        questions = [("record", {}), ("watch", {}), ("log", {}), ("matches", {}), ("ladder", {"name": "Cup"})]
        questions += [("export", {"format": each}) for each in ("jsonl", "csv", "pgn")]
        answers = [await organiser.ask(kind, match=match, **fields) for kind, fields in questions]
        assert "error" not in [each["type"] for each in answers]
        said = msgpack.packb([answers, await record(server.url, match), await organiser.drain(), await bots[0].drain()])
    secrets = sql(database, "SELECT secret FROM ladders UNION SELECT secret FROM matches")
    assert len(secrets) == 2
    assert b"secret" not in said
    assert not any(form in said for (secret,) in secrets for form in (secret, secret.hex().encode()))
