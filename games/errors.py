"""What can be wrong with a game's name, a position or a move. Each message is fit to show a user."""


class GameError(ValueError):
    pass


class UnknownGame(GameError):
    """No such game, or options that it does not take."""


class BrokenGame(GameError):
    """The game's own code failed, or broke the contract of `State`."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback  # from the author's first line on


class BadPosition(GameError):
    pass


class IllegalMove(GameError):
    pass


def quoted(text: str, most: int = 40) -> str:
    """A user's text for an error message: short, and with no control characters."""
    return repr(text if len(text) <= most else text[:most] + "...")
