"""A challenge that `undoes` a match gets its rolls again, and nobody else can."""

import pytest

from plyhall.games import catalog
from plyhall.games.remote.game import add_remote_game
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.usergames import THOUSAND_FACES, write_dice
from tests.support.wire import start_match


@pytest.fixture
async def server(database):
    catalog._files.clear()  # as in a new process
    games = (add_remote_game(str(write_dice(THOUSAND_FACES))),)
    async with run_server(Settings(database, port=0, games=games)) as running:
        yield running


async def called_off(ann, bob, move="on", **terms):
    """Plays until each seat has rolled twice. Returns the match's last state."""
    match = await start_match(ann, bob, game="dice", **terms)
    if len(terms.get("moves", ())) < 2:
        await ann.expect("moved", match=match, ply=2)
    await ann.ask("move", match=match, ply=2, move=move)
    await ann.expect("moved", match=match, ply=5)
    await ann.ask("abort", match=match)
    return await ann.ask("watch", match=match)


async def test_the_same_rolls_come_after_each_undo_whatever_is_played(join):
    ann, bob = await join("ann"), await join("bob", bot=True)
    first = await called_off(ann, bob)
    second = await called_off(ann, bob, "ahead", undoes=first["match"], moves=first["moves"][:2])
    third = await called_off(ann, bob, undoes=second["match"], rated=True)
    assert second["moves"] == [*first["moves"][:2], "ahead", *first["moves"][3:]]
    assert (third["moves"], third["rated"], third["reason"]) == (first["moves"], False, "aborted")
    assert (await called_off(ann, bob))["moves"] != first["moves"]


async def test_an_undo_is_refused_unless_it_goes_on_with_the_players_own_called_off_match(join):
    ann, bob, cy = await join("ann"), await join("bob", bot=True, capacity=9), await join("cy")
    undone = await called_off(ann, bob)
    running, rated = [await start_match(ann, bob, game="dice", rated=rated) for rated in (False, True)]
    with_a_person = await start_match(ann, cy, game="dice")
    await ann.ask("resign", match=with_a_person)
    sound = {"game": "dice", "opponents": ["bob"], "seat": 0, "undoes": undone["match"], "moves": undone["moves"][:2]}
    for asker, changes, words in [
        (ann, {"undoes": "nothing"}, "no such match"),
        (cy, {}, "their own unrated match against bots"),
        (bob, {"opponents": ["ann"], "seat": 1}, "their own unrated match against bots"),
        (ann, {"undoes": rated, "moves": []}, "their own unrated match against bots"),
        (ann, {"undoes": with_a_person, "moves": [], "opponents": ["cy"]}, "their own unrated match against bots"),
        (ann, {"undoes": running, "moves": []}, "has not been called off"),
        (ann, {"moves": [*undone["moves"][:2], "ahead"]}, "the first of its `moves`"),
        (ann, {"game": "connect4", "moves": []}, "that match's `game`"),
        (ann, {"opponents": ["cy"]}, "the `seat` and the `opponents`"),
        (ann, {"opponents": [None]}, "the `seat` and the `opponents`"),
        (ann, {"seat": 1}, "the `seat` and the `opponents`"),
    ]:
        assert words in (await asker.ask("challenge", **sound | changes))["message"]
    assert (await ann.ask("challenge", **sound))["type"] == "ok"


async def test_a_person_who_takes_the_bots_seat_does_not_meet_rolls_that_are_known(join):
    ann, bot = await join("ann"), await join("bob", bot=True)
    undone = await called_off(ann, bot)
    person = await join("bob")
    assert (await called_off(ann, person, undoes=undone["match"]))["moves"] != undone["moves"]
