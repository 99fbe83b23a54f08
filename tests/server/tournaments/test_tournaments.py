from ipaddress import ip_network

import pytest

from plyhall.games.catalog import add_game
from plyhall.protocol.passes import make_pass
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.play.registry import MatchRegistry
from plyhall.server.settings import Settings
from plyhall.server.tournaments.stored import read_unfinished
from plyhall.storage.read.archive import Archive
from tests.support.tournaments import TERMS, finished, open_tournament, report_when
from tests.support.usergames import write_game
from tests.support.wire import Wire, record, start_match

HOUSE = ["house-1", "house-2"]


def only_pairing(report):
    [pairing] = report["rounds"][-1]["pairings"]
    return pairing


async def test_a_follower_sees_a_round_robin_through_and_its_matches_are_never_friendly(server, join):
    ada, bot, watcher = await join("Ada"), await join("bot", bot=True), await join()
    cup = await open_tournament(ada, [ada, bot], system="round-robin")
    assert (await watcher.ask("tournament", tournament=cup, follow=True))["status"] == "open"
    await ada.ask("start_tournament", tournament=cup)
    state = await ada.expect("state", tournament=cup)
    match = state["match"]
    assert (state["rated"], state["may_abort"], state["players"]) == (False, False, ["Ada", "bot"])
    await ada.ask("move", match=match, ply=0, move=state["legal"][0])
    for request in ("abort", "takeback", "hint"):
        assert (await ada.ask(request, match=match, ply=1, to=0))["code"] == "unauthorized"
    await bot.ask("resign", match=match)
    report = await watcher.expect("tournament", status="finished")
    assert only_pairing(report) == {
        "players": ["Ada", "bot"],
        "match": match,
        "scores": [1, 0],
        "absent": [],
        "voided": False,
    }
    assert [(row["name"], row["points"], row["wins"]) for row in report["standings"]] == [("Ada", 1, 1), ("bot", 0, 0)]
    assert (await record(server.url, match))["scores"] == [1, 0]
    assert [(each["tournament"], each["status"]) for each in (await ada.ask("tournaments"))["tournaments"]] == [
        (cup, "finished")
    ]
    assert (await watcher.ask("join_tournament", tournament=cup))["message"] == "this tournament has finished"


@pytest.mark.slow
async def test_those_who_are_away_or_never_move_forfeit_and_are_withdrawn(join):
    idle, away, waits, also_waits = players = [await join(name) for name in ("idle", "away", "waits", "also waits")]
    cup = await open_tournament(idle, players, rounds=2, wait_s=1, pause_s=600)
    await away.socket.close()
    await report_when(idle, cup, lambda report: sum(row["here"] for row in report["standings"]) == 3)
    await idle.ask("start_tournament", tournament=cup)
    assert (await waits.expect("ended"))["detail"] == "Aborted: idle did not turn up"
    report = await report_when(
        idle, cup, lambda report: all(each["scores"] for each in report["rounds"][0]["pairings"])
    )
    assert report["rounds"][0]["pairings"] == [
        {"players": ["idle", "waits"], "match": None, "scores": [0, 1], "absent": [0], "voided": False},
        {"players": ["also waits", "away"], "match": None, "scores": [1, 0], "absent": [1], "voided": False},
    ]
    assert {row["name"] for row in report["standings"] if row["withdrawn"]} == {"idle", "away"}
    back = await idle.ask("join_tournament", tournament=cup)
    assert [row["name"] for row in back["standings"] if row["withdrawn"]] == ["away"]
    assert not [each for each in await also_waits.drain() if each["type"] == "state"]


async def test_a_match_waits_for_a_bot_that_is_busy(join):
    ada, bot, other = await join("Ada"), await join("bot", bot=True), await join("other")
    elsewhere = await start_match(other, bot)
    cup = await open_tournament(ada, [ada, bot])
    assert only_pairing(await ada.ask("start_tournament", tournament=cup))["match"] is None
    await other.ask("resign", match=elsewhere)
    await bot.expect("state", tournament=cup)
    assert "ended" in [each["type"] for each in bot.unread]


async def test_only_its_owner_or_an_organiser_directs_a_tournament(server, join):
    ada, bo, organiser = await join("Ada"), await join("Bo"), await join(admin_token=server.admin_token)
    cup = await open_tournament(ada, [ada, bo])
    asked = [("start", {}), ("end", {}), ("leave", {"name": "Ada"}), ("join", {"name": "house-1"})]
    for request, fields in asked:
        answer = await bo.ask(f"{request}_tournament", tournament=cup, **fields)
        assert answer["message"] == "only Ada, who opened this tournament, can do that"
    assert "joins by itself" in (await ada.ask("join_tournament", tournament=cup, name="Bo"))["message"]
    assert "no player named Cy" in (await ada.ask("leave_tournament", tournament=cup, name="Cy"))["message"]
    assert len((await ada.ask("leave_tournament", tournament=cup, name="BO"))["standings"]) == 1
    assert (await bo.ask("join_tournament", tournament=cup))["message"] == "Ada has removed Bo from this tournament"
    assert "at least 2 players" in (await ada.ask("start_tournament", tournament=cup))["message"]
    assert (await organiser.ask("end_tournament", tournament=cup))["status"] == "finished"


async def test_a_guest_who_takes_a_name_keeps_their_place_and_their_tournament(join):
    guest = await join()
    cup = await open_tournament(guest, [guest])
    ada = await join("Ada", guest_token=guest.welcome["token"])
    report = await ada.ask("tournament", tournament=cup)
    assert (report["by"], [row["name"] for row in report["standings"]]) == ("Ada", ["Ada"])
    assert (await ada.ask("end_tournament", tournament=cup))["status"] == "finished"


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"game": "go"}, "this server has no game 'go'"),
        ({"game": "dotsandboxes,rows=1,columns=2,players=3"}, "a game for two rivals"),
        ({"time": None}, "time"),
        ({"time": {"base_ms": 4 * 3_600_000, "increment_ms": 0}}, "at most 3h"),
        ({"system": "round-robin", "rounds": 3}, "leave out `rounds`"),
        ({"rounds": 16}, "rounds"),
        ({"name": "\x1b[2J"}, "can be printed"),
        ({"name": " "}, "1 to 60 characters"),
    ],
)
async def test_bad_terms_are_refused_with_the_cause(join, terms, cause):
    assert cause in (await (await join()).ask("open_tournament", **TERMS | terms))["message"]


async def test_tournaments_and_their_players_are_limited(database):
    limits = Limits(tournaments=3, player_tournaments=2, tournament_players=2, tournament_house_bots=1)
    async with run_server(Settings(database, port=0, limits=limits)) as server:
        ada, bo, cy = [await Wire.join(server.url, name) for name in ("Ada", "Bo", "Cy")]
        cup, plate = await open_tournament(ada, [ada, bo]), await open_tournament(ada)
        assert "full, with 2 players" in (await cy.ask("join_tournament", tournament=cup))["message"]
        house = [
            await Wire.join(server.url, name, token=make_pass(server.admin_token, name), bot=True) for name in HOUSE
        ]
        answers = [await ada.ask("join_tournament", tournament=plate, name=each.welcome["name"]) for each in house]
        assert [each.get("message") for each in answers] == [None, "a tournament may have 1 house bots"]
        assert "may have 2 tournaments open" in (await ada.ask("open_tournament", **TERMS))["message"]
        await open_tournament(bo)
        assert "this server has 3 tournaments open" in (await cy.ask("open_tournament", **TERMS))["message"]
        await ada.ask("end_tournament", tournament=cup)
        await open_tournament(cy)


async def test_one_that_is_never_started_is_called_off(join, monkeypatch):
    monkeypatch.setattr("plyhall.server.tournaments.runner.LIFETIME_MS", -1)
    ada = await join("Ada")
    assert (await report_when(ada, await open_tournament(ada), finished))["rounds"] == []


async def test_after_a_restart_its_match_goes_on_and_is_still_not_friendly(either):
    async with run_server(Settings(either, port=0)) as server:
        ada, bot = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "bot", bot=True)
        cup = await open_tournament(ada, [ada, bot], rounds=1)
        await ada.ask("start_tournament", tournament=cup)
        match = (await ada.expect("state"))["match"]
    async with run_server(Settings(either, port=0)) as server:
        ada = await Wire.join(server.url, "Ada")
        [state] = ada.welcome["matches"]
        assert (state["match"], state["tournament"], state["may_abort"]) == (match, cup, False)
        await ada.ask("resign", match=match)
        await report_when(ada, cup, finished)
    async with run_server(Settings(either, port=0)) as server:
        report = await (await Wire.join(server.url)).ask("tournament", tournament=cup)
        assert (report["status"], only_pairing(report)["scores"]) == ("finished", [0, 1])


@pytest.mark.slow
async def test_without_its_game_it_waits_and_can_be_ended(database):
    game = add_game(str(write_game()))
    async with run_server(Settings(database, port=0, games=(game,))) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        cup = await open_tournament(ada, [ada, bo], game=game.id)
    async with run_server(Settings(database, port=0)) as server:
        ada = await Wire.join(server.url, "Ada")
        await ada.ask("start_tournament", tournament=cup)
        assert game.id in (await report_when(ada, cup, lambda report: "trouble" in report))["trouble"]
        await ada.ask("end_tournament", tournament=cup)
        await report_when(ada, cup, finished)


async def test_a_match_that_ends_while_its_tournament_is_being_read_is_noticed(database, monkeypatch):
    async with run_server(Settings(database, port=0)) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        cup = await open_tournament(ada, [ada, bo], rounds=1)
        await ada.ask("start_tournament", tournament=cup)
        first = (await ada.expect("state"))["match"]
    read, recover, registries = Archive.read, MatchRegistry.recover, []

    async def recover_and_note(registry, *arguments, **options):
        registries.append(registry)
        await recover(registry, *arguments, **options)

    async def read_and_then_abort(archive, query, *arguments):
        found = await read(archive, query, *arguments)
        if query is read_unfinished:
            await registries[0].running[first].abort("a test")
        return found

    monkeypatch.setattr(MatchRegistry, "recover", recover_and_note)
    monkeypatch.setattr(Archive, "read", read_and_then_abort)
    async with run_server(Settings(database, port=0)) as server:
        report = await report_when(await Wire.join(server.url), cup, lambda now: only_pairing(now)["match"] != first)
        assert "trouble" not in report


async def resigned(player, cup):
    match = (await player.expect("state", tournament=cup))["match"]
    await player.ask("resign", match=match)
    return match


def points(report):
    return {row["name"]: (row["points"], row["wins"]) for row in report["standings"]}


async def test_a_voided_match_is_played_again_in_the_present_round_and_later_counts_for_nobody(either):
    async with run_server(Settings(either, port=0)) as server:
        ada, bo = await Wire.join(server.url, "Ada"), await Wire.join(server.url, "Bo")
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        cup = await open_tournament(ada, [ada, bo], rounds=2, pause_s=600)
        await ada.ask("start_tournament", tournament=cup)
        first = await resigned(ada, cup)
        await report_when(ada, cup, lambda report: "next_round_ms" in report)
        await organiser.ask("void", match=first)
        second = (await ada.expect("state", tournament=cup))["match"]
        report = await ada.ask("tournament", tournament=cup)
        assert (points(report), "next_round_ms" in report) == ({"Ada": (0, 0), "Bo": (0, 0)}, False)
        await bo.ask("resign", match=second)
    async with run_server(Settings(either, port=0)) as server:
        organiser = await Wire.join(server.url, admin_token=server.admin_token)
        report = await organiser.ask("end_tournament", tournament=cup)
        assert (report["status"], points(report)) == ("finished", {"Ada": (1, 1), "Bo": (0, 0)})
        await organiser.ask("void", match=second)
        live = await organiser.ask("tournament", tournament=cup)
    async with run_server(Settings(either, port=0)) as server:
        stored = await (await Wire.join(server.url)).ask("tournament", tournament=cup)
    for report in (live, stored):
        assert points(report) == {"Ada": (0, 0), "Bo": (0, 0)}
        assert [only_pairing(report)[key] for key in ("match", "scores", "voided")] == [second, [0, 0], True]


async def test_an_address_cannot_get_round_the_limit_by_new_guests_or_by_ending_its_tournaments(database):
    async def open_from(address):
        guest = await Wire.open(server.url, additional_headers={"X-Forwarded-For": address})
        await guest.ask("hello", protocol=1)
        return guest, await guest.ask("open_tournament", **TERMS)

    settings = Settings(database, port=0, limits=Limits(address_tournaments=2), proxies=(ip_network("127.0.0.1"),))
    async with run_server(settings) as server:
        guest, opened = await open_from("192.0.2.1")
        await guest.ask("end_tournament", tournament=opened["tournament"])
        answers = [(await open_from(each))[1] for each in ("192.0.2.1", "192.0.2.1", "192.0.2.2")]
        assert [each.get("code") for each in answers] == [None, "rate_limited", None]


async def test_matches_between_house_bots_take_turns_but_every_tournament_has_one(database):
    def begun(report):
        return [each["match"] for each in report["rounds"][0]["pairings"] if each["match"]]

    async with run_server(Settings(database, port=0, limits=Limits(tournament_house_matches=1))) as server:
        ada, cups = await Wire.join(server.url, "Ada"), []
        names = [f"house-{number}" for number in range(1, 5)]
        house = [
            await Wire.join(server.url, name, token=make_pass(server.admin_token, name), bot=True, capacity=9)
            for name in names
        ]
        for _ in range(2):
            cups.append(cup := await open_tournament(ada))
            for name in names:
                await ada.ask("join_tournament", tournament=cup, name=name)
            await ada.ask("start_tournament", tournament=cup)
        assert [len(begun(await report_when(ada, cup, begun))) for cup in cups] == [1, 1]
        await resigned(house[0], cups[0])
        await report_when(ada, cups[0], lambda report: len(begun(report)) == 2)
