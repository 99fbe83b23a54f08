"""What `plyhall watch` shows: a line for each piece of news, or one match's board."""

import time
from contextlib import aclosing, nullcontext

from rich.console import Console
from rich.live import Live
from rich.text import Text

from ...games import Game, GameError, State, builtin_names, load_game
from ...games.catalog import without_seed
from ...games.state import formatted
from ...protocol import events
from ...protocol.mqtt import Broker
from ...protocol.timecontrol import time_text
from ..terminal.board import board_text, clocks_left, moves_to_go, player_line
from ..terminal.output import note, plain, ply_text, print_json
from .matches import FeedState, Gone, LiveMatches, News, Status, fields_of
from .subscription import follow

_LAST_MOVES = 12
_LONGEST_LINE = 1_000
_GONE = "It is over, and its result was missed; the server has its record."


async def print_news(broker: Broker, only: str | None, as_json: bool) -> None:
    """Print a line for each piece of news: for ever, or until the match `only` ends."""
    async with aclosing(follow(broker, LiveMatches(), only)) as feed:
        async for news in feed:
            if news and as_json:
                print_json(fields_of(news))
            elif news:
                print(news_line(news), flush=True)
            if only and isinstance(news, events.Ended | Gone):
                return


async def show_match(broker: Broker, match: str, own_games: list[Game]) -> None:
    """Show a match's board until it ends: in place on a terminal, and otherwise anew after each piece of news."""
    matches, board, console = LiveMatches(), MatchBoard(own_games), Console()
    with Live(console=console, auto_refresh=False) if console.is_terminal else nullcontext() as live:
        async with aclosing(follow(broker, matches, match)) as feed:
            async for news in feed:
                if isinstance(news, events.Ended | Gone):
                    board.end(news)
                elif state := matches.running.get(match):
                    board.show(state)
                if isinstance(news, Status):
                    note(news_line(news))
                elif live:
                    live.update(board.text(), refresh=True)
                elif news:
                    console.print(board.text(), end="\n\n", soft_wrap=True)
                if isinstance(news, events.Ended | Gone):
                    return


def news_line(news: News) -> str:
    match news:
        case Status():
            text = f"The server {news.server} is {'online' if news.online else 'offline'}."
        case Gone():
            text = f"{news.match}  {_GONE}"
        case events.Ended():
            text = f"{news.match}  {news.detail}"
        case FeedState():
            text = f"{news.match}  {_heading(news)}: {' v '.join(news.players)}  {_last_moves(news.moves, news.rolls)}"
        case events.Moved():
            text = f"{news.match}  {news.ply}. {ply_text(news.move, news.chance)}"
    return _safe(text).rstrip()


def _safe(text: str) -> str:
    return plain(text[:_LONGEST_LINE])


def _heading(state: FeedState) -> str:
    return f"{state.game}, {time_text(state.time, state.times)}"


def _last_moves(moves: list[str], rolls: list[int]) -> str:
    first = max(0, len(moves) - _LAST_MOVES)
    text = "  ".join(f"{ply + 1}. {ply_text(move, ply in rolls)}" for ply, move in enumerate(moves[first:], first))
    return f"… {text}" if first else text


class MatchBoard:
    """Draws a match by replaying the feed's moves. Without the game's rules, it shows only the moves."""

    def __init__(self, own_games: list[Game]) -> None:
        self._match: FeedState | None = None
        self._own_games = {each.id for each in own_games}
        self._heard_at_s = 0.0
        self._position: State | None = None
        self._written: list[str] = []
        self._picture = Text()
        self._verdict: str | None = None

    def show(self, state: FeedState) -> None:
        if state is self._match:
            return
        self._match, self._heard_at_s = state, time.monotonic()
        try:
            game = self._rules_of(state)
            states = game.replay(state.start, state.moves)
            with game.guard():
                self._written = [formatted(before, move) for before, move in zip(states, state.moves, strict=False)]
                self._position, self._picture = states[-1], board_text(states[-1])
        except GameError as error:
            self._position, self._written = None, state.moves
            self._picture = Text(_safe(f"There is no board, since {error}."))

    def _rules_of(self, state: FeedState) -> Game:
        name = state.game.partition(",")[0]
        # A user's rules are not run with a stranger's options.
        if name not in builtin_names() and not {state.game, without_seed(state.game)} & self._own_games:
            raise GameError(f"the rules of {state.game} are not here; add --game {name}.py{state.game[len(name) :]}")
        game = load_game(state.game)
        if game.seats != len(state.players):
            raise GameError(f"{game.id} has {game.seats} seats here")
        return game

    def end(self, news: events.Ended | Gone) -> None:
        self._verdict = _GONE if isinstance(news, Gone) else news.detail
        if isinstance(news, events.Ended) and self._match is not None and news.ply > self._match.ply:
            self._verdict += f" The moves after ply {self._match.ply} were missed."

    def text(self) -> Text:
        lines = []
        if (state := self._match) is not None:
            lines.append(Text(_safe(f"Match {state.match}: {_heading(state)}"), "bold"))
            lines += [self._player(state, seat) for seat in range(len(state.players))]
            lines += [Text(), self._picture, Text(), Text(_safe(_last_moves(self._written, state.rolls)))]
        if self._verdict is not None:
            lines.append(Text(_safe(self._verdict), "bold"))
        return Text("\n").join(lines)

    def _player(self, state: FeedState, seat: int) -> Text:
        name, to_move = _safe(state.players[seat]), seat == state.turn and self._verdict is None
        if self._position is None:
            return Text(f"{'>' if to_move else ' '} {name}")
        clocks = clocks_left(state, time.monotonic() - self._heard_at_s if to_move else 0)
        return player_line(
            self._position, seat, name, to_move, clocks[seat] if clocks else None, moves_to_go(state, seat)
        )
