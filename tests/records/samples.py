"""Files and records for the tests of reading and writing."""

import io

from plyhall.games import load_game
from plyhall.records import MatchRecord, PlyRecord
from plyhall.records.imported import ReadMatch, Refusal
from plyhall.records.reading import read_matches
from plyhall.records.results import by_rules
from tests.support.playouts import playout


def read(data, game=None):
    data = data.encode() if isinstance(data, str) else data
    return list(read_matches(io.BytesIO(data), "games.txt", game and load_game(game)))


def records(data, game=None):
    found = read(data, game)
    assert [each for each in found if not isinstance(each, ReadMatch)] == []
    return [each.record for each in found]


def refusal(data, game=None):
    (found,) = read(data, game)
    assert isinstance(found, Refusal)
    return found


def played(game="chess", seed=1, **changes):
    """A random match, as a server records it."""
    game = load_game(game)
    end = playout(game.initial, seed)[-1]
    moves, result = end.history(), by_rules(end)
    fields = {
        "match": "k3f9w2xq7m",
        "game": game.id,
        "rules_version": game.rules_version,
        "players": ["Ada", "Bö", "Cy", "Di"][: game.seats],
        "versions": [None] * (game.seats - 1) + ["3fa9"],
        "time": {"base_ms": 60_000, "increment_ms": 50},
        "rated": True,
        "ladder": None,
        "seed": None,
        "source": "played",
        "tags": {},
        "started_at": "2025-01-31T12:00:00.120Z",
        "ended_at": "2025-01-31T12:01:00.000Z",
        "start": None,
        "moves": moves,
        "opening": 0,
        "scores": list(result.scores),
        "utilities": list(result.utilities),
        "reason": "rules",
        "detail": result.detail,
        "at_fault": None,
        "voided": False,
    } | changes
    plies = [
        PlyRecord(think_ms=7 * ply, clock_ms=60_000 - 31 * ply, info={"score": 29 - ply, "depth": 5})
        for ply in range(len(fields["moves"]))
    ]
    return MatchRecord(**{"plies": plies} | fields)


def resigned(moves, **changes):
    ending = {"reason": "resigned", "detail": "Bö resigned", "scores": [1, 0], "utilities": None, "at_fault": 1}
    return played(**{"moves": moves.split()} | ending | changes)
