"""import, export, explore, stats and backup, as commands."""

import asyncio
import csv
import io
import json
import random
import subprocess
from pathlib import Path

import chess.pgn
import pytest

from plyhall.storage.location import full_text
from tests.storage.store import sql
from tests.support import needs
from tests.support.commands import plyhall, plyhall_json, wait_until
from tests.support.wire import play, start_match

pytestmark = pytest.mark.slow

# Games and plies, from the suites' README.
SUITES = {
    "pgn/annotated_nags.pgn": (1, 5),
    "pgn/chessbase-empty-line.pgn": (1, 134),
    "pgn/comment_before_moves.pgn": (1, 139),
    "pgn/crlf_bilbao.pgn": (1, 348),
    "pgn/kasparov-deep-blue-1997.pgn": (6, 519),
    "pgn/lichess_clk_eval.pgn": (1, 26),
    "pgn/lichess_clk_eval_variations.pgn": (1, 41),
    "pgn/lichess_no_moves.pgn": (2, 126),
    "pgn/uci-moves.pgn": (1, 113),
    "pgn/utf8-bom.pgn": (2, 0),
    "pgn/variations_nags.pgn": (1, 108),
}
REPETITION = '[White "Ada"]\n[Black "Bo"]\n[Result "1-0"]\n\n' + "Nf3 Nf6 Ng1 Ng8 " * 3 + "e4 {at last} 1-0\n"


def exported(*options):
    return plyhall("export", "--format=jsonl", *options).stdout


def test_the_public_files_are_imported_once_and_other_programs_read_our_pgn():
    files = [*sorted(needs.suite("pgn").glob("*.pgn")), needs.suite("othello/WTH_1977.pgn")]
    games, plies = map(sum, zip(*SUITES.values(), strict=True))
    (first,) = plyhall_json("import", *files, code=1)
    assert (first["imported"], first["duplicates"]) == (games + 12, 0)
    assert first["variations_left_out"] > 0
    variants = [(Path(each["file"]).name[:6], each["reason"].split("'")[1]) for each in first["refused"]]
    assert variants == [("cutech", "fischerandom")] * 4 + [("saturs", "Crazyhouse")]
    assert sum(len(each["moves"]) for each in plyhall_json("matches", "--game=chess")) == plies
    assert plyhall_json("import", needs.suite("chess/mate_in_2.pgn"))[0]["imported"] == 166

    Path("ours.pgn").write_text(plyhall("export", "--format=pgn", "--game=chess").stdout, encoding="utf-8")
    with Path("ours.pgn").open(encoding="utf-8") as file:
        assert [game.errors for game in iter(lambda: chess.pgn.read_game(file), None)] == [[]] * (games + 166)
    checked = subprocess.run([needs.program("pgn-extract"), "-r", "--quiet", "ours.pgn"], capture_output=True)
    assert (checked.returncode, checked.stdout, checked.stderr) == (0, b"", b"")
    (again,) = plyhall_json("import", "ours.pgn", *files, code=1)
    assert (again["imported"], again["duplicates"]) == (0, 2 * games + 166 + 12)


def test_json_lines_into_an_empty_database_give_the_same_records_and_no_ratings(either):
    plyhall("ladder", "tictactoe", "--bot=search,depth=3", "--bot=random", "--pairs=2", "--name=Cup")
    plyhall("admin", "void", plyhall_json("matches")[0]["match"])
    plyhall("import", "-", input=REPETITION + REPETITION.replace("Ada", "Cy"))
    lines, there = exported(), f"--db={full_text(either)}".replace("plyhall.db", "other.db")
    assert plyhall_json("import", "-", there, input=lines)[0]["imported"] == 6
    assert exported(there) == lines
    assert exported(there, "--ladder=cup", "--limit=3") == "".join(lines.splitlines(keepends=True)[3:])
    assert plyhall_json("standings", "--game=tictactoe", there)[0]["standings"] == []
    assert plyhall_json("explore", "tictactoe", there)[0]["games"] == 3

    own = plyhall("export", "--format=pgn", "--ladder=Cup").stdout
    assert plyhall_json("import", "-", input=own)[0] == {
        "imported": 0,
        "duplicates": 4,
        "variations_left_out": 0,
        "refused": [],
    }
    rows = list(csv.DictReader(io.StringIO(plyhall("export", "--format=csv").stdout.removeprefix("\ufeff"))))
    assert [row["match"] for row in rows] == [json.loads(line)["match"] for line in lines.splitlines()]


def test_one_bad_game_or_file_is_named_and_the_rest_are_imported():
    Path("games.pgn").write_text(REPETITION + '\n[White "Cy"]\n\n1. e4 e5\n2. Ke3 *\n\n[White "Di"]\n\n1. d4 *\n')
    done = plyhall("import", "games.pgn", "absent.pgn", code=1)
    assert "Imported 2 matches. Refused 2." in done.stdout
    assert "games.pgn, line 10: " in done.stderr
    assert "absent.pgn: cannot read it" in done.stderr


@pytest.mark.parametrize(
    "command", ["explore chess", "export --format=pgn", "stats a", "review a", "admin rebuild", "import absent.pgn"]
)
def test_no_database_is_made_for_nothing(command):
    assert "there is no " in plyhall(*command.split(), code=1).stderr
    assert not list(Path().glob("plyhall.db*"))


def test_transpositions_meet_and_a_rebuild_changes_nothing():
    plyhall("import", "-", "--game=connect4", input="4536 1-0\n3645 0-1\n45361 1/2-1/2\n3546\n11\n")
    (found,) = plyhall_json("explore", "connect4", "--position=4635")
    assert (found["games"], found["wins"], found["draws"], found["move_orders"]) == (4, [1, 1], 1, 3)
    assert found["moves"] == [{"move": "1", "written": "1", "games": 1, "wins": [0, 0], "draws": 1}]
    sql(Path("plyhall.db"), "UPDATE visits SET matches = 99")
    assert "5 matches" in plyhall("admin", "rebuild").stdout
    assert plyhall_json("explore", "connect4", "--position=4635") == [found]
    assert (
        "4 matches reached this position, by 3 move orders" in plyhall("explore", "connect4", "--position=3645").stdout
    )


def test_an_import_that_is_killed_goes_on_and_counts_nothing_twice(background, database):
    rng = random.Random(1)
    lines = {"".join(rng.sample("1234567" * 2, 6)) for _ in range(6000)}
    Path("lines.txt").write_text("\n".join(sorted(lines)))
    plyhall("import", "-", "--game=tictactoe", input="a1")
    for table, rows in (("matches", 1), ("visits", 2)):
        process = background("import", "lines.txt", "--game=connect4")
        wait_until(lambda: sql(database, f"SELECT count(*) FROM {table}")[0][0] > rows)  # noqa: B023
        process.discard()
    (last,) = plyhall_json("import", "lines.txt", "--game=connect4")
    assert last["duplicates"] > 0
    (found,) = plyhall_json("explore", "connect4")
    assert {each["move"]: each["games"] for each in found["moves"]} == {
        column: sum(line[0] == column for line in lines) for column in "1234567"
    }


async def test_a_running_server_shows_an_import_and_is_backed_up_whole(server, join, database):
    ada, bo = await join("Ada"), await join("Bo")
    match = await start_match(ada, bo, game="chess")
    await play(match, [ada, bo], ["g1f3"])
    await asyncio.to_thread(plyhall, "import", "-", input=REPETITION)
    assert (await ada.ask("explore", game="chess"))["games"] == 1  # a running match is not counted
    assert "Left out 1 still running" in (await asyncio.to_thread(plyhall, "export", "--format=pgn")).stderr
    await bo.ask("resign", match=match)
    found = await ada.ask("explore", game="chess")
    assert (found["games"], found["wins"], found["complete"]) == (2, [2, 0], True)
    assert [(each["written"], each["games"]) for each in found["moves"]] == [("Nf3", 2), ("e4", 1)]
    assert (await ada.ask("player", name="Ada"))["results"] == [{"game": "chess", "wins": 1, "draws": 0, "losses": 0}]

    imported = (await ada.ask("matches"))["records"][1]
    assert (await ada.ask("record", match=imported["match"]))["imported"] is True
    assert (await ada.ask("watch", match=imported["match"]))["seat"] is None
    viewer = await join(views=True)
    state = await viewer.ask("watch", match=imported["match"])
    assert (state["written"][-1], state.get("notice")) == ("e4", None)
    assert "{ at last }" in (await viewer.ask("export", match=imported["match"], format="pgn"))["text"]

    organiser = await join(admin_token=server.admin_token)
    await organiser.ask("void", match=match)
    assert (await ada.ask("explore", game="chess"))["games"] == 1
    await asyncio.to_thread(plyhall, "admin", "backup", "copy.db")
    assert await asyncio.to_thread(exported, "--db=copy.db") == await asyncio.to_thread(
        exported, "--server", server.url
    )
    for name, code, words in (("copy.db", 1, "--force"), ("plyhall.db", 2, "database itself")):
        assert words in (await asyncio.to_thread(plyhall, "admin", "backup", name, code=code)).stderr


async def test_a_bots_counters_are_summed_by_phase_and_nonsense_is_left_out(server, join):
    bot, rival = await join("Deep", bot=True, version="v1"), await join("Rival", bot=True)
    match = await start_match(bot, rival)
    reports = [
        {"depth": 4, "nodes": 100, "table_probes": 50, "table_hits": 10, "table_cutoffs": 5, "table_fill": 0.25},
        {"depth": 8, "nodes": 300, "table_probes": 150, "table_hits": 90, "table_cutoffs": 15, "table_fill": 0.75},
        {"depth": "deep", "nodes": -1},
        {"depth": 1},
    ]
    for ply, move in enumerate("1212121"):
        await (bot, rival)[ply % 2].ask("move", match=match, ply=ply, move=move, info=reports[ply // 2])
        if ply == 5:
            assert (await rival.ask("stats", name="deep"))["reports"] == []  # its thoughts are its own until the end
    (found,) = (await asyncio.to_thread(plyhall_json, "stats", "deep", "--server", server.url))[0]["reports"]
    opening, middle, ending = found["phases"]
    assert (found["game"], found["version"], found["matches"]) == ("connect4", "v1", 1)
    assert [opening[name] for name in ("moves", "depth", "hit_rate", "cutoff_rate", "fill")] == [2, 6, 0.5, 0.1, 0.5]
    assert (middle["moves"], middle["depth"], ending["depth"], ending["hit_rate"]) == (0, None, 1, None)
    assert "50.0%" in (await asyncio.to_thread(plyhall, "stats", "deep")).stdout
