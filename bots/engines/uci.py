"""UCI, for chess engines, and UGI, which is UCI with the chess taken out."""

import asyncio
import itertools
import re
import time
from contextlib import suppress
from dataclasses import replace

from ...games import load_game
from ...games.contract import is_over
from ...games.lines import end_of
from ...protocol.info import Info
from ..search.deepening import SHOWN_WIN
from ..spec import BotSpec
from ..turn import Answer, Turn
from ..uci.options import BadOption, Option, find_option, read_option
from .engine import QUIT_S, Engine

# Sound engines overrun `movetime` by up to 25 ms, so they are asked for that much less.
_OVERRUN_MS = 25
# An engine spends all of a period, and its last moves then overrun one after another. So more is kept back for those.
_LAST_MOVES = 10
_WHOLE = re.compile(r"[-+]?[0-9]{1,15}")
_SCORE_FIELDS = ["score", "win_in", "bound"]


class UciEngine(Engine):
    protocol = "uci"
    sides = ("w", "b")
    _pondered: Turn | None = None  # the position of the latest `go ponder`, with the expected reply made
    _reading: asyncio.Task[Answer] | None = None  # what it says in that search

    async def greet(self) -> None:
        self._searching, self._owed_readyok = False, 0
        self._expected: list[str] = []  # its latest move, and the reply that it named
        self.send(self.protocol)
        offered: dict[str, Option] = {}
        while (line := (await self.read()).strip()) != f"{self.protocol}ok":
            if option := read_option(line):
                offered[option.name] = option
        try:
            settings = _settings(self.spec, list(offered.values()))
        except BadOption as error:
            raise self.forfeit(str(error)) from None
        self._may_ponder = self.spec.ponder and _ponder_value(settings) == "true"
        for name, value in settings.items():
            self.send(f"setoption name {name}" + ("" if value is None else f" value {value}"))
        self._ask_if_ready()
        await self._wait_until_ready()

    async def new_match(self) -> None:
        self.send(f"{self.protocol}newgame")
        self._ask_if_ready()
        await self._wait_until_ready()

    def _ask_if_ready(self) -> None:
        self.send("isready")
        self._owed_readyok += 1

    async def _wait_until_ready(self) -> None:
        """Whatever else it has said is passed over, so that it cannot be taken for the answer to a later question."""
        while self._owed_readyok or self.child.lines:
            if (await self.read()).strip() == "readyok" and self._owed_readyok:
                self._owed_readyok -= 1

    async def choose(self, turn: Turn) -> Answer:
        started_s, was_pondering, self._is_pondering = time.perf_counter(), self._is_pondering, False
        if was_pondering and self._searching and _is_same_position(turn, self._pondered):
            self.send("ponderhit")
        else:
            await self.interrupt()
            await self._wait_until_ready()
            if was_pondering:  # to stop took some of its own time
                turn = turn.after((time.perf_counter() - started_s) * 1000)
            self._search(turn)
        # An engine that is given the clocks manages them itself. Any other is stopped when its time is up.
        if turn.hard_ms is None or self._manages_time(turn):
            return await self._answer()
        reminder = asyncio.get_running_loop().call_later(turn.hard_ms / 1000, self.send, "stop")
        try:
            return await self._answer()
        finally:
            reminder.cancel()

    async def ponder(self, turn: Turn) -> None:
        """It searches as if the reply that it expects had been made, if that is legal and leaves it a move."""
        expected, self._expected = self._expected, []
        if self._is_pondering or not (self._may_ponder and expected and turn.moves[-1:] == expected[:1]):
            return
        pondered = replace(turn, moves=[*turn.moves, expected[1]])
        if expected[1] not in turn.legal or _has_ended(pondered):
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(self._wait_until_ready(), self.stop_s)
            self._is_pondering, self._pondered = True, pondered
            self._search(pondered)
            self._reading = asyncio.create_task(self._best_move())
            self._reading.add_done_callback(lambda task: task.cancelled() or task.exception())  # `ready` shows a crash

    def _search(self, turn: Turn) -> None:
        start = "startpos" if turn.start is None else f"fen {turn.start}"
        self.send(f"position {start} moves {' '.join(turn.moves)}" if turn.moves else f"position {start}")
        self.send(self._go(turn))
        self._searching = True

    def _manages_time(self, turn: Turn) -> bool:
        return turn.clocks_ms is not None and not self.spec.limits_itself

    def _go(self, turn: Turn) -> str:
        limits = {"depth": self.spec.depth, "nodes": self.spec.nodes}
        if turn.clocks_ms is not None and self._manages_time(turn):
            last_moves = turn.moves_to_go if turn.moves_to_go and turn.moves_to_go <= _LAST_MOVES else 0
            for seat, (side, left_ms) in enumerate(zip(self.sides, turn.clocks_ms, strict=True)):
                overruns = 1 + last_moves if seat == turn.seat else 1
                limits[f"{side}time"] = _less_overrun(left_ms, overruns * _OVERRUN_MS)
            for side, increment_ms in zip(self.sides, turn.increments_ms or (0, 0), strict=True):
                limits[f"{side}inc"] = increment_ms
            limits["movestogo"] = turn.moves_to_go
        elif turn.budget_ms is not None and self.spec.depth is None and self.spec.nodes is None:
            # The host's own reserve covers part of the overrun.
            limits["movetime"] = _less_overrun(turn.budget_ms, _OVERRUN_MS // 2)
        go = "go ponder" if turn.ponder else "go"
        return " ".join([go, *(f"{name} {value}" for name, value in limits.items() if value is not None)])

    async def _answer(self) -> Answer:
        """Wait for the end of the present search."""
        reading, self._reading = self._reading, None
        return await (reading or self._best_move())

    async def _best_move(self) -> Answer:
        info = SearchInfo()
        while True:
            line = await self.read()
            match line.split():
                case ["info", *_]:
                    info.add(line)
                case ["bestmove", *rest]:
                    self._searching = False
                    self._expected = [rest[0].lower(), rest[2].lower()] if rest[1:2] == ["ponder"] and rest[2:] else []
                    self._ask_if_ready()  # Its answer marks the end of this search, and comes on the opponent's time.
                    return Answer(rest[0] if rest else "", info.report())

    async def interrupt(self) -> bool:
        if not (self._searching or self._reading):
            return False
        if self._searching:
            self.send("stop")
        await self._answer()
        self._expected = []
        return True

    async def close(self, patience_s: float = QUIT_S) -> None:
        if self._is_pondering and self._searching:
            self.send("stop")
        if (reading := self._reading) is not None:
            self._reading = None
            reading.cancel()
        await super().close(patience_s)


class UgiEngine(UciEngine):
    protocol = "ugi"
    sides = ("p1", "p2")


def _is_same_position(turn: Turn, other: Turn | None) -> bool:
    return other is not None and (turn.match, turn.moves) == (other.match, other.moves)


def _has_ended(turn: Turn) -> bool:
    """A user's rules are not asked, since they may be slow, and every match shares the loop."""
    game = load_game(turn.game)
    return game.file is None and is_over(end_of(game.start(turn.start), turn.moves))


def _ponder_value(settings: dict[str, str | None]) -> str | None:
    return next((value for name, value in settings.items() if name.lower() == "ponder"), None)


def _settings(spec: BotSpec, offered: list[Option]) -> dict[str, str | None]:
    """The options to send, as the engine spells them. Raises `BadOption`."""
    wanted: dict[str, str | None] = {} if spec.hash is None else {"Hash": str(spec.hash)}
    if any(each.name.lower() == "ponder" and (spec.ponder or each.is_on) for each in offered):
        wanted["Ponder"] = "true" if spec.ponder else "false"  # it shares out its time by this
    wanted |= spec.engine_options
    if not offered:  # It may still take some, and there is nothing to check them against.
        return wanted
    settings = {}
    for name, value in wanted.items():
        option = find_option(offered, name)
        settings[option.name] = option.checked(value)
    has_switch = any(each.name == "UCI_LimitStrength" for each in offered)
    if "UCI_Elo" in settings and has_switch and settings.get("UCI_LimitStrength") != "true":
        raise BadOption("UCI_Elo has no effect unless the strength is limited; give option.UCI_LimitStrength=true")
    if settings.get("UCI_Chess960") == "true":
        raise BadOption("with UCI_Chess960 it would misread castling, since plyhall plays ordinary chess; leave it out")
    return settings


def _less_overrun(ms: float, overrun_ms: int = _OVERRUN_MS) -> int:
    return max(1, int(ms - min(overrun_ms, ms / 2)))


def read_info(line: str) -> Info:
    """The figures of an `info` line, in any order, by the names that the built-in search uses. Nonsense gives none."""
    words = list(itertools.takewhile(lambda word: word != "string", line.split()))
    found = {name: int(number) for name, number in itertools.pairwise(words) if _WHOLE.fullmatch(number)}
    if found.get("multipv", 1) > 1:
        return {}
    info: Info = {name: found[name] for name in ("depth", "nodes") if name in found}
    if "hashfull" in found:
        info["table_fill"] = found["hashfull"] / 1000
    if "mate" in found:
        moves = found["mate"]
        plies = 2 * moves - 1 if moves > 0 else 2 * moves
        info |= {"score": (SHOWN_WIN if moves > 0 else -SHOWN_WIN) - plies, "win_in": plies}
    elif "cp" in found:
        info |= {"score": found["cp"], "win_in": None}
    for bound in ("lower", "upper"):
        if "score" in info and f"{bound}bound" in words:
            info["bound"] = bound
    return info


class SearchInfo:
    """Gathers the lines of one search.

    Its score is the last exact one, with the depth at which that was found. A bound is kept only for want of any.
    """

    def __init__(self) -> None:
        self._progress: Info = {}
        self._score: Info = {}

    def add(self, line: str) -> None:
        figures = read_info(line)
        score = {name: figures.pop(name) for name in _SCORE_FIELDS if name in figures}
        self._progress |= figures
        has_exact_score = self._score and "bound" not in self._score
        if score and not ("bound" in score and has_exact_score):
            self._score = score | ({"depth": self._progress["depth"]} if "depth" in self._progress else {})

    def report(self) -> Info | None:
        return (self._progress | self._score) or None
