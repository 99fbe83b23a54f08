import hashlib
import json
import shutil
from pathlib import Path

import pytest

from plyhall.games import BrokenGame, add_game, catalog, load_game
from tests.support.usergames import STICKS, write_game


def write_with_modules(folder, left, name="sticks"):
    """A game whose start comes from a package, by way of a module."""
    Path(folder, "sizes").mkdir(parents=True, exist_ok=True)
    Path(folder, "sizes", "usual.py").write_text(f"LEFT = {left}")
    Path(folder, "setting_up.py").write_text("from sizes.usual import LEFT")
    Path(folder, f"{name}.py").write_text("from setting_up import LEFT\n" + STICKS.replace("= 9", "= LEFT"))
    return f"{folder}/{name}.py"


def test_the_version_of_a_game_in_one_file_is_the_digest_of_its_text():
    Path("dataclasses.py").write_text("# the library of this name is what the game imports")
    Path("unrelated.py").touch()
    assert add_game(str(write_game())).rules_version == hashlib.sha256(STICKS.rstrip().encode()).hexdigest()[:12]


def test_a_version_covers_the_modules_that_the_game_imports_but_not_their_folder():
    first, copy = (add_game(write_with_modules(folder, 5)) for folder in ("first", "copy"))
    changed = add_game(write_with_modules("copy", 6))
    assert first.rules_version == copy.rules_version != changed.rules_version
    assert (first.start().left, changed.start().left) == (5, 6)


def test_two_games_may_each_have_a_module_of_the_same_name():
    games = [add_game(write_with_modules(name, left, name)) for name, left in (("few", 2), ("many", 20))]
    assert [game.start().left for game in games] == [2, 20]


def test_a_child_is_given_the_modules_as_they_were_read():
    catalog._files.clear()
    version = add_game(write_with_modules("rules", 5)).rules_version
    sent = json.dumps(catalog.added_sources())
    shutil.rmtree("rules")
    catalog._files.clear()
    catalog.add_sources(json.loads(sent))
    assert (load_game("sticks").rules_version, load_game("sticks").start().left) == (version, 5)


def test_a_fault_in_a_module_is_shown_with_its_line():
    with pytest.raises(BrokenGame, match="ZeroDivisionError") as caught:
        add_game(write_with_modules("rules", "1 / 0"))
    assert "LEFT = 1 / 0" in caught.value.traceback


def test_a_confined_process_needs_the_games_files_and_no_others():
    catalog._files.clear()
    for name in ("words.txt", "grades.csv"):
        Path(name).touch()
    add_game(str(write_game("words = 'words.txt'")))
    assert [path.name for path in catalog.readable_by_games()] == ["sticks.py", "words.txt"]
