"""The client's folders import only those below them. import-linter holds the Python to the same kind of rule."""

import graphlib
import re

from tests.support import needs

WEB = (needs.ROOT / "web").resolve()
# From the top down. Folders of one layer do not import each other.
LAYERS = [
    {"main.js"},
    {"pages"},
    {"analysis", "course", "tournaments"},
    {"match"},
    {"net", "board"},
    {"ui"},
    {"vendor"},
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}


def imports():
    """For each module, those that it names by a relative path, whether it imports them at once or on demand."""
    modules = {}
    for path in WEB.rglob("*.js"):
        named = re.findall(r'"(\.\.?/[^"]+\.js)"', path.read_text(encoding="utf-8"))
        modules[path.relative_to(WEB)] = {(path.parent / name).resolve().relative_to(WEB) for name in named}
    return modules


def test_each_folder_imports_only_itself_and_those_below_it():
    pairs = {(module.parts[0], other.parts[0]) for module, others in imports().items() for other in others}
    assert {folder for pair in pairs for folder in pair} == set(DEPTH)
    assert [(user, used) for user, used in pairs if user != used and DEPTH[user] >= DEPTH[used]] == []


def test_every_import_exists_and_every_module_is_imported():
    modules = imports()
    loaded_by_the_page = {"main.js", "ui/theme.js"}
    imported = {other.as_posix() for others in modules.values() for other in others}
    assert imported | loaded_by_the_page == {module.as_posix() for module in modules}


def test_no_modules_import_one_another_in_a_circle():
    modules = imports()
    assert set(graphlib.TopologicalSorter(modules).static_order()) == set(modules)  # it raises on a circle
