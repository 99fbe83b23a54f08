"""What is to be translated, and the key under which its build is kept."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ...games import Game
from ...games.native import cache
from ...games.native.packing import PackedBuild
from ...games.user.source import Source
from ..spec import SEARCHES, BotSpec


@dataclass(frozen=True)
class Order:
    source: Source
    game_id: str
    bot: BotSpec | None = None  # a file, whose evaluation takes the place of the game's

    @classmethod
    def of(cls, game: Game, spec: BotSpec | None = None) -> Self | None:
        """There is none for a built-in game, or for a bot that does not use the built-in search."""
        if game.file is None:
            return None
        if spec is None or spec.kind in SEARCHES:
            return cls(game.file.source, game.id)
        if spec.kind != "file" or spec.chooses_own_moves:
            return None
        return cls(game.file.source, game.id, spec)

    @cached_property
    def key(self) -> cache.Key:
        """A bot's path is part of it, so that no rival can come by the same key. Raises `OSError`."""
        bot = f"{self.bot.path} {self.bot.code_version()} {self.bot.requires}" if self.bot else None
        return cache.Key.of(self.source, self.game_id, bot)

    def cached(self) -> PackedBuild | None:
        try:
            return cache.read(self.key)
        except OSError:
            return None
