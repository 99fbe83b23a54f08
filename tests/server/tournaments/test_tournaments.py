import pytest

from plyhall.games.catalog import add_game
from plyhall.protocol.passes import make_pass
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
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
    assert only_pairing(report) == {"players": ["Ada", "bot"], "match": match, "scores": [1, 0], "absent": []}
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
        {"players": ["idle", "waits"], "match": None, "scores": [0, 1], "absent": [0]},
        {"players": ["also waits", "away"], "match": None, "scores": [1, 0], "absent": [1]},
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
