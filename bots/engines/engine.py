"""What the bridges to all engines share: starting the program, checking its moves, and keeping the dialogue."""

import itertools
from abc import abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...games import load_game
from ..bot_process import BotProcess
from ..spec import BotSpec
from ..turn import Answer, Forfeit, Turn

QUIT_S = 0.5
_KING_TAKES_ROOK = {"e1h1": "e1g1", "e1a1": "e1c1", "e8h8": "e8g8", "e8a8": "e8c8"}

_numbers = itertools.count(1)


class Engine(BotProcess):
    ready_s = 30
    stop_s = 1

    def __init__(self, spec: BotSpec, log_path: Path | None) -> None:
        super().__init__(
            spec, [str(spec.path), *spec.arguments], spec.folder, lambda text: self._note("!", text.rstrip())
        )
        self.advice = f"; does it speak {spec.kind.upper()}?"
        self._label = f"{spec.name}#{next(_numbers)}"
        self._log_path = log_path
        self._recent: deque[str] = deque(maxlen=40)  # the end of the dialogue, for a forfeit's log

    @abstractmethod
    async def choose(self, turn: Turn) -> Answer | None:
        """Ask for a move. The answer is None if the engine resigns."""

    async def prepare(self, fresh: bool) -> None:
        try:
            await super().prepare(fresh)
        except OSError as error:
            raise Forfeit("crashed", f"{self.spec.path} cannot be run: {error.strerror}") from None

    async def play(self, turn: Turn) -> Answer:
        self._busy = True
        answer = await self.choose(turn)
        self._busy = False
        if answer is None:
            raise Forfeit("resigned", "it resigned")
        move = _legal_spelling(answer.move, turn)
        if move is None:
            raise self.illegal(answer.move, turn, self.last_words())
        return replace(answer, move=move)

    async def close(self, patience_s: float = QUIT_S) -> None:
        if self._child is not None:
            self.send("quit")
        await super().close(0 if self._busy else patience_s)

    def send(self, line: str) -> None:
        self._note(">", line)
        self.child.write(line)

    async def read(self) -> str:
        line = await super().read()
        self._note("<", line)
        return line

    def last_words(self) -> str:
        return "\n".join(self._recent)

    def _note(self, direction: str, line: str) -> None:
        self._recent.append(f"{direction} {line[-500:]}")
        if self._log_path is not None:
            moment = datetime.now().time().isoformat("milliseconds")
            # Each line is one write, since engines share the file.
            with suppress(OSError), self._log_path.open("ab", buffering=0) as file:
                file.write(f"{moment} {self._label} {direction} {line}\n".encode())


def _legal_spelling(move: str, turn: Turn) -> str | None:
    """The legal move that an engine means by `move`, or None if there is none."""
    if move in turn.legal:
        return move
    alike = [each for each in turn.legal if each.lower() == move.lower()]
    if len(alike) == 1:
        return alike[0]
    castling = _KING_TAKES_ROOK.get(move.lower())
    if turn.game == "chess" and castling in turn.legal:
        # A rook or a queen on the king's square moves by the same text, and that is no castling.
        state = load_game(turn.game).replay(turn.start, turn.moves)[-1]
        if state.format_move(castling).startswith("O-O"):
            return castling
    return None
