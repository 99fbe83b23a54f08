"""Learned weights, through the commands that use them."""

from pathlib import Path

import pytest

from plyhall.games import add_game
from plyhall.games.learning.file import read_weights, write_weights
from tests.support.commands import plyhall, plyhall_json
from tests.support.usergames import write_game, write_wager
from tests.support.weights import trained
from tests.support.wire import Wire, record

pytestmark = pytest.mark.slow

LONG = "left: int = 41"


def train(path, seed=0):
    game, beside = add_game(str(path)), path.with_suffix(".weights")
    write_weights(beside, trained(game, seed=seed))
    return read_weights(beside, game).digest


def test_analyse_uses_the_weights_beside_the_game_unless_told_not_to():
    game = write_game(f"{LONG}\nevaluate = lambda self, seat: 7 - 14 * seat")
    digest = train(game)
    (learned,), (plain,) = (
        plyhall_json("analyse", game, "--depth=1", f"--bot={bot}") for bot in ("search", "search,weights=off")
    )
    assert (learned["weights"], plain["weights"], plain["score"]) == (digest, None, 7)
    assert -1 < learned["score"] < 1
    assert "with the weights in sticks.weights" in plyhall("analyse", game, "--depth=1").stderr


def test_a_bot_with_its_own_evaluate_keeps_it():
    train(game := write_game(LONG))
    Path("mine.py").write_text("def evaluate(state, seat):\n    return 5")
    assert plyhall_json("analyse", game, "--depth=2", "--bot=mine.py")[0]["score"] == 5


def test_a_bad_file_beside_the_game_gets_one_line_and_a_bad_named_file_is_an_error():
    train(game := write_game())
    weights = Path("sticks.weights")
    weights.write_bytes(weights.read_bytes()[:100])
    notice = "sticks.weights cannot be used: it is damaged: its end is missing"
    assert plyhall("analyse", game, "--depth=1").stderr == f"{notice}. The search plays without it.\n"
    assert notice in plyhall("analyse", game, "--depth=1", "--bot=search,weights=sticks.weights", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyse", "sticks.py", "--bot=search,weights=absent"], "absent cannot be used: there is no such file"),
        (["analyse", "sticks.py", "--bot=search,weights="], "weights needs a file"),
        (["analyse", "chess", "--bot=search,weights=any"], "chess is built in"),
        (["bot", "search,weights=any"], "with --game"),
    ],
)
def test_weights_that_cannot_be_used_are_refused(arguments, message):
    write_game()
    assert message in plyhall(*arguments, code=2).stderr


def test_balance_plays_with_them():
    digest = train(game := write_game())
    assert plyhall_json("balance", game, "--nodes=100", "--matches=2", "--threads=1")[0]["weights"] == digest


def test_new_weights_make_a_new_entrant_in_a_ladder():
    ladder = ["ladder", game := write_game(), "--bot=search,depth=1", "--bot=random", "--pairs=1", "--name=cup"]
    digests = []
    for seed in range(2):
        digests.append(train(game, seed))
        plyhall(*ladder)
    matches = plyhall_json("matches")
    versions = [each["versions"][each["players"].index("search")] for each in matches]
    assert sorted(each.partition(",weights=")[2] for each in versions) == sorted(digests * 2)


async def test_a_house_bot_has_the_weights_in_its_version_only_in_their_game_and_keeps_them(serve):
    digest = train(game := write_game(LONG))
    server = serve("--game", game)
    train(game, seed=1)
    ada, played = await Wire.join(server.url, "Ada"), {}
    for name in ("sticks", "tictactoe"):
        await ada.ask("challenge", game=name, opponents=["house-4"], seat=1)
        match = (await ada.expect("state", game=name))["match"]
        await ada.expect("moved", match=match)
        await ada.ask("resign", match=match)
        played[name] = (await record(server.url, match))["versions"][0]
    assert played["sticks"] == f"{played['tictactoe']},weights={digest}"


def review_of(game, line):
    Path("line.txt").write_text(line)
    plyhall("import", "line.txt", f"--game={game}")
    return ["review", plyhall_json("matches")[0]["match"], f"--game={game}"]


def test_a_review_is_made_again_once_there_are_weights_and_then_has_chances_of_winning():
    review = review_of(game := write_game(), "2 3 1 3")
    assert "win_chance" not in plyhall_json(*review)[0]["plies"][0]
    digest = train(game)
    first = plyhall_json(*review)[0]["plies"][0]
    assert (first["weights"], first["win_chance"], first["best_win_chance"]) == (digest, 0, 1)
    shown = plyhall(*review)
    assert "analysed again" not in shown.stderr
    assert "100%" in shown.stdout


def test_in_a_game_with_chance_the_chance_of_winning_is_the_odds():
    review = review_of(game := write_wager(), "risky won")
    train(game)
    bet, roll = plyhall_json(*review)[0]["plies"]
    assert (bet["win_chance"], bet["best_win_chance"], roll["win_chance"], roll["best_win_chance"]) == (
        0.25,
        0.75,
        1,
        0.25,
    )
