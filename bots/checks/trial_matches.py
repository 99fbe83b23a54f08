"""Plays a bot's matches as a ladder would run it, and says in its author's terms what would cost it one."""

import asyncio
import random
import time
from dataclasses import dataclass, field
from functools import reduce

from ...games import BrokenGame, Game
from ...games.catalog import takes_seed, with_seed
from ...games.contract import open_moves, played
from ...games.state import list_moves
from ...games.text import counted
from .. import timing
from ..chooser import MoveChooser
from ..hosting.pool import WorkerPool
from ..spec import BotSpec, parse_bot
from ..turn import Forfeit, Turn
from .evaluation import evaluation_faults
from .result import CheckResult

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


@dataclass
class Trial:
    faults: list[str] = field(default_factory=list)
    matches: int = 0  # those that were played to the end
    unfinished: int = 0  # those that outlasted their share of the time
    moves: int = 0
    slowest_ms: float = 0


@dataclass
class _Match:
    name: str
    game: Game
    seat: int
    opponent: MoveChooser
    line: list[str]


async def try_bot(spec: BotSpec, game: Game, move_ms: int, most_s: float) -> Trial:
    """Play from each seat in turn, until the first fault, or for about `most_s`. Raises `BrokenGame`."""
    try:
        async with WorkerPool(spec) as pool:
            return await _TrialRunner(pool, move_ms).run(game, most_s)
    except Forfeit as forfeit:
        return Trial([f"it does not start: {forfeit.with_log()}"])


def result_of(trial: Trial, spec: BotSpec, game: Game, move_ms: int) -> CheckResult:
    """A file that has come through its matches has its evaluation checked too, in this process."""
    if trial.faults:
        return CheckResult("bot", game.id, trial.faults)
    notes = [
        f"It made {trial.moves:,} legal moves of {game.id}, and played {counted(trial.matches, 'match', 'matches')} "
        f"to the end. The slowest move took {trial.slowest_ms:.0f} ms of {move_ms}."
    ]
    if trial.unfinished or trial.matches < game.seats:
        notes.append("Some matches were cut short; give a longer --time, or a shorter --move-time.")
    return CheckResult("bot", game.id, evaluation_faults(spec, game) if spec.kind == "file" else [], notes)


class _TrialRunner:
    def __init__(self, pool: WorkerPool, move_ms: int) -> None:
        self._pool = pool
        self._move_ms = move_ms
        self._chance = random.Random(0)
        self._opponents = {text: MoveChooser(parse_bot(text)) for text in (_SEARCH, _RANDOM)}
        self._trial = Trial()

    async def run(self, game: Game, most_s: float) -> Trial:
        # No match may take all the time, so every seat is tried, and so are the last moves of a long game.
        trial, end_s, share_s = self._trial, time.monotonic() + most_s, most_s / (game.seats + 1)
        for number in range(_MOST_MATCHES):
            match = self._arrange(game, number)
            cut_s = time.monotonic() + share_s
            try:
                if await self._play(match, min(cut_s, end_s)):
                    trial.matches += 1
                elif cut_s < end_s:
                    trial.unfinished += 1
            except Forfeit as forfeit:
                if forfeit.reason == "aborted":
                    raise BrokenGame(str(forfeit), forfeit.log) from None
                place = f"after {list_moves(match.line, _MOST_PLIES)}" if match.line else "at the start"
                where = "" if match.game is game else f"in {match.game.id}, "
                trial.faults.append(f"{where}{place}: {forfeit.with_log()}")
            if trial.faults or time.monotonic() >= end_s:
                break
            self._pool.after_match(match.name)
            await self._pool.ready()
        return trial

    def _arrange(self, game: Game, number: int) -> _Match:
        round_number, seat = divmod(number, game.seats)
        opponent, part = _ROUNDS[round_number % len(_ROUNDS)]
        if round_number and takes_seed(game):
            game = with_seed(game, round_number)
        line = self._long_line(game) if part else []
        return _Match(f"trial-{number}", game, seat, self._opponents[opponent], line[: int(part * len(line))])

    def _long_line(self, game: Game) -> list[str]:
        """The longest of a few random matches."""
        lines, deadline_s = [], time.monotonic() + _OPENING_S
        with game.guard():
            for _ in range(_OPENING_TRIES):
                state, line = game.start(), list[str]()
                while len(line) < _MOST_PLIES // 2 and time.monotonic() < deadline_s and (legal := open_moves(state)):
                    line.append(self._chance.choice(legal))
                    state = played(state, line[-1])
                lines.append(line)
        return max(lines, key=len)

    async def _play(self, match: _Match, cut_s: float) -> bool:
        """Whether it came to its end before `cut_s`. Raises `Forfeit`."""
        game, line = match.game, match.line
        with game.guard():
            state = reduce(played, line, game.start())
            legal = open_moves(state)
        while legal and len(line) < _MOST_PLIES and time.monotonic() < cut_s:
            turn = Turn(match.name, game.id, None, line[:], legal, state.turn)
            if state.turn == match.seat:
                move = await self._timed_move(turn.within(timing.for_one_move(self._move_ms)))
            else:
                with game.guard():
                    move = match.opponent.answer(state, turn.within(timing.fixed(_OPPONENT_MS))).move
            if move is None:
                return True
            line.append(move)
            with game.guard():
                state = played(state, move)
                legal = open_moves(state)
        return not legal

    async def _timed_move(self, turn: Turn) -> str | None:
        """The bot's move, or None if it resigns. Raises `Forfeit`, for a late move too."""
        advice = "watch clock.remaining_ms(), or yield a move early and better ones later"
        deadline, started_s = f"with a deadline of {self._move_ms} ms", time.perf_counter()

        def begin(_: int) -> Turn:
            nonlocal started_s
            started_s = time.perf_counter()
            patience.reschedule(asyncio.get_running_loop().time() + _HUNG_S + 2 * self._move_ms / 1000)
            return turn

        for _ in range(_TRIES):
            try:
                async with asyncio.timeout(None) as patience:
                    answer = await self._pool.think(turn.match, begin)
            except TimeoutError:
                waited_s = time.perf_counter() - started_s
                raise Forfeit("crashed", f"it had given no move after {waited_s:.0f} s, {deadline}; {advice}") from None
            except Forfeit as forfeit:
                if forfeit.reason == "resigned":
                    return None
                raise
            ms = (time.perf_counter() - started_s) * 1000
            if ms <= self._move_ms + _MARGIN_MS:
                self._trial.moves += 1
                self._trial.slowest_ms = max(self._trial.slowest_ms, ms)
                return answer.move
        raise Forfeit("crashed", f"it took {ms:.0f} ms, {deadline}, so it would lose on time; {advice}")
