import asyncio

from plyhall.server.app import run_server
from plyhall.server.lobby import invitations
from plyhall.server.settings import Settings
from tests.support.wire import Wire

FOR_THREE = "dotsandboxes,rows=1,columns=2,players=3"


async def invite(wire, game="connect4", opponents=(None,), time=None):
    return (await wire.ask("challenge", game=game, time=time, opponents=opponents, seat=0))["challenge"]


async def test_an_invitation_outlasts_its_connection_and_a_restart_and_is_used_once(database):
    async with run_server(Settings(database, port=0)) as server:
        maker = await Wire.join(server.url, "maker")
        challenge = await invite(maker, time={"base_ms": 60_000, "increment_ms": 0})
        await maker.socket.close()
    async with run_server(Settings(database, port=0)) as server:
        friend = await Wire.join(server.url, "friend")
        assert (await friend.ask("invitation", challenge=challenge))["players"] == ["maker", None]
        await friend.send("accept", id=1, challenge=challenge)
        assert (await friend.next())["type"] == "ok"
        state = await friend.expect("state", players=["maker", "friend"], seat=1)
    async with run_server(Settings(database, port=0)) as server:
        late = await Wire.join(server.url)
        assert (await late.ask("accept", challenge=challenge))["code"] == "not_found"
        assert (await late.ask("invitation", challenge=challenge))["match"] == state["match"]
        assert (await Wire.join(server.url, "maker")).welcome["matches"][0]["match"] == state["match"]


async def test_the_first_move_is_not_expected_of_a_maker_who_is_still_away(join):
    maker, friend = await join("maker"), await join("friend")
    challenge = await invite(maker, time={"move_ms": 100})
    await maker.socket.close()
    await friend.ask("accept", challenge=challenge)
    await asyncio.sleep(0.4)
    assert [each["type"] for each in await friend.drain()] == ["state"]
    await join("maker")
    await friend.expect("ended", reason="aborted")


async def test_of_many_who_accept_at_once_only_as_many_as_there_are_seats_get_one(join):
    maker = await join("maker")
    challenge = await invite(maker, FOR_THREE, [None, None])
    assert (await maker.ask("accept", challenge=challenge))["type"] == "ok"
    crowd = [await join() for _ in range(5)]
    answers = await asyncio.gather(*(each.ask("accept", challenge=challenge) for each in crowd))
    assert sorted(each["type"] for each in answers) == ["error"] * 3 + ["ok"] * 2
    assert len(set((await maker.expect("state"))["players"])) == 3


async def test_a_named_seat_is_kept_for_its_player(join):
    maker, bot, friend, extra = await join("maker"), await join("bot", bot=True), await join("friend"), await join()
    challenge = await invite(maker, FOR_THREE, ["bot", None])
    await friend.ask("accept", challenge=challenge)
    assert (await extra.ask("accept", challenge=challenge))["code"] == "busy"
    await bot.send("accept", challenge=(await bot.expect("challenged"))["challenge"])
    await bot.expect("state", players=["maker", "bot", "friend"], seat=1)


async def test_only_its_maker_can_cancel_it_and_a_guest_can_give_a_seat_back(join):
    maker, friend = await join("maker"), await join("friend")
    challenge = await invite(maker, FOR_THREE, [None, None])
    for request in ("cancel", "accept", "cancel"):
        await friend.ask(request, challenge=challenge)
    assert (await friend.ask("invitation", challenge=challenge))["players"] == ["maker", None, None]
    await friend.ask("accept", challenge=challenge)
    await maker.ask("cancel", challenge=challenge)
    await friend.expect("declined", challenge=challenge)
    assert (await friend.ask("invitation", challenge=challenge))["code"] == "not_found"


async def test_it_is_never_listed_and_lasts_a_day(join, monkeypatch):
    maker, friend = await join("maker"), await join("friend")
    challenge = await invite(maker)
    assert challenge not in str(await friend.ask("lobby"))
    now_ms = invitations.wall_ms()
    for hours, answer in ((23.9, "invitation"), (24.1, "error")):
        monkeypatch.setattr(invitations, "wall_ms", lambda hours=hours: now_ms + hours * 3_600_000)
        assert (await friend.ask("invitation", challenge=challenge))["type"] == answer
    assert (await friend.ask("accept", challenge=challenge))["code"] == "not_found"


async def test_a_player_may_have_only_so_many_open(join):
    maker = await join()
    for _ in range(20):
        await invite(maker)
    assert (await maker.ask("challenge", game="chess", opponents=[None]))["code"] == "busy"
