"""What a host knows of one of its matches, and how that becomes a `Turn` with a share of the clock."""

import time
from dataclasses import replace

from ...games import load_game
from ...games.contract import plies_left
from ...protocol import Budget, MoveTime, events
from .. import timing
from ..spec import BotSpec
from ..turn import BookEntry, Turn

_FORCED_SHARE = 0.05  # of the usual time, for the only legal move
_PRINTED_IN_A_MATCH = 64_000  # characters that are kept


class HostedMatch:
    def __init__(self, spec: BotSpec, state: events.State, seat: int) -> None:
        self.state = state  # as it was when the host joined
        self.seat = seat
        self.moves = list(state.moves)
        self.asked_at_ply = -1
        self.book_entries: dict[int, BookEntry] = {}  # by ply
        self.heard_s = 0.0  # when its latest turn began, by `time.perf_counter`
        self.answered_s: float | None = None  # and when the bot was done with that
        self.print_room = _PRINTED_IN_A_MATCH
        self._spec = spec
        game = load_game(state.game)
        # One call to a user's rules may outlast the clock, and that is no fault of a built-in bot.
        self._needs_fallback = spec.path is None and game.file is not None
        # A user's rules are not asked how long the game is, since they may be slow, and every match shares the loop.
        self._most_plies = 0 if game.file else plies_left(game.start(state.start))

    def thought_ms(self) -> float:
        return ((self.answered_s or time.perf_counter()) - self.heard_s) * 1000

    def turn(self, event: events.State | events.Moved, waited_ms: float, sharing: int) -> Turn:
        """The turn that `event` began `waited_ms` ago. It is one of `sharing` turns that wait for one process.

        If the move is an opponent's, the times are those that the bot will have for its own next move.
        """
        state = self.state
        turn = Turn(state.match, state.game, state.start, self.moves[: event.ply], event.legal, self.seat)
        turn = replace(turn, skill=self._spec.skill, ponder=event.turn != self.seat)
        clocks_ms = list(event.clocks_ms or ())
        left_ms = max(0, clocks_ms[self.seat] - waited_ms) if clocks_ms else 0
        if clocks_ms and self._needs_fallback:
            turn = replace(turn, fallback_ms=timing.for_one_move(left_ms).cutoff_ms)
        if isinstance(state.time, Budget):
            clocks_ms[self.seat] = round(left_ms)
            controls = state.times or [state.time] * len(clocks_ms)
            increments_ms = [each.increment_ms if isinstance(each, Budget) else 0 for each in controls]
            moves_to_go = event.moves_to_go[self.seat] if event.moves_to_go else None
            turn = replace(turn, clocks_ms=clocks_ms, increments_ms=increments_ms, moves_to_go=moves_to_go)

        budget = self._budget(left_ms, event.ply, turn.moves_to_go)
        if budget is None:
            return turn
        longest_ms = min(budget.hard_ms, self._spec.ms or budget.hard_ms) / sharing
        if len(turn.legal) == 1 and not (turn.ponder or isinstance(state.time, MoveTime)):
            longest_ms *= _FORCED_SHARE
        return turn.within(budget.at_most(longest_ms))

    def _budget(self, left_ms: float, ply: int, moves_to_go: int | None) -> timing.TimeBudget | None:
        """None if there is no clock, and the bot stops at a depth or a count of nodes."""
        control, spec = self.state.time, self._spec
        if isinstance(control, MoveTime):
            return timing.for_one_move(left_ms)
        if isinstance(control, Budget):
            return timing.from_clock(left_ms, control.increment_ms, self._most_plies - ply, moves_to_go)
        return None if spec.ms is None and spec.limits_itself else timing.fixed(spec.ms or timing.UNTIMED_MS)
