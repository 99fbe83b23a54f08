from pathlib import Path

import pytest

from plyhall.bots.spec import BadBot, parse_bot
from plyhall.cli.connect.uploading import read_program
from plyhall.cli.worker.programs import bot_text
from tests.support.sandboxes import write

BOT = "def choose(state, clock): ...\n"


def test_a_submission_is_found_inside_its_wrapping_and_kept_from_its_neighbours(tmp_path):
    write({"files/README.md": "", "files/hw/agent.py": BOT, "files/hw/tables.py": ""})
    assert bot_text(".,depth=2", tmp_path / "files") == f"{tmp_path}/files/hw,depth=2,neighbours=off"


@pytest.mark.parametrize(
    ("imports", "runs_in"),
    [("import tables", "hw"), ("from hw import tables", ""), ("import hw.tables", ""), ("import hwm", "hw")],
)
def test_a_folder_with_an_init_file_runs_from_its_parent_only_if_it_is_imported_by_name(tmp_path, imports, runs_in):
    write({"files/hw/__init__.py": "", "files/hw/bot.py": f"{imports}\n{BOT}", "files/hw/tables.py": ""})
    assert parse_bot(bot_text(".", tmp_path / "files")).folder == tmp_path / "files" / runs_in


@pytest.mark.parametrize(
    ("named", "files"),
    [
        ("better.py", {"better.py": "import bot\n" + BOT, "bot.py": BOT}),
        ("ada", {"ada/__init__.py": "", "ada/bot.py": BOT, "ada/weights.txt": ""}),
        ("ada", {"ada/ada.py": BOT, "ada/old.py": BOT}),
    ],
)
def test_what_is_submitted_is_on_a_worker_the_bot_that_it_was_at_home(tmp_path, named, files):
    write(files)
    write({f"sent/{path}": data.decode() for path, data in read_program(Path(named)).items()})
    home, there = parse_bot(named), parse_bot(bot_text(".", tmp_path / "sent"))
    assert there.path.relative_to(there.folder) == home.path.relative_to(home.folder)


@pytest.mark.parametrize(
    ("files", "text", "words"),
    [
        ({"a,trust=on/bot.py": BOT}, ".", "read as options"),
        ({"report.pdf": ""}, ".", "no Python file, only report.pdf"),
        ({"bot.py": BOT, "book.py": "#" * (2 << 20)}, ".", "over 2 MiB"),
        ({"a.py": BOT, "b.py": BOT}, ".", "named bot.py"),
        ({"bot.py": BOT}, "bot.py, Trust = on", "confines every bot"),
        ({"bot.py": BOT}, "bot.py,read=/", "only the bot's own files"),
        ({"bot.py": BOT}, "../other.py", "not among the files"),
        ({"bot.py": BOT}, "search,weights=/etc/hostname", "not among the files"),
    ],
)
def test_a_bot_gets_nothing_but_its_own_files_whatever_it_is_called(files, text, words):
    write({f"files/{name}": content for name, content in files.items()})
    with pytest.raises(BadBot, match=words):
        bot_text(text, Path("files").absolute())
