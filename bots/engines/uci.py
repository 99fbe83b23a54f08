"""UCI, for chess engines, and UGI, which is UCI with the chess taken out."""

from __future__ import annotations

import asyncio
import re
from pathlib import Path
from typing import Any

from ..deepening import SHOWN_WIN
from ..spec import BotSpec
from ..turn import Answer, Turn
from .engine import Engine

# Sound engines overrun `movetime` by up to 25 ms, so they are asked for that much less.
_OVERRUN_MS = 25
_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\b")


def read_info(line: str) -> dict[str, Any]:
    """The figures in an `info` line, under the names that the built-in search uses. Nonsense gives none."""
    line = re.split(r"\s(?:string|pv)\s", line, maxsplit=1)[0]
    found = {name: int(number) for name, number in re.findall(r"\b([a-z]+)\s+([-+]?[0-9]{1,15})(?!\S)", line)}
    if found.get("multipv", 1) != 1:
        return {}
    info: dict[str, Any] = {name: found[name] for name in ("depth", "nodes") if name in found}
    if "hashfull" in found:
        info["table_fill"] = found["hashfull"] / 1000
    if "mate" in found:
        moves = found["mate"]
        plies = 2 * moves - 1 if moves > 0 else 2 * moves
        info |= {"score": (SHOWN_WIN if moves > 0 else -SHOWN_WIN) - plies, "win_in": plies}
    elif "cp" in found:
        info |= {"score": found["cp"], "win_in": None}
    return info


class UciEngine(Engine):
    protocol = "uci"
    sides = ("w", "b")

    def __init__(self, spec: BotSpec, log_path: Path | None) -> None:
        super().__init__(spec, log_path)
        self._searching = False

    async def greet(self) -> None:
        self._searching = False
        self.send(self.protocol)
        offered = {}
        while (line := (await self.read()).strip()) != f"{self.protocol}ok":
            if option := _OPTION.match(line):
                offered[option[1].lower()] = option[1]
        wanted = {} if self.spec.hash is None else {"Hash": str(self.spec.hash)}
        for name, value in (wanted | self.spec.engine_options).items():
            # An engine that lists no options may still take some; one that lists them would ignore a misspelling.
            if offered and name.lower() not in offered:
                raise self.forfeit(f"it has no option {name}; its options are {', '.join(offered.values())}")
            self.send(f"setoption name {offered.get(name.lower(), name)} value {value}")
        await self._wait_until_ready()

    async def new_match(self) -> None:
        self.send(f"{self.protocol}newgame")
        await self._wait_until_ready()

    async def _wait_until_ready(self) -> None:
        self.send("isready")
        while (await self.read()).strip() != "readyok":
            pass

    async def choose(self, turn: Turn) -> Answer:
        moves = f" moves {' '.join(turn.moves)}" if turn.moves else ""
        self.send(f"position {'startpos' if turn.start is None else f'fen {turn.start}'}{moves}")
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
        info: dict[str, Any] = {}
        while True:
            line = await self.read()
            match line.split():
                case ["info", *_]:
                    info |= read_info(line)
                case ["bestmove", *rest]:
                    self._searching = False
                    return Answer(rest[0] if rest else "", info or None)

    async def interrupt(self) -> bool:
        if not self._searching:
            return False
        self.send("stop")
        await self._best_move()
        return True


class UgiEngine(UciEngine):
    protocol = "ugi"
    sides = ("p1", "p2")


def _less_overrun(ms: float, overrun_ms: int = _OVERRUN_MS) -> int:
    return max(1, int(ms - min(overrun_ms, ms / 2)))
