"""Where the files of users' games were, so that a stored match can be shown without naming its file again.

The paths are kept in the user's configuration folder. One that came with a database could run a stranger's code.
"""

from contextlib import suppress
from pathlib import Path

from ...games import Game, GameError, load_game
from ...games.catalog import add_source
from ...games.remote.game import RemoteFile
from ...games.user.source import Source, text_digest
from ...processes.secrets import config_folder
from ...records import MatchRecord


def remember(game: Game) -> None:
    if game.path is not None:
        with suppress(OSError, UnicodeError):  # `replay --game` still works
            note = _note(game.name, game.rules_version)
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(str(game.path), encoding="utf-8")


def recall(name: str, rules_version: str) -> None:
    """Load the file that once held those rules, changed or not, if one is known. Raises `GameError`."""
    try:
        path = Path(_note(name, rules_version).read_text(encoding="utf-8"))
    except (OSError, UnicodeError):
        return
    add_source(Source.read(path), RemoteFile)


def recall_for(record: MatchRecord) -> None:
    """Load the game of a match if its file can be found. A game that is loaded already stays as it is."""
    name = record.game.partition(",")[0]
    try:
        load_game(name)
    except GameError:
        with suppress(GameError):
            recall(name, record.rules_version)


def _note(name: str, rules_version: str) -> Path:
    return config_folder() / "games" / f"{text_digest(f'{name} {rules_version}')}.txt"
