"""Which weights a bot gets, and who may read them."""

import textwrap
from pathlib import Path

import pytest

from plyhall.bots.book.client import BookClient
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.learned import Learned
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.translating.builds import Builds
from plyhall.bots.turn import Forfeit, Turn
from plyhall.games import add_game
from plyhall.games.learning.file import BadWeights, read_weights, write_weights
from tests.support.sandboxes import bot_that, linux_only
from tests.support.usergames import SEEDED, write_game
from tests.support.weights import trained

DEFAULT = Path("sticks.weights")


def sticks(more="", options=""):
    return add_game(f"{write_game(more)}{options}")


def train(game, path=DEFAULT, seed=0, matches=0):
    write_weights(path, trained(game, matches, seed))
    return read_weights(path, game).digest


def digest_for(bot, game):
    return Learned.read(parse_bot(bot), [game]).digest(game.id)


def test_only_the_search_takes_the_weights_beside_the_game():
    game = sticks()
    beside, other = train(game), train(game, Path("other.weights"), seed=1)
    Path("mine.py").write_text("def evaluate(state, seat):\n    return 0")
    bots = ["search", "search,level=2", "search,weights=other.weights", "search,weights=off", "mcts", "mine.py"]
    assert [digest_for(each, game) for each in bots] == [beside, beside, other, None, None, None]
    with pytest.raises(BadBot, match="no option weights"):
        parse_bot("mine.py,weights=other.weights")


def test_weights_for_other_rules_are_left_out_unless_they_are_named():
    train(sticks())
    changed = sticks("max_utility = 1")
    assert digest_for("search", changed) is None
    with pytest.raises(BadWeights, match="other rules"):
        digest_for("search,weights=sticks.weights", changed)


def test_weights_hold_for_every_seed_and_for_the_options_that_they_were_trained_on():
    digest = train(sticks(SEEDED, ",left=12"))
    assert digest_for("search", sticks(SEEDED, ",left=12,seed=5")) == digest
    assert digest_for("search", sticks(SEEDED)) is None
    assert Learned.read(parse_bot("search"), [sticks(SEEDED)], any_options=True).digest("sticks,left=12") == digest


def test_weights_are_no_part_of_a_game_whose_text_could_name_them():
    before = sticks("pattern = 'sticks.*'")
    train(before)
    after = sticks("pattern = 'sticks.*'")
    assert (after.rules_version, after.file.source) == (before.rules_version, before.file.source)


def test_the_book_is_kept_apart_for_each_set_of_weights():
    game, evaluations = sticks(), set()
    for seed in (None, 0, 1):
        if seed is not None:
            train(game, seed=seed)
        evaluations.add(BookClient(None, False, Learned.read(parse_bot("search"), [game])).evaluation(game.id))
    assert len(evaluations) == 3


def test_a_stored_search_with_weights_saves_a_later_one_work():
    game = sticks(options=",left=60")
    train(game)

    def search(depth, entry=None):
        spec = parse_bot(f"search,depth={depth}")
        turn = Turn("", game.id, None, [], ["1", "2", "3"], 0, book_entry=entry, remember=True)
        return Learned.read(spec, [game]).given_to(MoveChooser(spec)).search_with_book(game.start(), turn)

    assert search(9, search(8)[1])[0].nodes < search(9)[0].nodes


async def first_answer(pool, game):
    turn = Turn("match", game.id, None, [], list(game.start().moves()), 0)
    return await pool.think("match", lambda _: turn)


def pool_of(bot, game):
    spec = parse_bot(bot)
    return ThinkerPool(spec, builds=Builds(spec, [game]))


@pytest.mark.slow
async def test_a_thinker_that_is_started_again_keeps_the_weights_that_its_bot_began_with():
    game = sticks()
    train(game)
    async with pool_of("search,depth=1", game) as pool:
        before = (await first_answer(pool, game)).info["score"]
        train(game, matches=200)
        await pool._slots[0].process.close()
        assert (await first_answer(pool, game)).info["score"] == before
    async with pool_of("search,depth=1", game) as pool:
        assert (await first_answer(pool, game)).info["score"] != before


async def test_weights_let_the_rules_run_as_machine_code_where_the_games_evaluate_cannot(translating):
    game = sticks("def evaluate(self, seat):\n    return eval('0')")
    train(game)
    async with pool_of("search,depth=2", game) as pool:
        assert (await first_answer(pool, game)).info["native"]


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize(
    "attempt",
    [
        "open('sticks.weights', 'rb').read()",
        "open('strong.bin', 'rb').read()",
        "import plyhall.games.learning.network",
    ],
)
@pytest.mark.parametrize("required", ["choose", "evaluate"])
async def test_a_bot_under_require_can_neither_read_weights_nor_load_their_code(attempt, required):
    game = sticks()
    train(game)
    train(game, Path("strong.bin"))
    Path("own.weights").write_text("1 2 3")
    lines = f"open('own.weights').read()\n{attempt}"
    evaluation = f"\ndef evaluate(state, seat):\n{textwrap.indent(lines, '    ')}\n    return 0\n"
    Path("student.py").write_text(bot_that(lines) if required == "choose" else evaluation)
    async with pool_of("student.py", game) as pool:
        assert (await first_answer(pool, game)).move in game.initial.moves()
    async with pool_of(f"student.py,require={required},read=.", game) as pool:
        with pytest.raises(Forfeit, match=r"line 4.*(Permission|Import|ModuleNotFound)Error|Error.*line 4"):
            await first_answer(pool, game)
