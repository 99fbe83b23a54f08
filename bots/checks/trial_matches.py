"""Plays a bot's matches as a ladder would run it, and says in its author's terms what would cost it one."""

import asyncio
import random
import time
from collections.abc import Sequence

from ...games import BrokenGame, Game
from ...games.catalog import takes_seed, with_seed
from ...games.contract import chances_of, open_moves, played
from ...games.lines import History
from ...games.random_play import random_move
from ...games.state import list_moves
from ...games.text import counted
from .. import timing
from ..chooser import MoveChooser
from ..confinement import confinement_of
from ..hosting.pool import make_process
from ..spec import BotSpec, parse_bot
from ..translating.builds import Builds
from ..translating.order import Order
from ..turn import Forfeit, Turn
from .evaluation import Findings, check_bots_evaluation
from .result import CheckResult
from .translation import Translation, check_translation

# A round is a match from each seat. It has an opponent, and takes a part of a long random match for its opening.
# A good opponent brings the bot into lost positions, and a long opening into the last moves of the game.
_SEARCH, _RANDOM = "search,depth=4,hash=1", "random"
_ROUNDS = ((_SEARCH, 0), (_RANDOM, 0.8), (_RANDOM, 0), (_SEARCH, 0.5), (_SEARCH, 0.1))
_MOST_MATCHES = 40
_MOST_PLIES = 1000
_OPPONENT_MS = 30
_OPENING_TRIES = 10
_OPENING_S = 0.5

_MARGIN_MS = 50
_TRIES = 3  # a busy machine can make any one move late
_HUNG_S = 3
_TIMING_MS = 200


class Trial:
    """Matches from each seat in turn, until the first fault."""

    def __init__(self, spec: BotSpec, game: Game, move_ms: int, limit_ms: int | None = None) -> None:
        """The bot is told that it has `move_ms` for a move, and is late only after `limit_ms`, if that is given."""
        self.faults: list[str] = []
        self.forfeit: Forfeit | None = None  # that was behind the fault
        self.matches = 0  # those that were played to the end
        self._evaluation = Findings()
        self._translation: Translation | None = None
        self._unfinished = 0  # those that outlasted their share of the time
        self._times_ms: list[float] = []  # of the bot's moves
        self._bot = make_process(spec, Builds(spec, [game]))
        self._game = game
        self._move_ms = move_ms
        self._limit_ms = limit_ms or move_ms
        self._chance = random.Random(0)
        self._rounds: Sequence[tuple[str, float]] = _ROUNDS
        self._opponents = {text: MoveChooser(parse_bot(text)) for text in (_SEARCH, _RANDOM)}

    async def run(self, most_s: float) -> None:
        """Play for about `most_s`, and then check a file's evaluation and its translation. Raises `BrokenGame`."""
        await self._start_and_play(most_s, _MOST_MATCHES)
        if not self.faults and self._bot.spec.kind == "file":
            self._evaluation = await check_bots_evaluation(self._bot.spec, self._game)
        if not (self.faults or self._evaluation.faults) and (order := Order.of(self._game, self._bot.spec)):
            self._translation = await check_translation(order, confinement_of(self._bot.spec), [], _TIMING_MS)

    async def run_briefly(self, most_s: float) -> None:
        """Play only a match from each seat, against random moves, for which the rules may be in another process."""
        self._rounds = [(_RANDOM, 0)]
        await self._start_and_play(most_s, self._game.seats)

    async def _start_and_play(self, most_s: float, most_matches: int) -> None:
        try:
            async with self._bot:
                await self._play_matches(most_s, most_matches)
        except Forfeit as forfeit:
            self.forfeit = forfeit
            self.faults.append(f"it does not start: {forfeit.with_log()}")

    def result(self) -> CheckResult:
        game = self._game
        if self.faults:
            return CheckResult("bot", game.id, self.faults)
        matches = counted(self.matches, "match", "matches")
        notes = [
            f"It made {len(self._times_ms):,} legal moves of {game.id}, and played {matches} to the end. "
            f"The slowest move took {max(self._times_ms, default=0):.0f} ms of {self._move_ms}."
        ]
        if self._unfinished or self.matches < game.seats:
            notes.append("Some matches were cut short; give a longer --time, or a shorter --move-time.")
        notes += [*self._evaluation.notes, *([self._translation.note()] if self._translation else [])]
        return CheckResult("bot", game.id, list(self._evaluation.faults), notes, translation=self._translation)

    async def _play_matches(self, most_s: float, most_matches: int) -> None:
        # No match may take all the time, so every seat is tried, and so are the last moves of a long game.
        end_s, share_s = time.monotonic() + most_s, most_s / (self._game.seats + 1)
        for number in range(most_matches):
            round_number, seat = divmod(number, self._game.seats)
            opponent, part = self._rounds[round_number % len(self._rounds)]
            game = with_seed(self._game, round_number) if round_number and takes_seed(self._game) else self._game
            line = self._opening(game, part) if part else []
            try:
                await self._bot.prepare(fresh=number > 0)
                cut_s = time.monotonic() + share_s
                if await self._play(game, line, seat, self._opponents[opponent], min(cut_s, end_s)):
                    self.matches += 1
                elif cut_s < end_s:
                    self._unfinished += 1
            except Forfeit as forfeit:
                if forfeit.reason == "aborted":
                    raise BrokenGame(forfeit.detail, forfeit.log) from None
                place = f"after {list_moves(line, _MOST_PLIES)}" if line else "at the start"
                where = "" if game is self._game else f"in {game.id}, "
                self.forfeit = forfeit
                self.faults.append(f"{where}{place}: {forfeit.with_log()}")
            if self.faults or time.monotonic() >= end_s:
                break

    def _opening(self, game: Game, part: float) -> list[str]:
        """The first `part` of the longest of a few random matches."""
        lines, deadline_s = [], time.monotonic() + _OPENING_S
        with game.guard():
            for _ in range(_OPENING_TRIES):
                state, line, history = game.start(), list[str](), History.beginning_at(game.start())
                while len(line) < _MOST_PLIES // 2 and time.monotonic() < deadline_s and (legal := open_moves(state)):
                    line.append(random_move(state, legal, self._chance))
                    history, state = history.adding(played(state, line[-1]))
                lines.append(line)
        longest = max(lines, key=len)
        return longest[: int(part * len(longest))]

    async def _play(self, game: Game, line: list[str], seat: int, opponent: MoveChooser, cut_s: float) -> bool:
        """Add moves to `line`. Returns whether the match came to its end before `cut_s`. Raises `Forfeit`."""
        with game.guard():
            state, history = game.start(), History.beginning_at(game.start())
            for given in line:
                history, state = history.adding(played(state, given))
            legal = open_moves(state)
        while legal and len(line) < _MOST_PLIES and time.monotonic() < cut_s:
            turn = Turn("trial", game.id, None, line[:], legal, state.turn)
            move: str | None
            if chances_of(state):
                move = random_move(state, legal, self._chance)
            elif state.turn == seat:
                move = await self._timed_move(turn.within(timing.for_one_move(self._move_ms)))
            else:
                with game.guard():
                    move = opponent.answer(state, turn.within(timing.fixed(_OPPONENT_MS))).move
            if move is None:
                return True
            line.append(move)
            with game.guard():
                history, state = history.adding(played(state, move))
                legal = open_moves(state)
        return not legal

    async def _timed_move(self, turn: Turn) -> str | None:
        """The bot's move, or None if it resigns. Raises `Forfeit`, for a late move too."""
        advice = "watch clock.remaining_ms(), or yield a move early and better ones later"
        deadline, hung_s = f"with a deadline of {self._limit_ms} ms", _HUNG_S + (self._move_ms + self._limit_ms) / 1000
        for _ in range(_TRIES):
            if not self._bot.must_wait_for_its_turn:
                await self._bot.prepare(fresh=False)
            started_s = time.perf_counter()
            if not self._bot.ready:  # it must first stop what it was doing, on its own clock
                await self._bot.prepare(fresh=False)
            left = turn.after((time.perf_counter() - started_s) * 1000)
            try:
                answer = await asyncio.wait_for(self._bot.think(left), hung_s)
            except TimeoutError:
                place = await self._bot.whereabouts()
                detail = f"it had given no move after {hung_s:.0f} s, {deadline}; {advice}"
                raise Forfeit("crashed", detail, place.stack if place else "") from None
            except Forfeit as forfeit:
                if forfeit.reason == "resigned":
                    return None
                raise
            ms = (time.perf_counter() - started_s) * 1000
            if ms <= self._limit_ms + _MARGIN_MS:
                self._times_ms.append(ms)
                return answer.move
        raise Forfeit("crashed", f"it took {ms:.0f} ms, {deadline}, so it would lose on time; {advice}")
