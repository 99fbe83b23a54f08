"""A large database with the worst that a server can hold in it. It is made once, and kept in build/."""

import asyncio
import itertools
import json
import random
import shutil
import sqlite3
import string
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from benchmarks.load import tables
from plyhall.games import load_game
from plyhall.protocol import Client, constants, requests
from plyhall.server.app import run_server
from plyhall.server.limits import Limits
from plyhall.server.settings import Settings
from plyhall.storage.schema import REVISION
from plyhall.storage.statistics.counting import catch_up
from plyhall.storage.write.side_writer import open_side_writer

FOLDER = Path(__file__).parent.parent.parent / "build" / "archives"
LADDER = "league"
# A bot whose matches are the longest, a person with many opponents, and one with the most matches running.
TALKER, REGULAR, HOLDER = "talker", "regular", "holder"
LONGEST, REVIEWED, RUNNING = "long0", "reviewed", "running0"

_SEARCH = json.dumps({"depth": 12, "nodes": 123456, "score": 25, "table_probes": 9000, "table_hits": 3000})
# As many fields as fit in a report, which is what takes the most memory.
_FIELDS = map("".join, itertools.product(string.ascii_letters, repeat=2))
_FULLEST = json.dumps({"depth": 1} | dict.fromkeys(itertools.islice(_FIELDS, (constants.INFO_BYTES - 10) // 4), 1))


@cache
def long_line():
    path = FOLDER / "long-line.txt"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(_find_long_line()))
    return path.read_text().split()


def _find_long_line():
    """Chess that no rule draws, two plies short of a match's limit: a pawn moves, or a man is taken, just in time."""
    chance, start, plies = random.Random(1), load_game("chess").initial, Limits.match_plies - 2
    line, states = [], [start]
    while len(line) < plies:
        state = states[-1]
        is_due = _quiet_plies(state) >= 90
        options = [(move, state.play(move)) for move in state.moves()]
        options = [each for each in options if not each[1].is_over()]
        wanted = [each for each in options if (_quiet_plies(each[1]) == 0) == is_due]
        pushes = [each for each in wanted if _men(each[1]) == _men(state)]
        if choices := pushes or wanted or (options if is_due else []):
            move, after = chance.choice(choices)
            line.append(move)
            states.append(after)
        else:
            del line[-20:], states[len(line) + 1 :]
    return line


def _quiet_plies(state):
    return int(state.to_text().split()[4])


def _men(state):
    return sum(map(str.isalpha, state.to_text().split()[0]))


def prepared(matches, entrants):
    """The file's path. Serve a copy."""
    path = FOLDER / f"{REVISION}-{matches}-{entrants}.db"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        print(f"Making {path}", flush=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            draft = Path(folder, "draft.db")
            asyncio.run(_schedule_ladder(draft, entrants))
            with closing(sqlite3.connect(draft)) as database, database:
                _fill(database, matches)
            with open_side_writer(draft) as writer:
                catch_up(writer)
            shutil.move(draft, path)
    return path


async def _schedule_ladder(path, entrants):
    field = [requests.Entrant(name=f"entrant {number}", version="1") for number in range(entrants)]
    ladder = requests.OpenLadder(
        name=LADDER, game="connect4", seed=1, entrants=field, pairs=1, openings=[requests.Opening()]
    )
    async with (
        run_server(Settings(path, port=0)) as server,
        Client(server.url, admin_token=server.admin_token) as organiser,
    ):
        await organiser.request(ladder)
        await organiser.request(requests.CloseLadder(name=LADDER))


def _fill(database, matches):
    """The ladder's matches, then rated ones among 1,000 people, and last, as the newest, the long ones."""
    chance, times_ms, long = random.Random(1), itertools.count(1_700_000_000_000, 1000), long_line()

    def add(match, game, players, moves, info=None, **row):
        started_ms = next(times_ms)
        ending = {"scores": chance.choice(["[1, 0]", "[0, 1]", "[0.5, 0.5]"]), "reason": "adjudicated", "detail": ""}
        terms = {"id": match, "game": game, "rules_version": load_game(game).rules_version, "started_at_ms": started_ms}
        usual = {"margin_ms": 50, "rated": True, "rulings": "{}", "public": False, "source": "played", "tags": "{}"}
        row = terms | usual | ending | {"opening": 0, "voided": False, "line": match} | row
        database.execute(
            f"INSERT INTO matches ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
        )
        database.executemany(
            "INSERT INTO seats (match_id, seat, player_key, name, bot, version, started_at_ms) VALUES (?,?,?,?,?,?,?)",
            [(match, seat, name, name, bool(info), info and "1", started_ms) for seat, name in enumerate(players)],
        )
        database.executemany(
            "INSERT INTO moves (match_id, ply, move, think_ms, lag_ms, info) VALUES (?, ?, ?, 100, 1, ?)",
            [(match, ply, move, info) for ply, move in enumerate(moves)],
        )

    fixtures = database.execute("SELECT number, players FROM fixtures").fetchall()
    for number, players in fixtures:
        names = [f"entrant {index}" for index in json.loads(players)]
        line = chance.choice(tables.lines(42))
        add(f"fixture{number}", "connect4", names, line, '{"depth": 8}', ladder_key=LADDER, fixture=number)
    long_ones = min(Limits.player_matches, max(2, matches // 1000))
    for number in range(matches - len(fixtures) - 2 * long_ones - 1):
        add(f"friendly{number}", "connect4", [REGULAR, f"person {number % 1000}"], chance.choice(tables.lines(42)))

    add(REVIEWED, "chess", [REGULAR, "person 0"], long[: Limits.review_plies])
    ply = {
        "seat": 0,
        "depth": 9,
        "played": {"score": 0.0},
        "best": {"score": 0.0},
        "pv": long[:20],
        "written": long[:20],
    }
    review = (REVIEWED, "v", json.dumps([ply] * Limits.review_plies))
    database.execute("INSERT INTO reviews (match_id, evaluation, plies) VALUES (?, ?, ?)", review)
    unfinished = {"scores": None, "reason": None, "detail": None, "line": None, "rated": False, "opening": len(long)}
    for number in range(long_ones):
        add(f"running{number}", "chess", [HOLDER, f"partner {number}"], long, **unfinished)
    for number in reversed(range(long_ones)):
        add(f"long{number}", "chess", [TALKER, "listener"], long, _FULLEST if number < 3 else _SEARCH)
