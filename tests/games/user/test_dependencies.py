from pathlib import Path

import pytest

from plyhall.bots.spec import parse_bot
from plyhall.games.user.dependencies import data_files, with_imports


def imported_by(source):
    Path("tools").mkdir()
    for name in ("helper.py", "other.py", "tools/__init__.py", "tools/deep.py"):
        Path(name).touch()
    Path("mine.py").write_text(source)
    return sorted(path.as_posix() for path in with_imports(Path("mine.py"))[1:])


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        ("import os, helper as other", ["helper.py"]),
        ("from helper import x, other", ["helper.py"]),
        ("import os; import helper", ["helper.py"]),
        ("def choose(state, clock):\n    if state: import helper", ["helper.py"]),
        ("import os, \\\n    helper", ["helper.py"]),
        ("from tools.deep import x", ["tools/__init__.py", "tools/deep.py"]),
        ('"""\nfrom helper comes nothing\n"""', []),
        ("import helper\npattern = '\\d'", ["helper.py"]),
    ],
)
def test_the_modules_beside_a_bot_count_if_it_imports_them(source, modules, recwarn):
    assert imported_by(source) == modules
    assert not recwarn


@pytest.mark.parametrize("rest", ["def choose(:", "def choose(): \0", "def choose(): " + "-" * 100_000 + "1"], ids=len)
def test_a_file_that_cannot_be_parsed_is_still_the_bot_of_its_folder_and_has_a_version(rest):
    Path("ada").mkdir()
    Path("ada/helper.py").touch()
    Path("ada/agent.py").write_text(f"import helper\n{rest}\n")
    broken = parse_bot("ada")
    version = broken.version()
    Path("ada/agent.py").write_text("import helper\ndef choose(state, clock): return 1\n")
    assert (broken.path.name, len(version)) == ("agent.py", 12)
    assert parse_bot("ada").version() != version


def test_data_files_are_those_that_the_file_or_its_modules_name():
    named = ["book.txt", "mine.json", "nets/a/b.bin", "tables/end.csv", "weights_7.npy"]
    for name in [*named, "games.pgn", "plyhall.db", "tables/other.csv", "rival.json", ".secret"]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("")
    Path("helper.py").write_text('BOOK = open("book.txt")\nEND = "tables/end.csv"')
    Path("mine.py").write_text(
        "import helper\n"
        'HERE.with_suffix(".json"), HERE / "nets", f"weights_{size}.npy"\n'
        '".", "..", "/", "", "*", f"{x}", ".secret", "helper.py", "\\0", "[" * 3, "**x"'
    )
    assert [path.as_posix() for path in data_files(Path("mine.py"), Path())] == named
