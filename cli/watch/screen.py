"""What `plyhall watch` shows: a line for each piece of news, or one match's board."""

from __future__ import annotations

import time

from rich.text import Text

from ...games import Game, GameError, builtin_names, load_game
from ...games import State as Position
from ...games.catalog import without_seed
from ...protocol import events
from ..terminal.board import board_text, player_line
from ..terminal.output import plain
from .matches import Gone, News, State, Status

_LAST_MOVES = 12
_LONGEST_LINE = 1_000

GONE = "It is over, and its result was missed; the server has its record."


def line(news: News) -> str:
    if isinstance(news, Status):
        text = f"The server {news.server} is {'online' if news.online else 'offline'}."
    elif isinstance(news, Gone):
        text = f"{news.match}  {GONE}"
    elif isinstance(news, events.Ended):
        text = f"{news.match}  {news.detail}"
    elif isinstance(news, State):
        text = f"{news.match}  {_heading(news)}: {' v '.join(news.players)}  {_last_moves(news.moves)}"
    else:
        text = f"{news.match}  {news.ply}. {news.move}"
    return plain(text[:_LONGEST_LINE]).rstrip()


def _heading(state: State) -> str:
    return f"{state.game}, {state.time or 'no clock'}"


def _last_moves(moves: list[str]) -> str:
    first = max(0, len(moves) - _LAST_MOVES)
    return "… " * bool(first) + "  ".join(f"{ply}. {move}" for ply, move in enumerate(moves[first:], first + 1))


class Board:
    """The feed has only the moves, so it plays them here. Without the rules it shows the moves alone."""

    def __init__(self, own_games: list[Game]) -> None:
        self.state: State | None = None
        self._own_games = {each.id for each in own_games}
        self._heard_at_s = 0.0
        self._position: Position | None = None
        self._written: list[str] = []
        self._picture = Text()
        self._verdict: str | None = None

    def show(self, state: State) -> None:
        before, self.state, self._heard_at_s = self.state, state, time.monotonic()
        try:
            self._play(before, state)
        except GameError as error:
            self._position, self._written = None, state.moves
            self._picture = Text(plain(f"There is no board, since {error}."[:_LONGEST_LINE]))

    def _play(self, before: State | None, state: State) -> None:
        name = state.game.partition(",")[0]
        # A user's rules are not run with a stranger's options.
        if name not in builtin_names() and not {state.game, without_seed(state.game)} & self._own_games:
            raise GameError(f"the rules of {state.game} are not here; add --game {name}.py{state.game[len(name) :]}")
        game, position, written = load_game(state.game), self._position, self._written
        if game.seats != len(state.players):
            raise GameError(f"{game.id} has {game.seats} seats here")
        same = before and (before.game, before.start, before.moves) == (
            state.game,
            state.start,
            state.moves[: before.ply],
        )
        with game.guard():
            if position is None or not same:
                position, written = game.start(state.start), []
            for move in state.moves[len(written) :]:
                if move not in position.moves():
                    raise GameError(f"move {len(written) + 1} is not legal by the rules here")
                written.append(position.format_move(move))
                position = position.play(move)
            self._position, self._written, self._picture = position, written, board_text(position)

    def end(self, news: events.Ended | Gone) -> None:
        self._verdict = GONE if isinstance(news, Gone) else news.detail
        if isinstance(news, events.Ended) and self.state is not None and news.ply > self.state.ply:
            self._verdict += f" The moves after ply {self.state.ply} were missed."

    def text(self) -> Text:
        lines = []
        if (state := self.state) is not None:
            lines.append(Text(plain(f"Match {state.match}: {_heading(state)}"[:_LONGEST_LINE]), "bold"))
            lines += [self._player(state, seat) for seat in range(len(state.players))]
            lines += [Text(), self._picture, Text(), Text(plain(_last_moves(self._written)[:_LONGEST_LINE]))]
        if self._verdict is not None:
            lines.append(Text(plain(self._verdict[:_LONGEST_LINE]), "bold"))
        return Text("\n").join(lines)

    def _player(self, state: State, seat: int) -> Text:
        name, to_move = state.players[seat][:_LONGEST_LINE], seat == state.turn and self._verdict is None
        if self._position is None:
            return Text(f"{'>' if to_move else ' '} {plain(name)}")
        spent_ms = 1000 * (time.monotonic() - self._heard_at_s) if to_move and state.ticking else 0
        clock_ms = None if state.clocks_ms is None else max(0, state.clocks_ms[seat] - spent_ms)
        return player_line(self._position, seat, name, to_move, clock_ms)
