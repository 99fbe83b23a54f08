"""The rules of games. `State` is their public face; each subpackage is a built-in game."""

from .catalog import Game, Setup, builtin_names, load_game
from .errors import BadPosition, GameError, IllegalMove, UnknownGame
from .state import State
from .view import Piece, View, in_a_row

__all__ = [
    "BadPosition",
    "Game",
    "GameError",
    "IllegalMove",
    "Piece",
    "Setup",
    "State",
    "UnknownGame",
    "View",
    "builtin_names",
    "in_a_row",
    "load_game",
]
