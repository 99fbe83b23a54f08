from pathlib import Path

import pytest

from plyhall.bots.spec import BadBot
from plyhall.cli.worker.programs import bot_text
from tests.support.sandboxes import write

BOT = "def choose(state, clock): ...\n"


def test_a_submission_is_found_inside_its_wrapping_and_kept_from_its_neighbours(tmp_path):
    write({"files/README.md": "", "files/hw/agent.py": BOT, "files/hw/tables.py": ""})
    assert bot_text(".,depth=2", tmp_path / "files") == f"{tmp_path}/files/hw,depth=2,neighbours=off"


@pytest.mark.parametrize(
    ("files", "text", "words"),
    [
        ({"a,trust=on/bot.py": BOT}, ".", "read as options"),
        ({"report.pdf": ""}, ".", "no Python file, only report.pdf"),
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
