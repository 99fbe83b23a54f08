"""docs/reference/python.md defines what is public, so the code must have all that it lists."""

import ast
import importlib
import re

import pytest

from plyhall.games import State, View, load_game
from tests.docs.pages import PAGES, Page
from tests.support.needs import ROOT


def sections(name):
    """A page's text under each of its second-level headings."""
    _, *parts = re.split(r"^## (.*)\n", Page(ROOT / "docs/reference" / name).prose, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def listed(section):
    """The names in the first column of a section's tables."""
    return [name for cell in re.findall(r"^\| (`[^|]*)", section, re.MULTILINE) for name in re.findall(r"`(\w+)", cell)]


PUBLIC = {module: listed(section) for module, section in sections("python.md").items()}


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_imports(module):
    assert PUBLIC[module]
    assert [name for name in PUBLIC[module] if not hasattr(importlib.import_module(module), name)] == []


@pytest.mark.parametrize("package", ["plyhall.games", "plyhall.protocol"])
def test_a_public_package_exports_just_what_is_listed(package):
    assert sorted(importlib.import_module(package).__all__) == sorted(PUBLIC[package])


def test_the_listed_members_of_states_views_and_games_exist():
    page = sections("state.md")
    members = listed(page["Required members"]) + listed(page["Optional members"])
    # These are read only from a game that declares them.
    assert {name for name in members if not hasattr(State, name)} <= {"cooperative", "opening_plies", "repetition"}
    assert [name for name in listed(page["View"]) if not hasattr(View([[None]]), name)] == []
    game = load_game("connect4")
    setup = game.read_position("44")
    assert (game.id, game.seats, bool(game.rules_version)) == ("connect4", 2, True)
    assert (setup.start, setup.moves, setup.state) == (None, ("4", "4"), game.start().play("4").play("4"))


def test_the_examples_import_only_public_names():
    sources = [code for page in PAGES for code in page.blocks("python")]
    sources += [path.read_text(encoding="utf-8") for path in (ROOT / "examples").glob("*.py")]
    imports = [node for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    used = {(node.module, each.name) for node in imports if node.module.startswith("plyhall") for each in node.names}
    assert used
    assert [(module, name) for module, name in used if name not in PUBLIC.get(module, ())] == []
