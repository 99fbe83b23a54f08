"""The built-in search as a UCI chess engine."""

import queue
import re
import threading
from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING

from ...games import GameError, State, load_game
from ...games.user.adapter import position_of
from ..parallel import team_of
from ..pasts import Pasts
from ..search.algorithms import MOST_THREADS
from ..search.deepening import Report, think
from ..search.stopping import Limit
from ..search.table import TranspositionTable
from ..spec import DEFAULT_HASH_MIB
from ..turn import Turn
from .go import Go
from .options import BadOption, find_option, read_option

if TYPE_CHECKING:
    from ..parallel.follower import Follower
    from ..parallel.team import ForkedTeam

_COMMANDS = ("uci", "isready", "setoption", "ucinewgame", "position", "go", "stop", "ponderhit", "quit")
_DECLARATIONS = (
    f"option name Hash type spin default {DEFAULT_HASH_MIB} min 1 max 65536",
    "option name Clear Hash type button",
    "option name Move Overhead type spin default 0 min 0 max 5000",
    "option name Ponder type check default false",
    f"option name Threads type spin default 1 min 1 max {MOST_THREADS}",
)
_OPTIONS = [option for line in _DECLARATIONS if (option := read_option(line))]
_SETTING = re.compile(r"name (.+?)(?: value ?(.*))?", re.IGNORECASE)


class UciServer:
    """`hear` is called from the thread that reads the input, and `run` thinks in another.

    So `stop`, `ponderhit` and `isready` are answered during a search, and every other command waits its turn.
    """

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._writing = threading.Lock()
        self._commands: queue.SimpleQueue[Go | list[str]] = queue.SimpleQueue()
        self._unanswered: list[Go] = []  # each `go` that has no `bestmove` yet
        self._game = load_game("chess")
        self._line: tuple[str | None, list[str]] = (None, [])
        self._state: State | None = self._game.start()
        self._mib, self._threads = DEFAULT_HASH_MIB, 1
        self._table = TranspositionTable(self._mib)
        self._team: ForkedTeam | None = None
        self._pasts = Pasts()  # for the followers
        self._overhead_ms = 0
        self._may_ponder = False

    def hear(self, line: str | None) -> None:
        """None is the end of the input: searches that have a limit still finish, as a piped script expects."""
        words = ["quit"] if line is None else line.split()
        while words and words[0] not in _COMMANDS:  # the protocol says to skip unknown words
            del words[0]
        match words:
            case ["stop" | "quit", *_]:
                for go in list(self._unanswered):
                    if line is not None or go.waits_for_command:
                        go.stop()
            case ["ponderhit", *_]:
                for go in list(self._unanswered):
                    go.ponder_hit()
            case ["isready", *_] if self._unanswered:
                return self._say("readyok")
            case ["go", *limits]:
                go = Go(limits)
                self._unanswered.append(go)
                return self._commands.put(go)
        self._commands.put(words)

    def run(self) -> None:
        while True:
            match self._commands.get():
                case ["quit", *_]:
                    return
                case ["uci", *_]:
                    self._say(f"id name plyhall {version('plyhall')}")
                    self._say("id author the plyhall maintainers")
                    for line in (*_DECLARATIONS, "uciok"):
                        self._say(line)
                case ["isready", *_]:
                    self._say("readyok")
                case ["setoption", *words]:
                    self._set_option(" ".join(words))
                case ["ucinewgame", *_]:
                    self._clear_table()
                case ["position", *words]:
                    self._set_position(words)
                case Go() as go:
                    answer = self._search(go)
                    go.wait_to_answer()
                    self._unanswered.remove(go)
                    self._say(f"bestmove {answer}")

    def _say(self, line: str) -> None:
        with self._writing:
            self._write(line)

    def _set_option(self, text: str) -> None:
        setting = _SETTING.fullmatch(text)
        if setting is None:
            return self._say("info string write setoption name NAME value VALUE")
        try:
            option = find_option(_OPTIONS, setting[1])
            value = option.checked(setting[2])
        except BadOption as error:
            return self._say(f"info string nothing was set: {error}")
        match option.name, value:
            case "Hash", str(mib):
                self._make_table(int(mib), self._threads)
            case "Threads", str(threads):
                self._make_table(self._mib, int(threads))
            case "Clear Hash", _:
                self._clear_table()
            case "Move Overhead", str(ms):
                self._overhead_ms = int(ms)
            case "Ponder", _:
                self._may_ponder = value == "true"

    def _make_table(self, mib: int, threads: int) -> None:
        if self._team is not None:
            self._team.close()
        self._table, self._team = TranspositionTable(0), None  # frees the old one first
        self._mib, self._threads = mib, threads
        try:
            self._team = team_of(threads, mib)
            self._table = self._team.table if self._team else TranspositionTable(mib)
            self._clear_table()
        except (MemoryError, OSError):
            self._make_table(DEFAULT_HASH_MIB, 1)
            self._say(f"info string there is not enough memory, so Hash is {DEFAULT_HASH_MIB} and Threads is 1")

    def _clear_table(self) -> None:
        if self._team is None:
            return self._table.clear()
        self._team.close()
        self._table.clear()
        self._team.start(self._follow, {})

    def _follow(self, turn: Turn, follower: "Follower") -> None:
        follower.search(position_of(self._pasts.state_of(turn)), self._table, only=turn.legal)

    def _set_position(self, words: list[str]) -> None:
        split = words.index("moves") if "moves" in words else len(words)
        layout = " ".join(words[1:split]) if words[:1] == ["fen"] else None
        moves = words[split + 1 :]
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

    def _search(self, go: Go) -> str:
        """Search, and return the words that follow `bestmove`."""
        state = self._state
        if state is None or not state.moves():
            return "0000"

        def on_depth(report: Report) -> None:
            self._info(report)
            go.finish_depth()

        only = [move for move in state.moves() if move in go.only]
        limit = go.begin(state.turn, self._overhead_ms)
        position, team = position_of(state), self._team

        def search(limit: Limit, on_depth: Callable[[Report], None], stop: Callable[[int], bool]) -> Report:
            return think(position, limit, self._table, only=only, team=team, on_depth=on_depth, interrupted=stop)

        if team is None:
            report = search(limit, on_depth, go.must_end)
        else:
            report = team.lead(Turn("", "chess", *self._line, only, state.turn), search, limit, on_depth, go.must_end)
        self._info(report)
        return f"{report.move} ponder {report.pv[1]}" if self._may_ponder and len(report.pv) > 1 else report.move

    def _info(self, report: Report) -> None:
        plies = report.win_in
        score = f"cp {report.score:.0f}" if plies is None else f"mate {(plies + 1) // 2 if plies > 0 else plies // 2}"
        if report.bound is not None and plies is None:  # a GUI takes a mate to mean "within" already
            score += f" {report.bound}bound"
        self._say(
            f"info depth {report.depth} score {score} nodes {report.nodes} time {report.ms:.0f} "
            f"nps {1000 * report.nodes / max(report.ms, 0.001):.0f} hashfull {1000 * report.table_fill:.0f} "
            f"pv {' '.join(report.pv)}"
        )
