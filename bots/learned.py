"""Which learned weights a bot plays with. They are read once, so that training cannot change a bot that is running."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from os.path import lexists
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from ..games import Game, GameError, load_game
from ..games.catalog import without_seed
from .spec import BotSpec

if TYPE_CHECKING:  # A bot without weights has no need of games/learning/, and under --require cannot read it.
    from ..games.learning.weights import Weights


class _TakesWeights(Protocol):
    def use_weights(self, game_id: str, weights: "Weights") -> None: ...


_Chooser = TypeVar("_Chooser", bound=_TakesWeights)


def weights_path(spec: BotSpec, game: Game) -> Path | None:
    """The file that the bot is to use for this game: the one that it names, or else one that lies beside the rules."""
    if spec.kind != "search" or spec.weights is False or game.path is None:
        return None
    if isinstance(spec.weights, Path):
        return spec.weights
    from ..games.learning.file import default_path

    return path if (path := default_path(game)) and lexists(path) else None


@dataclass(frozen=True)
class Learned:
    by_game: Mapping[str, "Weights"] = field(default_factory=dict)  # by a game's id less its seed

    @classmethod
    def read(cls, spec: BotSpec, games: Iterable[Game], any_options: bool = False) -> Self:
        """Raises `BadWeights` for a file that the bot names. A bad one beside the rules is left out."""
        by_game: dict[str, Weights] = {}
        for game in games:
            if path := weights_path(spec, game):
                by_game |= _read(path, _stamp(path), game, any_options, is_named=path == spec.weights)
        return cls(by_game)

    def of(self, game_id: str) -> "Weights | None":
        return self.by_game.get(without_seed(game_id))

    def digest(self, game_id: str) -> str | None:
        return weights.digest if (weights := self.of(game_id)) else None

    def version(self, of_bot: str, game_id: str | None = None) -> str:
        """Add to a bot's own version its weights for one game, or else for all."""
        digests = [self.digest(each) for each in ([game_id] if game_id else sorted(self.by_game)) if self.of(each)]
        if len(digests) > 1:
            digests = [hashlib.sha256(repr(digests).encode()).hexdigest()[:12]]
        return f"{of_bot},weights={digests[0]}" if digests else of_bot

    def given_to(self, chooser: _Chooser) -> _Chooser:
        for game_id, weights in self.by_game.items():
            chooser.use_weights(game_id, weights)
        return chooser

    def encoded(self) -> dict[str, str]:
        """For another process, which cannot read the files, and might find them changed."""
        if not self.by_game:
            return {}
        from ..games.learning.file import encode

        return {game_id: base64.b64encode(encode([each])).decode() for game_id, each in self.by_game.items()}

    @classmethod
    def decoded(cls, texts: Mapping[str, str]) -> Self:
        if not texts:
            return cls()
        from ..games.learning.file import decode, weights_for

        return cls({each: weights_for(load_game(each), decode(base64.b64decode(text))) for each, text in texts.items()})


NOTHING_LEARNED = Learned()


def _stamp(path: Path) -> object:
    """What changes whenever the file does."""
    with suppress(OSError):
        facts = path.stat()
        return facts.st_ino, facts.st_size, facts.st_ctime_ns
    return None


@lru_cache(maxsize=8)  # A standing ladder looks at its bots again and again.
def _read(path: Path, _: object, game: Game, any_options: bool, is_named: bool) -> dict[str, "Weights"]:
    from ..games.learning.file import BadWeights, read_all, read_weights, weights_for

    found = {}
    with nullcontext() if is_named else suppress(BadWeights):
        found[without_seed(game.id)] = read_weights(path, game)
    with suppress(BadWeights):
        for each in read_all(path) if any_options else ():
            with suppress(GameError):
                variant = load_game(f"{game.name},{each.game.partition(',')[2]}")
                found.setdefault(variant.id, weights_for(variant, [each]))
    return found
