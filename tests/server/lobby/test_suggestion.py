import pytest

from plyhall.protocol.passes import make_pass
from plyhall.server.lobby.suggestion import Result, next_skill


@pytest.mark.parametrize(
    ("latest_first", "expected"),
    [
        ([], 6),
        ([(10, 1)], 11),
        ([(10, 0)], 9),
        ([(10, 0.5), (9, 1)], 10),
        ([(11, 1), (10, 1)], 13),
        ([(17, 1), (13, 1), (11, 1), (10, 1)], 21),
        ([(21, 0), (17, 1), (13, 1)], 20),
        ([(29, 1), (27, 1)], 30),
        ([(1, 0)], 1),
    ],
)
def test_the_suggestion_follows_the_last_result_and_goes_further_in_a_streak(latest_first, expected):
    assert next_skill([Result(*each) for each in latest_first]) == expected


async def test_only_a_players_finished_matches_of_the_game_against_house_bots_count(server, join):
    async def finish(game, opponent, loser):
        await ada.ask("challenge", game=game, opponents=[opponent.welcome["name"]], seat=0)
        await opponent.ask("accept", challenge=(await opponent.expect("challenged"))["challenge"])
        match = (await ada.expect("state"))["match"]
        await ada.ask("move", match=match, ply=0, move="4")
        await opponent.ask("move", match=match, ply=1, move="4")
        await (loser or ada).ask("resign" if loser else "abort", match=match)
        await ada.expect("ended", match=match)

    async def suggested(player, game="connect4"):
        answer = await player.ask("suggest", game=game)
        return answer["skill"], answer["last_opponent"]

    ada, bo = await join("Ada"), await join("Bo")
    names = "house-skill-12", "house-5"
    skilled, level = [await join(name, token=make_pass(server.admin_token, name), bot=True) for name in names]
    await finish("connect4", level, loser=ada)
    assert await suggested(ada) == (29, "house-5")
    await finish("connect4", skilled, loser=skilled)
    await finish("connect4", bo, loser=ada)
    await finish("connect4", level, loser=None)
    assert await suggested(ada) == (13, "house-skill-12")
    assert await suggested(ada, "chess") == await suggested(bo) == (6, None)
