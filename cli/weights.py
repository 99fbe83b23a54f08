"""Tells the user which learned weights a bot has, or why it has none."""

from functools import cache

from ..bots.learned import weights_path
from ..bots.spec import BotSpec
from ..games import Game
from .errors import WrongUsage
from .terminal.output import note


def check_weights(spec: BotSpec, game: Game) -> None:
    """A bad file that the bot names is wrong usage. One that only lies beside the rules gets a notice."""
    is_named = not isinstance(spec.weights, bool)
    if is_named and game.file is None:
        raise WrongUsage(f"weights: {game.name} is built in, and only a game's FILE.py can have learned weights")
    if (path := weights_path(spec, game)) is None:
        return
    from ..games.learning.file import BadWeights, read_weights

    try:
        read_weights(path, game)
    except BadWeights as error:
        if is_named:
            raise WrongUsage(str(error)) from None
        _note_once(f"{error}. The search plays without it.")
    else:
        if not is_named:
            _note_once(f"The search plays {game.id} with the weights in {path.name}.")


_note_once = cache(note)
