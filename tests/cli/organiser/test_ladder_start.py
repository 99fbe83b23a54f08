"""What `plyhall ladder` does before its first match, and what it shows on the way."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.commands import plyhall, plyhall_json
from tests.support.large_ladder import store_ladder
from tests.support.usergames import write_game

pytestmark = pytest.mark.slow

RANDOMS = ["--bot=random,name=ash", "--bot=random,name=birch"]
CUP = ["ladder", "connect4", *RANDOMS, "--name=cup"]


@pytest.fixture(scope="module")
def two_pairs_played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cup")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLYHALL_CONFIG", str(folder / "config"))
        plyhall(*CUP, "--pairs=2", "--db", folder / "plyhall.db")
    return folder / "plyhall.db"


@pytest.fixture
def cup(two_pairs_played):
    """The test's database has the ladder `CUP`, with two pairs played."""
    shutil.copy(two_pairs_played, "plyhall.db")


def test_a_dry_run_counts_only_what_is_left_changes_nothing_and_is_refused_like_the_real_run(cup):
    (plan,) = plyhall_json(*CUP, "--bot=random,name=cedar", "--pairs=3", "--dry-run")
    assert {tuple(each["players"]): each["games"] for each in plan["meetings"]} == {
        ("ash", "birch"): 2,
        ("ash", "cedar"): 6,
        ("birch", "cedar"): 6,
    }
    assert (plan["games"], plan["played"]) == (14, 4)
    assert plyhall_json("standings", "cup")[0]["scheduled"] == 4

    Path("openings.txt").write_text("1 1 1\n2 2 2\n")
    again = [*CUP, "--pairs=2", "--dry-run"]
    assert "begun with seed" in plyhall(*again, "--seed=1", code=2).stderr
    assert "begun with other openings" in plyhall(*again, "--openings=openings.txt", code=2).stderr
    assert "only on a running server" in plyhall(*again, "--entrant=far", "--move-time=1s", code=1).stderr


@pytest.mark.parametrize("name", ["fifteen_letters", "house"])
def test_any_game_gets_a_default_name_that_is_allowed(name):
    (plan,) = plyhall_json("ladder", write_game(name=name), *RANDOMS, "--dry-run")
    assert name[:14] in plan["name"]


def test_a_ladder_goes_on_with_its_stored_openings_though_a_search_would_choose_others(cup):
    with closing(sqlite3.connect("plyhall.db")) as database, database:
        first, second = json.loads(database.execute("SELECT openings FROM ladders").fetchone()[0])
        database.execute("UPDATE ladders SET openings = ?", [json.dumps([first, second | {"moves": list("1177")}])])
        database.execute("UPDATE matches SET voided = 1 WHERE fixture = 2")
    done = plyhall(*CUP, "--pairs=3")
    assert "Choosing 1 opening." in done.stderr
    assert list("1177") in [each["moves"][:4] for each in plyhall_json("matches")]


def test_a_ladder_begun_with_a_file_of_openings_does_not_go_on_without_it():
    Path("openings.txt").write_text("1 1 1\n")
    plyhall(*CUP, "--pairs=1", "--openings=openings.txt")
    assert "begun with other openings" in plyhall(*CUP, "--pairs=2", code=2).stderr


def test_a_piped_test_shows_its_progress():
    done = plyhall(*CUP, "--sprt=0,5", "--pairs=3")
    assert " matches  SPRT [0, 5]: LLR " in done.stderr


def test_the_cross_table_is_headed_by_names_and_the_advice_leads_to_the_same_database(tmp_path):
    store_ladder(tmp_path / "other.db", 3)
    done = plyhall("standings", "big", "--db=other.db")
    assert "Score against bot0 bot1 bot2" in " ".join(done.stdout.split())
    assert f"plyhall matches --ladder big --db {tmp_path / 'other.db'}" in done.stderr


def test_a_dry_run_is_refused_for_an_engine_that_does_not_start():
    bots = ("--bot=uci:false", "--bot=random", "--move-time=1s")
    assert "false did not start" in plyhall("ladder", "chess", *bots, "--dry-run", code=1).stderr
