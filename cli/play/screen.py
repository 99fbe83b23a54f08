"""One match at the terminal: draws it, keeps its clocks running, and sends what is typed."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from ...games import Game, GameError
from ...games.state import list_moves
from ...protocol import Client, Disconnected, Refused, events, requests
from ..errors import Failure
from ..runtime.event_loop import first_of
from ..terminal.board import after_move, board_text, clocks_left, player_line
from ..terminal.output import plain
from ..terminal.streams import read_lines
from .last_plies import last_choice, sentences, start_of_last_turn

_RESIGN, _HELP = ("resign", "quit", "exit"), ("moves", "help", "?")
_SAVE_CURSOR, _TO_SECOND_LINE, _RESTORE_CURSOR = "\x1b7", "\x1b[2;1H", "\x1b8"
_TICK_S = 0.1
_MOST_LISTED = 250

StartAgain = Callable[[events.State, int], Awaitable[events.State]]  # from so many plies of a match that was called off


class MatchScreen:
    """On a terminal the page is redrawn in place. Piped input waits for its turn, so a script can play."""

    def __init__(self, client: Client, game: Game, state: events.State, greeting: str, start_again: StartAgain) -> None:
        self._client = client
        self._game = game
        self._console = Console(highlight=False)
        self._live = sys.stdin.isatty() and self._console.is_terminal and not self._console.is_dumb_terminal
        self._fits = False  # whether the whole page is on the screen
        self._changed = asyncio.Event()
        self._start_again = start_again
        self._begin(state, greeting)

    def _begin(self, state: events.State, greeting: str) -> None:
        self._answered_ply = -1
        self._undone_ply: int | None = None  # the move that is being taken back
        self._message = greeting
        self._match = state
        self._heard_at_s = time.monotonic()
        self._states = self._game.replay(state.start, state.moves)
        self._printed_plies = last_choice(self._states, state.seat) or 0

    @property
    def match_id(self) -> str:
        """An undo changes it."""
        return self._match.match

    async def run(self) -> None:
        """Return when the match is over."""
        await first_of(self._follow_events(), self._follow_input(), self._run_clocks())

    async def _follow_events(self) -> None:
        self._draw()
        while self._match.reason is None:
            event = await anext(self._client)
            match event:
                case Disconnected():
                    self._message = "The link to the server broke. Reconnecting..."
                case _ if getattr(event, "match", None) != self._match.match or event == self._match:
                    continue
                case events.State(reason="aborted") | events.Ended(reason="aborted") if self._undone_ply is not None:
                    self._begin(await self._start_again(self._match, self._undone_ply), "Your move is taken back.")
                case events.State():
                    self._states = self._game.replay(event.start, event.moves)
                    self._update(event)
                case events.Moved():
                    self._states.append(self._states[-1].play(event.move))
                    self._update(after_move(self._match, event))
                    if event.turn is None:  # a roll or the result follows
                        continue
                case events.Ended():
                    result = event.model_dump(include={"scores", "reason", "detail"})
                    self._update(self._match.model_copy(update=result | {"turn": None, "clocks_ms": self._clocks_ms()}))
                case events.DrawOffered() if event.seat == self._match.seat:
                    self._message = "You have offered a draw."
                case events.DrawOffered():
                    self._message = f"{self._match.players[event.seat]} offers a draw. Type `draw` to accept."
            self._draw()
            self._changed.set()

    def _update(self, match: events.State) -> None:
        self._match, self._heard_at_s, self._message = match, time.monotonic(), ""

    def _is_my_turn(self) -> bool:
        return self._match.turn == self._match.seat and self._match.ply > self._answered_ply

    async def _follow_input(self) -> None:
        loop, typed = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def on_line(line: str | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(typed.put_nowait, line)

        read_lines(on_line)
        while True:
            line = await typed.get()
            while not (self._live or self._is_my_turn()):
                self._changed.clear()
                await self._changed.wait()
            if line is None:
                raise Failure("the input ended before the match did")
            try:
                await self._obey(line)
            except (GameError, Refused) as error:
                self._say(f"{error}.")

    async def _obey(self, line: str) -> None:
        match, state = self._match, self._states[-1]
        word = "" if self._is_my_turn() and line in match.legal else line.lower()  # a game may have a move "draw"
        if word == "draw":
            await self._client.request(requests.Draw(match=match.match, ply=match.ply))
        elif word in _RESIGN:
            await self._client.request(requests.Resign(match=match.match))
            await asyncio.Future()  # `_follow_events` shows the end
        elif word == "undo":
            await self._undo()
        elif word in _HELP:
            moves = list_moves([state.format_move(move) for move in match.legal], most=_MOST_LISTED)
            self._say(
                f"The legal moves are {moves}. You can also type {'`undo`, ' * match.may_abort}`draw` or `resign`."
            )
        elif line and self._is_my_turn():
            await self._client.request(requests.Move(match=match.match, ply=match.ply, move=state.parse_move(line)))
            self._answered_ply = match.ply
        else:
            self._say("It is not your turn yet." if line else "")

    async def _undo(self) -> None:
        """Call the match off. Once it has ended, `_follow_events` starts the one that takes its place."""
        if not self._match.may_abort:
            return self._say("A move can be taken back only in an unrated match against bots.")
        if (ply := last_choice(self._states, self._match.seat)) is None:
            return self._say("You have made no move to take back.")
        self._undone_ply, self._answered_ply = ply, sys.maxsize
        await self._client.request(requests.Abort(match=self._match.match))

    async def _run_clocks(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            if self._live and self._match.clocks_ms and self._fits:
                with self._console.capture() as lines:
                    self._console.print(self._players())
                # Rewrite the lines under the title, and leave what is being typed alone.
                self._console.file.write(f"{_SAVE_CURSOR}{_TO_SECOND_LINE}{lines.get()}{_RESTORE_CURSOR}")
                self._console.file.flush()

    def _clocks_ms(self) -> list[float] | None:
        return clocks_left(self._match, time.monotonic() - self._heard_at_s)

    def _players(self) -> Text:
        match, clocks = self._match, self._clocks_ms()
        names = [f"{name} (you)" if seat == match.seat else name for seat, name in enumerate(match.players)]
        return Text("\n", no_wrap=True).join(
            player_line(self._states[-1], seat, name, seat == match.turn, clocks[seat] if clocks else None)
            for seat, name in enumerate(names)
        )

    def _say(self, message: str) -> None:
        self._message = message
        if self._live:
            self._draw()
        else:
            self._console.print(Text(plain(message)), self._prompt(), sep="\n", soft_wrap=True)

    def _draw(self) -> None:
        match = self._match
        title = Text(f"{match.game}, {match.time or 'no clock'}", "bold", no_wrap=True)
        above = [title, self._players(), Text(), board_text(self._states[-1]), Text()]
        below = [*([Text(plain(self._message))] if self._message else []), self._prompt()]
        told = [plain(each) for each in sentences(self._states, match.moves, self._first_ply_to_tell())]
        for between in ("\n", " ") if self._live else ("\n",):  # where a line for each would push the board away
            page = Text("\n").join([*above, Text(between.join(told)), *below])
            self._fits = len(page.wrap(self._console, self._console.width)) < self._console.height
            if self._fits:
                break
        self._printed_plies = match.ply
        with self._console:
            if self._live:
                self._console.clear()
                self._console.print(page, end="" if match.turn == match.seat else "\n", soft_wrap=True)
            else:
                self._console.print(page, end="\n\n", soft_wrap=True)

    def _first_ply_to_tell(self) -> int:
        """A roll may leave no trace on the board, so none is passed over, though pages follow faster than one reads."""
        if not self._game.initial.has_chance:
            return start_of_last_turn(self._states)
        return (last_choice(self._states, self._match.seat) or 0) if self._live else self._printed_plies

    def _prompt(self) -> Text:
        match = self._match
        if match.reason is not None:
            yours = ""
            if match.scores is not None and match.seat is not None and self._game.has_rivals:
                yours = {1.0: " You won!", 0.0: " You lost."}.get(match.scores[match.seat], "")
            return Text(plain(f"{match.detail}.{yours}"), "bold")
        if match.rolling is not None:
            return Text("Rolling...", "dim")
        if match.turn != match.seat:
            return Text(plain(f"Waiting for {match.players[match.turn or 0]}..."), "dim")
        example = self._states[-1].format_move(match.legal[len(match.legal) // 2])
        when = "first move, within a minute" if match.time and not match.ticking else "move"
        words = "moves, draw, resign" if self._game.seats > 1 else "moves, resign"
        return Text(plain(f"Your {when} (such as {example}; or {words}): "))
