"""What happens while a guest takes a name."""

import asyncio
import threading

import pytest

from plyhall.server.app import run_server
from plyhall.server.play.referee import Referee
from plyhall.server.settings import Settings
from plyhall.storage.write import guests
from plyhall.storage.write.committer import Committer
from tests.support.tournaments import open_tournament
from tests.support.wire import Wire, play, record, start_match

UNTIMED = {"game": "connect4", "time": None}


class SlowClaim:
    """The commit in which a guest becomes Ann waits, as on a slow disk, until `finish`."""

    def __init__(self, monkeypatch):
        self._began, self.may_end, commit = threading.Event(), threading.Event(), Committer.commit

        def commit_when_allowed(committer, number, writes):
            if any(statement is guests.HAND_OVER[0] for statement, _ in writes):
                self._began.set()
                self.may_end.wait(30)
            return commit(committer, number, writes)

        monkeypatch.setattr(Committer, "commit", commit_when_allowed)

    async def begin(self, server, guest):
        self.joining = asyncio.create_task(Wire.join(server.url, "Ann", guest_token=guest.welcome["token"]))
        assert await asyncio.to_thread(self._began.wait, 30)

    async def finish(self):
        self.may_end.set()
        return await self.joining


@pytest.fixture
def claim(monkeypatch):
    return SlowClaim(monkeypatch)


async def test_the_guests_seek_and_challenges_are_withdrawn(server, join, claim):
    guest, bob = await join(), await join("bob")
    await guest.ask("seek", **UNTIMED)
    own = (await guest.ask("challenge", opponents=["bob"], **UNTIMED))["challenge"]
    bobs = (await bob.ask("challenge", opponents=[guest.welcome["name"]], **UNTIMED))["challenge"]
    await claim.begin(server, guest)
    assert (await bob.ask("accept", challenge=own))["type"] == "error"
    assert (await guest.ask("accept", challenge=bobs))["type"] == "error"
    assert (await bob.ask("lobby"))["seeks"] == []
    await claim.finish()


async def test_an_invitation_must_be_cancelled_first(join):
    guest = await join()
    invitation = (await guest.ask("challenge", opponents=[None], **UNTIMED))["challenge"]
    assert "cancel your invitations" in (await join("Ann", guest_token=guest.welcome["token"])).welcome["message"]
    await guest.ask("cancel", challenge=invitation)
    assert (await join("Ann", guest_token=guest.welcome["token"])).welcome["name"] == "Ann"


async def test_it_is_refused_while_a_match_of_the_guests_is_being_stored(server, join, monkeypatch):
    guest, bob = await join(), await join("bob")
    may_store, store = asyncio.Event(), Referee._store_new

    async def store_when_allowed(*arguments):
        await may_store.wait()
        await store(*arguments)

    monkeypatch.setattr(Referee, "_store_new", store_when_allowed)
    for each in (guest, bob):
        await each.ask("seek", **UNTIMED)
    assert "just beginning" in (await join("Ann", guest_token=guest.welcome["token"])).welcome["message"]
    may_store.set()
    match = (await bob.expect("state"))["match"]
    ann = await join("Ann", guest_token=guest.welcome["token"])
    assert [state["match"] for state in ann.welcome["matches"]] == [match]


async def test_a_match_that_ends_meanwhile_is_stored_under_the_name(server, join, claim):
    guest, bob = await join(), await join("bob")
    match = await start_match(guest, bob)
    await play(match, [guest, bob], "44")
    await claim.begin(server, guest)
    await guest.send("resign", match=match)
    await guest.ask("ping")
    await claim.finish()
    await bob.expect("ended", match=match)
    stored = await record(server.url, match)
    assert (stored["players"], stored["detail"]) == (["Ann", "bob"], "Ann resigned")


async def test_a_tournaments_match_that_falls_due_meanwhile_is_stored_under_the_name(server, join, claim):
    guest, bot = await join(), await join("bot", bot=True)
    cup = await open_tournament(guest, [guest, bot])
    await bot.socket.close()
    await guest.ask("start_tournament", tournament=cup)
    await claim.begin(server, guest)
    bot = await join("bot", bot=True)
    await asyncio.sleep(0.6)  # for the tournament's next step
    await claim.finish()
    state = await bot.expect("state", tournament=cup)
    assert state["players"] == (await record(server.url, state["match"]))["players"] == ["Ann", "bot"]


async def test_a_server_that_stops_meanwhile_has_given_the_name_the_tournament_too(either, claim):
    settings = Settings(either, port=0)
    async with run_server(settings) as server:
        guest = await Wire.join(server.url)
        cup = await open_tournament(guest, [guest])
        await claim.begin(server, guest)
        claim.joining.cancel()
        asyncio.get_running_loop().call_later(0.5, claim.may_end.set)
    async with run_server(settings) as server:
        report = await (await Wire.join(server.url, "Ann")).ask("tournament", tournament=cup)
        assert (report["by"], [row["name"] for row in report["standings"]]) == ("Ann", ["Ann"])
