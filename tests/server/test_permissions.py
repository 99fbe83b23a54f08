"""Every request, from every account that has no right to it. A new kind of request must be listed here."""

from types import SimpleNamespace
from typing import get_args

import pytest

from plyhall.protocol.requests import AnyRequest
from tests.support.wire import Wire, play, record, start_match

KINDS = [kind.model_fields["type"].default for kind in get_args(AnyRequest)]
INTRUDERS = ["nobody", "stranger", "guest", "opponent", "watcher", "entrant", "local entrant"]
BOT_LOG, REPORT = "what the bot printed", "what the bot expects"
LADDER = {"name": "Cup", "game": "connect4", "time": {"move_ms": 600_000}, "seed": 1, "openings": [{"moves": ["4"]}]}
FINDING = {"score": 1.0, "depth": 9, "bound": "exact", "move": "1", "pv": ["1"]}
LOOK_UP = {"game": "connect4", "evaluation": "e"}
VICTIMS = {"ladder": "Cup", "name": "victim"}
FOR_ORGANISERS = ["add_game", "import_roster", "store_files", "resume_ladder", "set_deadline", "submissions"]
FOR_ORGANISERS += ["final_round", "grades", "download", "workers", "worker_token"]
NOT_FOR_ENTRANTS = ["seek", "challenge", "book", "open_tournament"]

ANYONE = None  # it may be answered, and still must change and show nothing of another's
REFUSED = {"unauthorized"}
HIDDEN = {"unauthorized", "not_found"}


def attempts(world):
    """For each kind of request: its fields, aimed at what is the victim's, and the refusals that are right."""
    running, lost, challenge = {"match": world.running}, {"match": world.lost}, {"challenge": world.challenge}
    tournament = {"tournament": world.tournament}
    return {
        "hello": ({"protocol": 1, "name": "victim", "token": "a guess"}, {"unauthorized", "bad_message"}),
        "seek": ({"game": "othello", "time": {"move_ms": 60_000}}, ANYONE),
        "challenge": ({"game": "connect4", "opponents": ["victim"]}, ANYONE),
        "accept": (challenge, HIDDEN),
        "decline": (challenge, HIDDEN),
        "cancel": (challenge, HIDDEN),
        "invitation": (challenge, HIDDEN),
        "lobby": ({"follow": False}, ANYONE),
        "suggest": ({"game": "tictactoe"}, ANYONE),
        "move": (running | {"ply": 2, "move": "1"}, REFUSED),
        "resign": (running, REFUSED),
        "draw": (running | {"ply": 2}, REFUSED),
        "abort": (running, REFUSED),
        "takeback": (running | {"to": 0}, REFUSED),
        "decline_takeback": (running, REFUSED),
        "hint": (running | {"ply": 2}, REFUSED),
        "take_hint": ({}, REFUSED),
        "hinted": (running | {"move": "1"}, REFUSED),
        "watch": (running, ANYONE),
        "unwatch": (running, ANYONE),
        "position": ({"game": "connect4"}, ANYONE),
        "ping": ({}, ANYONE),
        "record": (running, ANYONE),
        "matches": ({"player": "victim"}, ANYONE),
        "player": ({"name": "victim"}, ANYONE),
        "explore": ({"game": "othello"}, ANYONE),
        "book": (LOOK_UP, ANYONE),
        "stats": ({"name": "victim"}, ANYONE),
        "export": (running | {"format": "jsonl"}, ANYONE),
        "review": (lost, ANYONE),
        "remember": (LOOK_UP | {"finding": FINDING}, REFUSED),
        "take_review": ({}, REFUSED),
        "reviewed": (lost | {"failure": "given up"}, REFUSED),
        "open_ladder": (LADDER | {"name": "Plate", "entrants": []}, REFUSED),
        "ladder_openings": ({"name": "Cup"}, REFUSED),
        "close_ladder": ({"name": "Cup"}, REFUSED),
        "log": (lost, REFUSED),
        "leaderboard": ({"game": "connect4"}, ANYONE),
        "ladders": ({}, ANYONE),
        "ladder": ({"name": "Cup"}, ANYONE),
        "void": (lost, REFUSED),
        "open_tournament": (LADDER | {"name": "Plate"}, ANYONE),
        "tournaments": ({}, ANYONE),
        "tournament": (tournament, ANYONE),
        "join_tournament": (tournament | {"name": "friend"}, REFUSED),
        "leave_tournament": (tournament | {"name": "victim"}, REFUSED),
        **dict.fromkeys(["start_tournament", "end_tournament"], (tournament, REFUSED)),
        "roster": ({"add": [{"name": "victim"}]}, REFUSED),
        "reset_token": ({"name": "victim"}, REFUSED),
        "prints": (lost, ANYONE),
        "last_words": (running | {"overran": True}, ANYONE),
        "upload": ({"upload": "u", "data": b"", "ladder": "Cup"}, REFUSED),
        "submit": (VICTIMS | {"upload": "u", "files": [{"path": "bot.py", "size": 0}]}, HIDDEN),
        **dict.fromkeys(["submission", "source", "progress"], (VICTIMS | {"number": 1}, REFUSED)),
        **dict.fromkeys([*FOR_ORGANISERS, "fetch", "cannot_run", "job_done"], (VICTIMS, REFUSED)),
    }


@pytest.fixture
async def world(server, join):
    """The victim has forfeited one match, is to move in another, and has challenged a friend."""
    organiser = await join(admin_token=server.admin_token)
    victim = await join("victim", token="the victim's token", bot=True, capacity=10)
    opponent, friend = await join("opponent", bot=True, capacity=10), await join("friend")
    lost = await start_match(victim, opponent, rated=True)
    await play(lost, [victim, opponent], "44")
    await victim.ask("resign", match=lost, reason="crashed", log=BOT_LOG)
    running = await start_match(victim, opponent)
    await victim.ask("move", match=running, ply=0, move="4", info={"plan": REPORT})
    await play(running, [victim, opponent], "4", first_ply=1)
    challenge = (await victim.ask("challenge", game="connect4", opponents=["friend"]))["challenge"]
    tournament = (await victim.ask("open_tournament", **LADDER))["tournament"]
    # A local entrant is apart from the account of the same name.
    ladder = await organiser.ask("open_ladder", **LADDER, entrants=[{"name": "victim", "version": "1"}])
    return SimpleNamespace(**locals(), entry_pass=ladder["passes"]["victim"])


async def intruder(who, world):
    match who:
        case "nobody":
            return await Wire.open(world.server.url)
        case "guest":
            return await world.join()
        case "opponent":
            return world.opponent
        case "entrant":
            return await world.join("entrant", ladder="Cup", bot=True)
        case "local entrant":
            return await world.join("victim", token=world.entry_pass, ladder="Cup", bot=True, version="1")
    wire = await world.join(who, views=True)
    if who == "watcher":
        await wire.ask("watch", match=world.running)
    return wire


async def what_is_stored(world):
    ask = world.organiser.ask
    answers = [await ask("book", **LOOK_UP), await ask("roster"), await ask("ladders")]
    answers += [await ask("review", match=world.lost), await world.victim.ask("log", match=world.lost)]
    records = [await record(world.server.url, match) for match in (world.running, world.lost)]
    return records + [answer | {"re": None} for answer in answers]


@pytest.mark.slow
@pytest.mark.parametrize("who", INTRUDERS)
async def test_no_request_acts_for_another_or_shows_their_secrets(world, who):
    before = await what_is_stored(world)
    assert before[-1]["log"] == BOT_LOG
    wire = await intruder(who, world)
    heard = []
    assert sorted(attempts(world)) == sorted(KINDS)
    for kind, (fields, refusals) in reversed(attempts(world).items()):  # a failed hello closes the socket
        if who == "opponent" and kind in ("resign", "draw"):
            continue  # these are its own to make, and are tried below
        if who == "opponent" and kind == "move":
            refusals = {"not_your_turn"}
        if (who == "nobody" and kind != "ping") or (kind in NOT_FOR_ENTRANTS and "entrant" in who):
            refusals = REFUSED
        heard.append(answer := await wire.ask(kind, **fields))
        assert answer["type"] != "error" if refusals is ANYONE else answer.get("code") in refusals, (kind, answer)

    assert await what_is_stored(world) == before
    for secret in (BOT_LOG, REPORT, "the victim's token", world.server.admin_token, world.entry_pass, world.challenge):
        assert secret not in str(heard + wire.unread)
    assert (await world.victim.ask("watch", match=world.running))["draw_offers"] == []
    assert (await world.friend.ask("accept", challenge=world.challenge))["type"] == "ok"
    assert (await world.join("victim", token="the victim's token")).welcome["type"] == "welcome"


async def test_an_opponent_offers_and_resigns_only_for_itself(world):
    for _ in range(2):
        await world.opponent.ask("draw", match=world.running, ply=2, seat=0)
    assert (await world.victim.ask("watch", match=world.running))["draw_offers"] == [1]
    await world.opponent.ask("resign", match=world.running, seat=0)
    await world.victim.expect("ended", match=world.running, scores=[1, 0])


async def test_no_secret_opens_a_door_but_its_own(world):
    guest = (await world.join()).welcome
    for hello in (
        {"name": "VICTIM", "token": "tnenoppo"},
        {"name": "victim", "token": world.entry_pass},
        {"name": "victim", "token": guest["token"]},
        {"name": "victim", "token": world.server.admin_token},
        {"name": "victim", "token": "the victim's token", "ladder": "Cup"},
        {"name": "house-1", "token": world.entry_pass},
        {"name": guest["name"], "token": "a guess"},
        {"admin_token": world.entry_pass},
        {"admin_token": guest["token"]},
    ):
        assert (await world.join(**hello)).welcome.get("code") == "unauthorized", hello
    assert (await world.join(token="the victim's token")).welcome["name"].startswith("guest-")


async def test_a_stranger_with_the_same_client_id_replaces_nobody(join):
    victim = await join("victim", client="tab")
    await join("stranger", client="tab")
    assert await victim.drain() == []
