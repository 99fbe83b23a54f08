"""What can be wrong with a game's name, a position or a move. Each message is fit to show a user."""


class GameError(ValueError):
    pass


class UnknownGame(GameError):
    """No such game, or options that it does not take."""


class BrokenGame(GameError):
    """The game's own code failed."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback  # from the author's first line on


class BreachOfContract(BrokenGame):
    """A method of a game gave an answer that `State` does not allow."""


class RulesStopped(BrokenGame):
    """The game's code hung, crashed or broke a limit, and its process is gone."""


class BadPosition(GameError):
    pass


class IllegalMove(GameError):
    pass


def rules_notice(game: str, error: GameError | None = None) -> str:
    """For a stored match whose rules are not those at hand. `error` is why it cannot be replayed, if it cannot."""
    if isinstance(error, UnknownGame):
        return f"The rules of {game} that this match used are gone, or not loaded, so only its moves are shown."
    changed = f"The rules of {game} have changed since this match was played"
    if error is None:
        return f"{changed}. The boards are drawn by the present rules, and the result is the one that was stored."
    return f"{changed}, and no longer fit it, so only its moves are shown."


def quoted(text: str, most: int = 40) -> str:
    """A user's text for an error message: short, and with no control characters."""
    return repr(text if len(text) <= most else text[:most] + "...")
