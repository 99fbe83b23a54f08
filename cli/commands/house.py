"""The process that `serve` starts for its house bots."""

import os
from contextlib import suppress

from ...bots.house_host import host_house_bots
from ...games import GameError
from ...games.remote.game import add_remote_game
from ...processes.parent import Parent
from ..runtime.event_loop import run


def command(url: str, game: list[str] | None = None) -> None:
    parent = Parent()
    games = []
    for spec in game or []:
        with suppress(GameError):  # the file has changed since the server read it, and the other games must go on
            games.append(add_remote_game(spec))
    with suppress(KeyboardInterrupt):
        run(host_house_bots(url, os.environ.get("PLYHALL_ADMIN_TOKEN", ""), games, parent.say_ready), parent=parent)
