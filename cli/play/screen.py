"""One match at the terminal: draws it, keeps its clocks running, and sends what is typed."""

from __future__ import annotations

import asyncio
import sys
import time
from collections import deque
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from ...games import Game, GameError
from ...games.state import list_moves
from ...protocol import Client, Disconnected, Refused, events, requests
from ..errors import Failure
from ..runtime.event_loop import first_of
from ..terminal.board import board_text, player_line
from ..terminal.output import plain
from ..terminal.stdin import read_lines

_COMMANDS = ("moves", "help", "?", "draw", "resign", "quit", "exit")
_SAVE_CURSOR, _RESTORE_CURSOR = "\x1b7", "\x1b8"


async def play_match(client: Client, game: Game, state: events.State, greeting: str) -> None:
    """Return when the match is over."""
    screen = Screen(client, game, state, greeting)
    await first_of(screen.follow(), screen.obey(), screen.run_clocks())


class Screen:
    """On a terminal the page is redrawn in place. Piped input waits for its turn, so a script can play."""

    def __init__(self, client: Client, game: Game, state: events.State, greeting: str) -> None:
        self._client = client
        self._game = game
        self._console = Console(highlight=False)
        self._live = sys.stdin.isatty() and self._console.is_terminal and not self._console.is_dumb_terminal
        self._typed: deque[str | None] = deque()
        self._change = asyncio.Event()
        self._message = greeting
        self._take(state)

    def _take(self, state: events.State) -> None:
        self._match = state
        self._heard_s = time.monotonic()
        self._states = self._game.replay(state.start, state.moves)

    async def follow(self) -> None:
        self._draw()
        while self._match.reason is None:
            event = await anext(self._client)
            match event:
                case Disconnected():
                    self._message = "The link to the server broke. Reconnecting..."
                case _ if getattr(event, "match", None) != self._match.match:
                    continue
                case events.State() if event == self._match:
                    continue
                case events.State():
                    self._message = ""
                    self._take(event)
                case events.Moved():
                    self._message = ""
                    self._states.append(self._states[-1].play(event.move))
                    self._update(
                        event, ("ply", "turn", "legal", "clocks_ms", "ticking"), moves=[*self._match.moves, event.move]
                    )
                    if event.turn is None:
                        continue
                case events.Ended():
                    self._message = ""
                    self._update(event, ("scores", "reason", "detail"), turn=None, clocks_ms=self._clocks_ms())
                case events.DrawOffered():
                    mine = event.seat == self._match.seat
                    offer = f"{self._match.players[event.seat]} offers a draw. Type `draw` to accept."
                    self._message = "You have offered a draw." if mine else offer
            self._draw()
            self._change.set()

    def _update(self, event: events.Event, fields: tuple[str, ...], **more: object) -> None:
        self._match = self._match.model_copy(update={field: getattr(event, field) for field in fields} | more)
        self._heard_s = time.monotonic()

    async def obey(self) -> None:
        loop = asyncio.get_running_loop()

        def on_line(line: str | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._typed.append, line)
                loop.call_soon_threadsafe(self._change.set)

        read_lines(on_line)
        answered_ply = -1
        while True:
            match = self._match
            my_turn = match.turn == match.seat and match.ply > answered_ply
            if not self._typed or not (my_turn or self._live):
                self._change.clear()
                await self._change.wait()
                continue
            line = self._typed.popleft()
            if line is None:
                raise Failure("the input ended before the match did")
            try:
                if line.lower() in _COMMANDS and not (my_turn and line in match.legal):
                    await self._command(line.lower())
                elif line and not my_turn:
                    self._say("It is not your turn yet.")
                elif line:
                    move = self._states[-1].parse_move(line)
                    await self._client.request(requests.Move(match=match.match, ply=match.ply, move=move))
                    answered_ply = match.ply
                else:
                    self._say("")
            except (GameError, Refused) as error:
                self._say(f"{error}.")

    async def _command(self, word: str) -> None:
        match, state = self._match, self._states[-1]
        if word == "draw":
            await self._client.request(requests.Draw(match=match.match, ply=match.ply))
        elif word in ("resign", "quit", "exit"):
            await self._client.request(requests.Resign(match=match.match))
            await asyncio.Future()  # `follow` shows the end
        else:
            moves = list_moves([state.format_move(move) for move in match.legal], most=250)
            self._say(f"The legal moves are {moves}. You can also type `draw` or `resign`.")

    async def run_clocks(self) -> None:
        while True:
            await asyncio.sleep(0.1)
            if self._live and self._match.clocks_ms and self._fits:
                with self._console.capture() as lines:
                    self._console.print(self._players())
                # Rewrite the lines under the title, and leave what is being typed alone.
                self._console.file.write(f"{_SAVE_CURSOR}\x1b[2;1H{lines.get()}{_RESTORE_CURSOR}")
                self._console.file.flush()

    def _clocks_ms(self) -> list[float] | None:
        match = self._match
        if match.clocks_ms is None:
            return None
        gone_ms = (time.monotonic() - self._heard_s) * 1000 if match.ticking else 0
        return [max(0, left - gone_ms * (seat == match.turn)) for seat, left in enumerate(match.clocks_ms)]

    def _players(self) -> Text:
        match, clocks = self._match, self._clocks_ms()
        names = [name + " (you)" * (seat == match.seat) for seat, name in enumerate(match.players)]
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
        parts = [title, self._players(), Text(), board_text(self._states[-1]), Text(), self._last_moves()]
        page = Text("\n").join([*parts, *([Text(plain(self._message))] if self._message else []), self._prompt()])
        self._fits = len(page.wrap(self._console, self._console.width)) < self._console.height
        with self._console:
            if self._live:
                self._console.clear()
            asking = self._live and match.turn == match.seat
            self._console.print(page, end="" if asking else "\n" if self._live else "\n\n", soft_wrap=True)

    def _last_moves(self) -> Text:
        """All that the last mover did in a row, since a turn can be several moves."""
        played: list[str] = []
        mover = None
        for state, move in zip(self._states[-2::-1], reversed(self._match.moves), strict=True):
            if mover not in (None, state.turn):
                break
            mover = state.turn
            played.insert(0, state.format_move(move))
        return Text("" if mover is None else plain(f"{self._states[-1].seat_name(mover)} played {' '.join(played)}."))

    def _prompt(self) -> Text:
        match = self._match
        if match.reason is not None:
            score = None if match.scores is None or match.seat is None else match.scores[match.seat]
            score = score if self._game.has_rivals else None
            yours = {1: " You won!", 0: " You lost."}.get(score, "")  # type: ignore[arg-type]
            return Text(plain(f"{match.detail}.{yours}"), "bold")
        if match.turn != match.seat:
            return Text(plain(f"Waiting for {match.players[match.turn or 0]}..."), "dim")
        example = self._states[-1].format_move(match.legal[len(match.legal) // 2])
        when = "first move, within a minute" if match.time and not match.ticking else "move"
        words = "moves, draw, resign" if self._game.seats > 1 else "moves, resign"
        return Text(plain(f"Your {when} (such as {example}; or {words}): "))
