"""The built-in search as a UCI chess engine."""

from __future__ import annotations

import queue
import re
import threading
from collections.abc import Callable
from importlib.metadata import version

from ..games import GameError, State, load_game
from ..games.adapter import position_of
from . import timing
from .deepening import Report, think
from .limits import Limit
from .spec import DEFAULT_HASH_MIB
from .table import Table

_MOST_HASH_MIB = 65_536
_COMMANDS = ("uci", "isready", "setoption", "ucinewgame", "position", "go", "stop", "ponderhit", "quit")


class UciServer:
    """`hear` is called from the thread that reads the input, and `run` thinks in another.

    So `stop` and `isready` are answered during a search, and every other command waits its turn.
    """

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._writing = threading.Lock()
        self._commands: queue.SimpleQueue[tuple[str, list[str], threading.Event]] = queue.SimpleQueue()
        self._unanswered: list[threading.Event] = []  # one for each `go` without its `bestmove`; set to stop it
        self._endless: list[threading.Event] = []
        self._game = load_game("chess")
        self._line: tuple[str | None, list[str]] = (None, [])
        self._state: State | None = self._game.start()
        self._table = Table(DEFAULT_HASH_MIB)

    def hear(self, line: str | None) -> None:
        """None is the end of the input: searches that have a limit still finish, as a piped script expects."""
        words = (line or "").split()
        while words and words[0] not in _COMMANDS:  # the protocol says to skip unknown words
            del words[0]
        command = "quit" if line is None else words[0] if words else ""
        stop = threading.Event()
        if command in ("stop", "ponderhit", "quit"):
            for each in list(self._endless if line is None else self._unanswered):
                each.set()
            self._endless.clear()
        if command == "isready" and self._unanswered:
            return self._say("readyok")
        if command == "go":
            self._unanswered.append(stop)
            if _is_endless(words):
                self._endless.append(stop)
        self._commands.put((command, words[1:], stop))

    def run(self) -> None:
        while True:
            match self._commands.get():
                case "quit", _, _:
                    return
                case "uci", _, _:
                    self._say(f"id name plyhall {version('plyhall')}")
                    self._say("id author the plyhall maintainers")
                    self._say(f"option name Hash type spin default {DEFAULT_HASH_MIB} min 1 max {_MOST_HASH_MIB}")
                    self._say("option name Clear Hash type button")
                    self._say("uciok")
                case "isready", _, _:
                    self._say("readyok")
                case "setoption", words, _:
                    self._set_option(" ".join(words).lower())
                case "ucinewgame", _, _:
                    self._table.clear()
                case "position", words, _:
                    self._set_position(words)
                case "go", words, stop:
                    move = self._go(words, stop)
                    if _is_endless(words):
                        stop.wait()
                    self._unanswered.remove(stop)
                    self._say(f"bestmove {move}")

    def _say(self, line: str) -> None:
        with self._writing:
            self._write(line)

    def _set_option(self, text: str) -> None:
        size = re.fullmatch(r"name hash value ([0-9]{1,9})", text)
        if size:
            self._table = Table(0)  # frees the old one first
            try:
                self._table = Table(min(max(int(size[1]), 1), _MOST_HASH_MIB))
            except (MemoryError, OSError):
                self._table = Table(DEFAULT_HASH_MIB)
                self._say(f"info string there is not enough memory, so Hash is {DEFAULT_HASH_MIB}")
        elif text == "name clear hash":
            self._table.clear()
        else:
            self._say("info string the options are Hash, a number of MiB, and Clear Hash")

    def _set_position(self, words: list[str]) -> None:
        split = words.index("moves") if "moves" in words else len(words)
        layout, moves = " ".join(words[1:split]) if words[:1] == ["fen"] else None, words[split + 1 :]
        known_layout, known = self._line
        try:
            if self._state is None or layout != known_layout or moves[: len(known)] != known:
                self._state, known = self._game.start(layout), []
            for move in moves[len(known) :]:
                self._state = self._state.play(move)
            self._line = (layout, moves)
        except GameError as error:
            self._state = None  # to search the last good position instead would give a move for the wrong one
            self._say(f"info string bad position: {error}")

    def _go(self, words: list[str], stop: threading.Event) -> str:
        state = self._state
        if state is None or not state.moves():
            return "0000"
        asked = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
        only = [move for move in state.moves() if move in asked]
        limit = _limit(words, state.turn)
        report = think(
            position_of(state), limit, self._table, only=only, on_depth=self._info, interrupted=lambda _: stop.is_set()
        )
        self._info(report)
        return report.move

    def _info(self, report: Report) -> None:
        plies = report.win_in
        score = f"cp {report.score:.0f}" if plies is None else f"mate {(plies + 1) // 2 if plies > 0 else plies // 2}"
        self._say(
            f"info depth {report.depth} score {score} nodes {report.nodes} time {report.ms:.0f} "
            f"nps {1000 * report.nodes / max(report.ms, 0.001):.0f} hashfull {1000 * report.table_fill:.0f} "
            f"pv {' '.join(report.pv)}"
        )


def _numbers(words: list[str]) -> dict[str, int]:
    return {name: int(number) for name, number in re.findall(r"\b([a-z]+) (-?[0-9]{1,15})(?!\S)", " ".join(words))}


def _is_endless(words: list[str]) -> bool:
    limited = _numbers(words).keys() & {"depth", "nodes", "mate", "movetime", "wtime", "btime"}
    return "infinite" in words or "ponder" in words or not limited


def _limit(words: list[str], seat: int) -> Limit:
    if _is_endless(words):
        return Limit()
    given = {name: max(number, 0) for name, number in _numbers(words).items()}
    side = "wb"[seat]
    soft_ms = hard_ms = given.get("movetime")
    if hard_ms is None and given.keys() & {"wtime", "btime"}:
        left_ms = given.get(f"{side}time", timing.UNTIMED_MS)
        allowance = timing.from_budget(left_ms, given.get(f"{side}inc", 0), moves_to_go=given.get("movestogo"))
        return Limit(given.get("depth"), given.get("nodes"), allowance.soft_ms, allowance.hard_ms)
    # Pruning can put a mate a few plies deeper than it lies.
    depth = given.get("depth", 2 * given["mate"] + 6 if "mate" in given else None)
    return Limit(depth, given.get("nodes"), soft_ms, hard_ms)
