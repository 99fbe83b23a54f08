import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from plyhall.bots.translating import fetching
from plyhall.bots.translating.fetching import fetch
from plyhall.bots.translating.order import Order
from plyhall.games import add_game
from plyhall.games.native.compiling import compiler
from tests.support.commands import plyhall_json
from tests.support.usergames import write_game

ONLY_IN_THE_BUILDER = "import os, sys, time\nif sys.argv[0].endswith('builder.py'): {}"


@pytest.fixture(autouse=True)
def compilations(translating, tmp_path, monkeypatch):
    """The cache is empty, and the compiler counts its runs."""
    log, script = tmp_path / "compilations", tmp_path / "cc"
    log.touch()
    script.write_text(f'#!/bin/sh\nprintf x >> {log}\nexec cc "$@"\n')
    script.chmod(0o700)
    monkeypatch.setenv("CC", str(script))
    monkeypatch.setenv("PLYHALL_CACHE", str(tmp_path / "cache"))
    return lambda: len(log.read_text())


def order_for(spec):
    return Order.of(add_game(str(spec)))


async def test_first_uses_at_once_and_other_options_share_one_compilation(compilations):
    path = write_game()
    first, second = await asyncio.gather(*(fetch(order_for(path), None) for _ in range(2)))
    assert first.library
    assert first == second == await fetch(order_for(f"{path},left=20"), None)
    assert compilations() == 1


async def test_a_missing_compiler_is_not_remembered_but_an_obstacle_in_the_game_is(monkeypatch):
    order = order_for(write_game("def moves(self): return list(eval('str(1)')[: self.left])"))
    with monkeypatch.context() as patch:
        patch.setenv("CC", "absent")
        assert "there is no C compiler" in (await fetch(order, None)).obstacle
    assert (obstacle := (await fetch(order, None)).obstacle).startswith("sticks.py, line 17: ")
    monkeypatch.setenv("CC", "absent")
    assert (await fetch(order, None)).obstacle == obstacle


@pytest.mark.parametrize(
    ("mishap", "patience_s", "words"), [("time.sleep(9)", 0.5, "had not finished"), ("os._exit(3)", 20, "status 3")]
)
async def test_a_builder_that_hangs_or_dies_is_a_passing_obstacle(mishap, patience_s, words, monkeypatch):
    monkeypatch.setattr(fetching, "BUILD_S", patience_s)
    order = order_for(write_game(ONLY_IN_THE_BUILDER.format(mishap)))
    assert words in (await fetch(order, None)).obstacle
    assert order.cached() is None


def test_a_game_is_translated_although_there_can_be_no_cache(monkeypatch):
    path = write_game()
    monkeypatch.setenv("PLYHALL_CACHE", str(path))
    assert plyhall_json("perft", path, "--depth=2")[0]["native"]


def test_a_change_that_no_version_shows_is_built_again_and_a_cached_build_needs_no_translator(monkeypatch):
    Path("library").mkdir()
    monkeypatch.setenv("PYTHONPATH", "library")
    path = write_game("import takes\ndef moves(self): return self.takes.listed() if self.left > 0 else []")
    code = "import atexit, sys; from plyhall.cli.main import main; atexit.register(lambda: print(*sys.modules)); main()"
    for moves, nodes in (('["1"]', 1), ('["1", "2"]', 4)):
        Path("library/takes.py").write_text(f"def listed(): return {moves}\n")
        command = [sys.executable, "-c", code, "perft", path, "--depth=2", "--json"]
        row, modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
        assert row.startswith(f'{{"nodes": {nodes},')
        assert row.endswith('"native": true}')
        assert "translator" not in modules


@pytest.mark.parametrize(("setting", "is_found"), [("", True), (" ", True), ("'cc", False)])
def test_a_blank_compiler_is_the_usual_one_and_an_unreadable_one_is_none(setting, is_found, monkeypatch):
    monkeypatch.setenv("CC", setting)
    assert (compiler() is not None) == is_found
