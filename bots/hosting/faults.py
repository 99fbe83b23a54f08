"""A fault in a game's rules aborts a match, which a losing bot would welcome. So its word for one is checked.

The thinker says along which line of moves its search met the fault, and the host plays that line for itself.
"""

from collections.abc import Sequence

from ...games import BrokenGame, load_game
from ...games.contract import is_over, position_key, turn_of, utilities_of
from ...games.errors import BadPosition
from ...games.lines import end_of
from ..turn import Forfeit, Turn


def confirmed(claim: Forfeit, turn: Turn) -> Forfeit:
    """Return the fault that the rules really have at the end of the claim's line, or else the bot's own crash."""
    fault = _fault_after(turn, claim.line)
    if fault is None:
        return Forfeit("crashed", claim.detail, claim.log)
    return Forfeit("aborted", str(fault), fault.traceback)


def _fault_after(turn: Turn, line: Sequence[str]) -> BrokenGame | None:
    game = load_game(turn.game)
    try:
        with game.guard(BadPosition):
            state = end_of(game.start(turn.start), [*turn.moves, *line])
            position_key(state, game.initial)
            turn_of(state)
            if is_over(state):
                utilities_of(state)
    except BrokenGame as fault:
        return fault
    except BadPosition:
        pass
    return None
