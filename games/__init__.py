"""The rules of games. `State` is their public interface, and each subpackage with `RULES` is a built-in game."""

from .catalog import add_game, builtin_names, load_game
from .errors import BadPosition, BrokenGame, GameError, IllegalMove, UnknownGame
from .game import Game, Setup
from .state import State
from .view import Piece, Pile, View, in_a_row

__all__ = [
    "BadPosition",
    "BrokenGame",
    "Game",
    "GameError",
    "IllegalMove",
    "Piece",
    "Pile",
    "Setup",
    "State",
    "UnknownGame",
    "View",
    "add_game",
    "builtin_names",
    "in_a_row",
    "load_game",
]
