"""Translated rules for a command that runs a user's code in its own process, such as `solve`."""

from contextlib import suppress

from ...games import Game
from ...games.native.errors import NotTranslated
from ...games.native.packing import PackedBuild
from ...games.native.positions import NativeRules
from ...games.native.setting import why_switched_off
from ...games.user.adapter import Evaluation
from ..spec import BotSpec


def native_rules(game: Game, spec: BotSpec | None = None, evaluation: Evaluation | None = None) -> NativeRules | None:
    """`evaluation` is that of the bot `spec`. It may take seconds, and must not be called on an event loop."""
    if game.file is None or why_switched_off():
        return None
    from ...games.native.loading import load  # a built-in game has no need of these two
    from .order import Order

    def fetched(order: Order, misfit: PackedBuild | None = None) -> PackedBuild:
        import asyncio  # slow to import, and a cached build has no need of it

        from .fetching import fetch

        return asyncio.run(fetch(order, None, misfit))

    if (order := Order.of(game, spec)) is None:
        return None
    packed = order.cached() or fetched(order)
    with suppress(NotTranslated):
        return load(packed, game.initial, evaluation) if packed.library else None
    packed = fetched(order, misfit=packed)
    with suppress(NotTranslated):
        return load(packed, game.initial, evaluation) if packed.library else None
    return None
