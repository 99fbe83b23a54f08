"""The builds that a host hands to the processes of one bot."""

from collections.abc import Collection, Sequence

from ...games import Game
from ...games.native.packing import PackedBuild
from ..confinement import confinement_of
from ..spec import BotSpec
from .fetching import fetch
from .order import Order


class Builds:
    """Each is made under the bot's own confinement. Built-in bots may share them, having no code of their own."""

    def __init__(self, spec: BotSpec, games: Sequence[Game] = ()) -> None:
        self.by_game: dict[str, PackedBuild] = {}
        self._spec = spec
        self._orders = {game.id: order for game in games if (order := Order.of(game, spec))}
        self._renewed: set[str] = set()

    async def fetch(self) -> None:
        """Get those that it lacks. This may take seconds, so no clock may be running."""
        for game_id, order in self._orders.items():
            if game_id not in self.by_game:
                self.by_game[game_id] = await fetch(order, confinement_of(self._spec))

    async def renew(self, misfits: Collection[str]) -> bool:
        """Build again for the games whose builds would not load, but only once. Returns whether there were any."""
        due = (self.by_game.keys() - self._renewed).intersection(misfits)
        self._renewed |= due
        for game_id in due:
            misfit = self.by_game[game_id]
            self.by_game[game_id] = await fetch(self._orders[game_id], confinement_of(self._spec), misfit)
        return bool(due)

    def give_up(self, why: str, game_name: str | None = None) -> bool:
        """Leave a game, or else all of them, to Python from now on. Returns whether that changes anything."""
        used = [each for each in self.encoded() if game_name in (None, self._orders[each].source.name)]
        self.by_game |= dict.fromkeys(used, PackedBuild(obstacle=why))
        return bool(used)

    def encoded(self) -> dict[str, str]:
        """Return those that a search can use, for `MoveChooser.load_builds`."""
        builds = self.by_game.items()
        return {game_id: each.encode() for game_id, each in builds if each.library and not each.evaluation_obstacle}
