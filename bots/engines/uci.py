"""UCI, for chess engines, and UGI, which is UCI with the chess taken out."""

import asyncio
import itertools
import re

from ...protocol.info import Info
from ..search.deepening import SHOWN_WIN
from ..spec import BotSpec
from ..turn import Answer, Turn
from ..uci.options import BadOption, Option, find_option, read_option
from .engine import Engine

# Sound engines overrun `movetime` by up to 25 ms, so they are asked for that much less.
_OVERRUN_MS = 25
_WHOLE = re.compile(r"[-+]?[0-9]{1,15}")
_SCORE_FIELDS = ["score", "win_in", "bound"]


class UciEngine(Engine):
    protocol = "uci"
    sides = ("w", "b")

    async def greet(self) -> None:
        self._searching, self._owed_readyok = False, 0
        self.send(self.protocol)
        offered: dict[str, Option] = {}
        while (line := (await self.read()).strip()) != f"{self.protocol}ok":
            if option := read_option(line):
                offered[option.name] = option
        try:
            settings = _settings(self.spec, list(offered.values()))
        except BadOption as error:
            raise self.forfeit(str(error)) from None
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
        await self._wait_until_ready()
        start = "startpos" if turn.start is None else f"fen {turn.start}"
        self.send(f"position {start} moves {' '.join(turn.moves)}" if turn.moves else f"position {start}")
        self.send(self._go(turn))
        self._searching = True
        # An engine that is given the clocks manages them itself. Any other is stopped when its time is up.
        if turn.hard_ms is None or self._manages_time(turn):
            return await self._best_move()
        reminder = asyncio.get_running_loop().call_later(turn.hard_ms / 1000, self.send, "stop")
        try:
            return await self._best_move()
        finally:
            reminder.cancel()

    def _manages_time(self, turn: Turn) -> bool:
        return turn.clocks_ms is not None and not self.spec.limits_itself

    def _go(self, turn: Turn) -> str:
        limits = {"depth": self.spec.depth, "nodes": self.spec.nodes}
        if turn.clocks_ms is not None and self._manages_time(turn):
            for side, left_ms in zip(self.sides, turn.clocks_ms, strict=True):
                limits[f"{side}time"] = _less_overrun(left_ms)
            limits |= {f"{side}inc": turn.increment_ms for side in self.sides}
        elif turn.budget_ms is not None and self.spec.depth is None and self.spec.nodes is None:
            # The host's own reserve covers part of the overrun.
            limits["movetime"] = _less_overrun(turn.budget_ms, _OVERRUN_MS // 2)
        return " ".join(["go", *(f"{name} {value}" for name, value in limits.items() if value is not None)])

    async def _best_move(self) -> Answer:
        info = SearchInfo()
        while True:
            line = await self.read()
            match line.split():
                case ["info", *_]:
                    info.add(line)
                case ["bestmove", *rest]:
                    self._searching = False
                    self._ask_if_ready()  # Its answer marks the end of this search, and comes on the opponent's time.
                    return Answer(rest[0] if rest else "", info.report())

    async def interrupt(self) -> bool:
        if not self._searching:
            return False
        self.send("stop")
        await self._best_move()
        return True


class UgiEngine(UciEngine):
    protocol = "ugi"
    sides = ("p1", "p2")


def _settings(spec: BotSpec, offered: list[Option]) -> dict[str, str | None]:
    """The options to send, as the engine spells them. Raises `BadOption`."""
    wanted: dict[str, str | None] = {} if spec.hash is None else {"Hash": str(spec.hash)}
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
