"""One match at the terminal: draws it, keeps its clocks running, and sends what is typed."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from ...games import Game, GameError
from ...protocol import Client, Disconnected, Refused, events, requests
from ..errors import Failure
from ..runtime.event_loop import first_of
from ..terminal.board import after_move, board_text, clocks_left, moves_to_go, player_line
from ..terminal.output import plain
from ..terminal.streams import read_lines
from .last_plies import last_choice, sentences, start_of_last_turn
from .typed_moves import read_move, written_moves

_QUIT, _HELP = ("quit", "exit"), ("moves", "help", "?")
_TAKEN_BACK = "The move is taken back."
_QUESTION = "Type `leave` to go on with this match later, `resign` to give it up, or nothing to play on: "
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
        self._undone_ply: int | None = None  # the move from which the match is being started again
        self._is_quitting = False  # whether the next line answers `_QUESTION`
        self.was_left = False  # whether the player has chosen to go on with it later
        self._begin(state, greeting)

    def _begin(self, state: events.State, greeting: str) -> None:
        self._answered_ply = -1
        self._message = greeting
        self._match = state
        self._heard_at_s = time.monotonic()
        self._states = self._game.replay(state.start, state.moves)
        self._printed_plies = last_choice(self._states, state.seat) or 0
        if state.takeback_offer is not None:
            self._message = self._about(state.takeback_offer)

    @property
    def match_id(self) -> str:
        """An undo changes it, against a bot that cannot take moves back."""
        return self._match.match

    async def run(self) -> None:
        """Return when the match is over, or the player has left it."""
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
                    self._begin(await self._start_again(self._match, self._undone_ply), _TAKEN_BACK)
                    self._undone_ply = None
                case events.State():
                    went_back = event.takebacks > self._match.takebacks
                    self._begin(event, _TAKEN_BACK if went_back else "")
                case events.Moved():
                    self._states.append(self._states[-1].play(event.move))
                    self._update(after_move(self._match, event).model_copy(update={"takeback_offer": None}))
                    if event.turn is None:  # a roll or the result follows
                        continue
                case events.Ended():
                    result = event.model_dump(include={"scores", "reason", "detail"})
                    self._update(self._match.model_copy(update=result | {"turn": None, "clocks_ms": self._clocks_ms()}))
                case events.DrawOffered() if event.seat == self._match.seat:
                    self._message = "You have offered a draw."
                case events.DrawOffered():
                    self._message = f"{self._match.players[event.seat]} offers a draw. Type `draw` to accept."
                case events.TakebackOffered():
                    self._note_offer(event.offer, self._about(event.offer))
                case events.TakebackDeclined():
                    self._note_offer(None, f"{self._match.players[event.seat]} says no to the takeback.")
            self._draw()
            self._changed.set()

    def _update(self, match: events.State) -> None:
        self._match, self._heard_at_s, self._message = match, time.monotonic(), ""

    def _note_offer(self, offer: events.TakebackOffer | None, message: str) -> None:
        self._match = self._match.model_copy(update={"takeback_offer": offer})
        self._answered_ply, self._message = -1, message

    def _about(self, offer: events.TakebackOffer) -> str:
        if self._match.seat in offer.agreed:
            return "The takeback waits for the others to agree."
        move = self._states[offer.to].format_move(self._match.moves[offer.to])
        return f"{self._match.players[offer.by]} asks to take back {move}. Type `undo` to agree, or `no`."

    def _is_my_turn(self) -> bool:
        return self._match.turn == self._match.seat and self._match.ply > self._answered_ply

    async def _follow_input(self) -> None:
        loop, typed = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def on_line(line: str | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(typed.put_nowait, line)

        read_lines(on_line)
        while not self.was_left:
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
        match, was_asked, self._is_quitting = self._match, self._is_quitting, False
        is_move = self._is_my_turn() and line in match.legal and not was_asked  # a game may have a move "draw"
        match "" if is_move else line.lower():
            case "resign":
                await self._client.request(requests.Resign(match=match.match))
                await asyncio.Future()  # `_follow_events` shows the end
            case "leave":
                self.was_left = True
            case _ if was_asked:
                self._say("The match goes on.")
            case word if word in _QUIT:
                self._is_quitting = True
                self._say("")
            case "draw":
                await self._client.request(requests.Draw(match=match.match, ply=match.ply))
            case "undo":
                await self._undo()
            case "no" if match.takeback_offer is not None:
                await self._client.request(requests.DeclineTakeback(match=match.match))
            case "hint":
                hint = await self._client.request(requests.Hint(match=match.match, ply=match.ply), events.Hint)
                self._say(f"Try {hint.written}.")
            case word if word in _HELP:
                self._say(self._help())
            case _ if line and self._is_my_turn():
                await self._play(read_move(self._states[-1], line))
            case _:
                self._say("It is not your turn yet." if line else "")

    async def _play(self, move: str) -> None:
        match = self._match
        await self._client.request(
            requests.Move(match=match.match, ply=match.ply, move=move, takebacks=match.takebacks)
        )
        if self._match.takebacks == match.takebacks:
            self._answered_ply = match.ply

    def _help(self) -> str:
        match = self._match
        allowed = {"hint": match.may_abort, "undo": match.may_take_back, "draw": self._game.seats > 1, "resign": True}
        words = ", ".join(f"`{word}`" for word in allowed if allowed[word])
        return (
            f"The legal moves are {written_moves(self._states[-1], _MOST_LISTED)}. You can also type {words} or `quit`."
        )

    async def _undo(self) -> None:
        """Agree to the takeback that another asks for, or else ask for one."""
        match, offer = self._match, self._match.takeback_offer
        has_just_moved = self._answered_ply == match.ply  # and the news of that is still on its way
        own = match.ply if has_just_moved else last_choice(self._states, match.seat)
        if (to := offer.to if offer else own) is None:
            return self._say("You have made no move to take back.")
        answered_ply, self._answered_ply = self._answered_ply, sys.maxsize  # piped lines wait for what comes of it
        try:
            await self._client.request(requests.Takeback(match=match.match, to=to))
        except Refused as refusal:
            if refusal.cause != "no_takebacks" or not match.may_abort:
                # A request that is sent again after a break is refused if the first did its work.
                self._answered_ply = min(self._answered_ply, answered_ply)
                raise
            self._undone_ply = to  # once the match has ended, `_follow_events` starts the one that takes its place
            await self._client.request(requests.Abort(match=match.match))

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
            player_line(
                self._states[-1],
                seat,
                name,
                seat == match.turn,
                clocks[seat] if clocks else None,
                moves_to_go(match, seat),
            )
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
        above = [title, self._players(), Text(), board_text(self._states[-1], match.seat), Text()]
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
                self._console.print(
                    page, end="" if match.turn == match.seat or self._is_quitting else "\n", soft_wrap=True
                )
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
        if self._is_quitting:
            return Text(_QUESTION)
        if match.rolling is not None:
            return Text("Rolling...", "dim")
        if match.turn != match.seat:
            return Text(plain(f"Waiting for {match.players[match.turn or 0]}..."), "dim")
        example = self._states[-1].format_move(match.legal[len(match.legal) // 2])
        return Text(plain(f"Your move (such as {example}; or {'hint, undo, ' * match.may_abort}help, quit): "))
