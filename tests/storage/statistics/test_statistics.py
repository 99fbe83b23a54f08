import asyncio
import io
import itertools
import random
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.games import load_game
from plyhall.games.digests import digest_of
from plyhall.records import Result
from plyhall.records.match import scores_for
from plyhall.records.playing import Ending
from plyhall.records.reading import read_matches
from plyhall.storage.imports.importer import Importer
from plyhall.storage.statistics import counting
from plyhall.storage.write.side_writer import open_side_writer
from tests.storage.store import add_match, listed, opened, sql

pytestmark = pytest.mark.slow

THREE = "dotsandboxes,columns=2,players=3,rows=1"
SHUFFLES = ["g1f3", "f3g1", "b1c3", "c3b1", "e2e4", "g8f6", "f6g8", "b8c6", "c6b8", "e7e5"]


def random_line(game, rng):
    """Chess keeps to a few moves, so that it transposes and repeats."""
    state, line = game.initial, []
    for _ in range(rng.choice([0, 3, 8, 14])):
        choices = [move for move in state.moves() if game.id != "chess" or move in SHUFFLES]
        if choices:
            line.append(rng.choice(choices))
            state = state.play(line[-1])
    return line


def recount(records):
    """By game and key: a state, and the statistics of a plain walk through every match."""
    found = {}
    for record in records:
        if record.reason in (None, "aborted") or record.voided:
            continue
        game, scores = load_game(record.game), record.scores
        outcome = "unknown" if scores is None else scores.index(1) if 1 in scores else "draw"
        went_on = defaultdict(set)
        for ply, state in enumerate(game.replay(record.start, record.moves)):
            place = (game.id, state.key())
            _, outcomes, orders, _ = found.setdefault(place, (state, Counter(), set(), defaultdict(Counter)))
            if place not in went_on:
                outcomes[outcome] += 1
                orders.add(tuple(record.moves[:ply]))
            went_on[place].update(record.moves[ply : ply + 1])
        for place, moves in went_on.items():
            for move in moves:
                found[place][3][move][outcome] += 1
    return found


async def assert_equal_to_a_recount(archive, database):
    expected = recount(await listed(archive))
    for (game_id, _), (state, outcomes, orders, moves) in expected.items():
        game = load_game(game_id)

        def tally(counts, seats=game.seats):
            return {"games": counts.total(), "wins": [counts[seat] for seat in range(seats)], "draws": counts["draw"]}

        stored = await archive.position(digest_of(game, state), game.seats)
        assert (vars(stored.total), stored.move_orders) == (tally(outcomes), len(orders))
        assert {move: vars(each) for move, each in stored.moves.items()} == {m: tally(c) for m, c in moves.items()}
    assert sql(database, "SELECT count(DISTINCT position) FROM visits") == [(len(expected),)]


class Killed(BaseException):
    pass


@contextmanager
def dying(database, transactions):
    """A writer whose transactions are tiny, and which dies inside one of them."""
    with suppress(Killed), open_side_writer(database) as writer:
        sound, numbers = writer.transaction, itertools.count()

        @contextmanager
        def transaction():
            with sound() as connection:
                yield connection
                if next(numbers) == transactions:
                    raise Killed
            writer._took_s = 1

        writer.transaction = transaction
        writer._slice_sizes = dict.fromkeys(("import", "claim", "visits"), 6)
        yield writer


async def live_through(database, steps, rng):
    async with opened(database) as (journal, archive, _, _):
        for table in ("visits", "batches", "batch_matches", "moves", "seats", "matches"):
            sql(database, f"DELETE FROM {table}")
        for number, (step, transactions) in enumerate(steps):
            game = load_game(rng.choice(["tictactoe", "chess", THREE]))
            if step == "play":
                for match in (f"m{number}-{each}" for each in range(4)):
                    line = random_line(game, rng)
                    await add_match(journal, match, game.id, "abc"[: game.seats], line)
                    scores = scores_for([rng.randrange(2) for _ in range(game.seats)])
                    result = rng.choice([Result("rules", "", scores)] * 4 + [Result("aborted", ""), None])
                    if result is not None:
                        await journal.end_match(match, Ending(result, False))
            elif step == "void":
                for record in await listed(archive):
                    if record.scores is not None and rng.random() < 0.3:
                        await journal.void_match(record.match)
            elif step == "import":
                text = "\n".join(" ".join(random_line(game, rng) or game.initial.moves()[:1]) for _ in range(6))
                with dying(database, transactions) as writer:
                    found = read_matches(io.BytesIO(text.encode()), "lines", game)
                    Importer(writer, str.lower).store([each.record for each in found])
            else:
                with dying(database, transactions) as writer:
                    if step == "rebuild":
                        counting.start_again(writer)
                    counting.catch_up(writer)
        with open_side_writer(database) as writer:
            counting.catch_up(writer)
        await assert_equal_to_a_recount(archive, database)


STEPS = st.tuples(st.sampled_from(["play", "import", "count", "void", "count", "rebuild"]), st.integers(0, 25))


def test_the_statistics_equal_a_recount_after_imports_voids_and_kills(either, monkeypatch):
    monkeypatch.setattr(counting, "BATCH_PLIES", 30)
    monkeypatch.setattr(counting, "_READ_TOGETHER", 3)

    @settings(max_examples=25 if isinstance(either, Path) else 5)
    @given(steps=st.lists(STEPS, min_size=5, max_size=12), seed=st.integers())
    def holds(steps, seed):
        asyncio.run(live_through(either, [("play", 0), *steps], random.Random(seed)))

    holds()


@pytest.mark.parametrize("transactions", range(1, 12, 2))
async def test_a_match_voided_while_a_killed_batch_holds_it_ends_uncounted(database, transactions):
    async with opened(database) as (journal, archive, _, _):
        for match, line in (("a", "4453621"), ("b", "5443")):
            await add_match(journal, match, moves=list(line))
            await journal.end_match(match, Ending(Result("resigned", "", (1, 0)), False))
        with dying(database, transactions) as writer:
            counting.catch_up(writer)
        await journal.void_match("a")
        assert await archive.is_behind(load_game("connect4"))
        with open_side_writer(database) as writer:
            counting.catch_up(writer)
        assert not await archive.is_behind(load_game("connect4"))
        await assert_equal_to_a_recount(archive, database)
