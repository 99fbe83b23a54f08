"""How much of its time a bot spends on one move."""

from dataclasses import dataclass

UNTIMED_MS = 1000  # for a bot with neither a clock nor a limit of its own
_MOVES_AHEAD = 30  # assumed where the game cannot tell how long it will last
_OVERHEAD_MS = 3  # what each later move will cost on its way, however quickly it is chosen
_INCREMENT_SHARE = 0.8
_MOST_SHARES = 3  # that a hard move may take
_MOST_OF_CLOCK = 0.6  # that any move may take, but the last before more time is given
_MOST_OF_LAST = 0.85  # that the last may take. What it leaves is kept, so there is no call to cut it fine
_UNTIMED_GRACE_MS = 50


@dataclass(frozen=True)
class TimeBudget:
    budget_ms: float  # a fair share of the time, for a bot that wants one number
    soft_ms: float  # the search begins no new depth after this
    hard_ms: float  # the search stops
    cutoff_ms: float  # the host stops waiting, and plays the best move so far

    def at_most(self, ms: float) -> "TimeBudget":
        if ms >= self.hard_ms:
            return self
        return TimeBudget(min(self.budget_ms, ms), min(self.soft_ms, ms), ms, ms + self.cutoff_ms - self.hard_ms)


def _reserve_ms(left_ms: float) -> float:
    """The time that is kept back for the way to the server, and for a busy machine: 10 ms and a tenth, in limits."""
    return min(0.44 * left_ms, 10 + 0.1 * left_ms, 250)


def for_one_move(left_ms: float) -> TimeBudget:
    """Time left over is lost, so use it all: even part of an iteration can find a better move."""
    reserve_ms = _reserve_ms(left_ms)
    usable_ms = left_ms - reserve_ms
    return TimeBudget(usable_ms, usable_ms, usable_ms, usable_ms + reserve_ms / 5)


def from_clock(left_ms: float, increment_ms: float, plies_left: int = 0, moves_to_go: int | None = None) -> TimeBudget:
    """An even share of a clock. `plies_left` is the most that the game can last, or 0 if unknown."""
    # Half of the plies are ours, and the last of those are solved at a glance.
    expected_moves = min(plies_left // 3 + 2, _MOVES_AHEAD) if plies_left > 0 else _MOVES_AHEAD
    moves = min(moves_to_go or expected_moves, expected_moves)
    reserve_ms = _reserve_ms(left_ms)
    usable_ms = left_ms - reserve_ms
    share_ms = max(usable_ms / moves + _INCREMENT_SHARE * increment_ms - _OVERHEAD_MS, usable_ms / moves / 4)
    hard_ms = min(_MOST_SHARES * share_ms, usable_ms * (_MOST_OF_CLOCK if moves > 1 else _MOST_OF_LAST))
    share_ms = min(share_ms, hard_ms)
    # An iteration takes about as long as all those before it, so stopping past two thirds averages the share.
    return TimeBudget(share_ms, share_ms * 2 / 3, hard_ms, hard_ms + min(reserve_ms, hard_ms) / 5)


def fixed(ms: float) -> TimeBudget:
    """So much for each move of a match with no clock."""
    return TimeBudget(ms, ms, ms, ms + _UNTIMED_GRACE_MS)
