"""The rules of games. `State` is their public face; each subpackage is a built-in game."""

from .catalog import Game, Setup, builtin_names, load_game
from .errors import BadPosition, GameError, IllegalMove, UnknownGame
from .state import State

__all__ = [
    "BadPosition",
    "Game",
    "GameError",
    "IllegalMove",
    "Setup",
    "State",
    "UnknownGame",
    "builtin_names",
    "load_game",
]
