"""The Go Text Protocol, as Othello engines speak it."""

from ..turn import Answer, Turn
from .engine import Engine

_COLOURS = ("black", "white")
_MOST_LINES = 1000  # that are kept of one answer


class GtpEngine(Engine):
    """The engine keeps its own board, so it is told only the moves that it has not seen."""

    async def greet(self) -> None:
        self._takes_time = {"time_settings", "time_left"} <= set((await self._ask("list_commands") or "").split())
        await self._require("boardsize 8")

    async def new_match(self) -> None:
        await self._require("clear_board")
        self._known: list[str] = []
        self._time_is_set = False

    async def choose(self, turn: Turn) -> Answer | None:
        if turn.start is not None:
            raise self.forfeit("GTP cannot set up a board; give the position as moves")
        if turn.legal == ["pass"]:
            return Answer("pass")
        if turn.moves[: len(self._known)] != self._known:
            await self.new_match()
        for ply, move in enumerate(turn.moves[len(self._known) :], len(self._known)):
            command = f"play {_COLOURS[ply % 2]} {move}"  # a pass is a ply, so the colours always alternate
            # Some engines must be told of a pass, and others, which pass by themselves, refuse to be.
            if await self._ask(command) is None and move != "pass":
                raise self.forfeit(f"it refused `{command}`")
        await self._tell_time(turn)
        move = (await self._require(f"genmove {_COLOURS[turn.seat]}")).lower()
        self._known = list(turn.moves)
        if move == "resign":
            return None
        self._known.append(move)
        return Answer(move)

    async def _tell_time(self, turn: Turn) -> None:
        """GTP counts whole seconds, so the engine is given so many for each move, if there is at least one."""
        if self._takes_time and turn.budget_ms is not None and turn.budget_ms >= 1000:
            seconds = int(turn.budget_ms / 1000)
            if not self._time_is_set:
                await self._ask(f"time_settings 0 {seconds} 1")
                self._time_is_set = True
            await self._ask(f"time_left {_COLOURS[turn.seat]} {seconds} 1")

    async def _require(self, command: str) -> str:
        answer = await self._ask(command)
        if answer is None:
            raise self.forfeit(f"it refused `{command}`")
        return answer

    async def _ask(self, command: str) -> str | None:
        """Return its answer, or None for a refusal. An answer begins with = or ?, and ends at an empty line."""
        self.send(command)
        while not (first := await self.read()).startswith(("=", "?")):
            pass
        lines = [first[1:]]
        while line := (await self.read()).strip():
            lines = [*lines[:_MOST_LINES], line]
        return "\n".join(lines).strip() if first[0] == "=" else None
