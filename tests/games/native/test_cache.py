import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from plyhall.games.native import cache
from plyhall.games.native.cache import Key
from plyhall.games.native.packing import MOST_CHARACTERS, PackedBuild
from plyhall.games.user.source import Source

SOURCE = Source(Path("/class/nim.py"), "rules", {"board.py": "helpers"}, ())
KEY, OTHER_KEY = (Key.of(SOURCE, "nim", bot) for bot in (None, "bot"))
BUILD = PackedBuild("library", "recipe")


@pytest.fixture(autouse=True)
def folder(private_configuration, tmp_path, monkeypatch):
    monkeypatch.setenv("PLYHALL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "translations"


def test_a_key_changes_with_any_code_but_not_with_a_seed_or_the_folder():
    assert Key.of(replace(SOURCE, path=Path("/copy/nim.py")), "nim,seed=3", None) == KEY
    others = [replace(SOURCE, text="other"), replace(SOURCE, modules={"board.py": "other"})]
    assert len({KEY.code, OTHER_KEY.code, *(Key.of(each, "nim", None).code for each in others)}) == 4


def test_other_options_are_offered_a_build_but_are_not_given_it():
    cache.write(KEY, BUILD)
    larger = Key.of(SOURCE, "nim,heaps=9", None)
    assert (cache.read(larger), cache.read_variant(larger), cache.read_variant(OTHER_KEY)) == (None, BUILD, None)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b'ary",', b'ory",'), lambda _: b"\xff"]
)
def test_a_damaged_file_is_not_read(folder, damage):
    cache.write(KEY, BUILD)
    assert cache.read(KEY) == BUILD
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.read(KEY) is None


def test_a_folder_that_others_can_reach_is_not_used(folder):
    cache.write(KEY, BUILD)
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    assert cache.read(KEY) is None


def test_the_builds_that_were_used_longest_ago_make_room(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 250_000)
    large, third = PackedBuild("x" * 100_000), Key.of(SOURCE, "nim", "third")
    for age, key in enumerate((KEY, OTHER_KEY)):
        cache.write(key, large)
        os.utime(folder / key.name, (age, age))
    cache.read(KEY)
    cache.write(third, large)
    assert [cache.read(key) for key in (KEY, OTHER_KEY, third)] == [large, None, large]


@pytest.mark.parametrize(
    "fields", [{"library": 1}, {"is_lasting": "no"}, {"more": ""}, {"library": "x" * MOST_CHARACTERS}]
)
def test_a_builder_cannot_send_other_fields_or_too_much(fields):
    with pytest.raises(ValueError, match="not a build"):
        PackedBuild.decode(json.dumps(vars(BUILD) | fields))
