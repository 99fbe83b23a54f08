"""The builds that a host hands to the processes of one bot, and the weights that go with them."""

from collections.abc import Collection, Sequence

from ...games import Game
from ...games.native.packing import PackedBuild
from ..confinement import confinement_of
from ..learned import Learned
from ..spec import BotSpec
from .fetching import fetch
from .order import Order


class Builds:
    """Each is made under the bot's own confinement. Built-in bots may share them, having no code of their own."""

    def __init__(self, spec: BotSpec, games: Sequence[Game] = (), any_options: bool = False) -> None:
        """With `any_options`, the bot may be asked to play these games with other options too."""
        self.learned = Learned.read(spec, games, any_options)
        self._by_game: dict[str, PackedBuild] = {}
        self._spec = spec
        self._orders = {game.id: order for game in games if (order := Order.of(game, spec))}
        self._renewed: set[str] = set()

    async def fetch(self) -> None:
        """Get those that it lacks. This may take seconds, so no clock may be running."""
        for game_id, order in list(self._orders.items()):
            if game_id not in self._by_game:
                self._by_game[game_id] = await fetch(order, confinement_of(self._spec))

    async def renew(self, misfits: Collection[str]) -> bool:
        """Build again for the games whose builds would not load, but only once. Returns whether there were any."""
        due = (self._by_game.keys() - self._renewed).intersection(misfits)
        self._renewed |= due
        for game_id in due:
            misfit = self._by_game[game_id]
            self._by_game[game_id] = await fetch(self._orders[game_id], confinement_of(self._spec), misfit)
        return bool(due)

    def give_up(self, game_name: str | None = None) -> None:
        """Leave a game with any options, or else all games, to Python from now on."""
        for game_id, order in list(self._orders.items()):
            if game_name in (None, order.source.name):
                del self._orders[game_id]
                self._by_game.pop(game_id, None)

    def encoded(self) -> dict[str, str]:
        """Return those that a search can use, for `MoveChooser.load_builds`."""
        return {
            game_id: each.encode()
            for game_id, each in self._by_game.items()
            if each.library and (not each.evaluation_obstacle or self._needs_no_evaluation(game_id))
        }

    def _needs_no_evaluation(self, game_id: str) -> bool:
        return self._spec.kind == "mcts" or self.learned.of(game_id) is not None
