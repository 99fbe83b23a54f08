"""Draws a position and its players in colour, and keeps a live match and its clocks up to date for that."""

from typing import TypeVar

from rich.text import Text

from ...games import State
from ...games.text import counted
from ...protocol import events
from .output import plain

_BY_SEAT_NAME = {"Red": "red", "Yellow": "yellow", "White": "bright_yellow", "Black": "cyan"}
_BY_SEAT = ("red", "cyan", "green", "magenta")

_Match = TypeVar("_Match", bound=events.State)


def seat_style(state: State, seat: int) -> str:
    """Choose a seat's colour. It is never real black or white, which would vanish on half of all terminals."""
    return f"bold {_BY_SEAT_NAME.get(state.seat_name(seat), _BY_SEAT[seat % len(_BY_SEAT)])}"


def board_text(state: State, seen_by: int | None = None) -> Text:
    text = Text(no_wrap=True)
    for piece, seat in state.turned_diagram() if seen_by == 1 else state.diagram():
        text.append(plain(piece, keep="\n"), None if seat is None else seat_style(state, seat))
    return text


def clock_text(ms: float) -> str:
    """Write the time on a clock, with tenths in the last ten seconds."""
    if ms < 10_000:
        return f"0:{ms // 100 / 10:04.1f}"
    minutes, seconds = divmod(int(ms // 1000), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def player_line(
    state: State, seat: int, name: str, to_move: bool, clock_ms: float | None, moves_to_go: int | None = None
) -> Text:
    width = max(len(state.seat_name(each)) for each in range(state.players))
    return Text.assemble(
        "> " if to_move else "  ",
        (plain(state.seat_name(seat)).ljust(width), seat_style(state, seat)),
        "" if clock_ms is None else (f"  {clock_text(clock_ms):>7}", "bold" if to_move else ""),
        f"  {plain(name)}",
        "" if clock_ms is None or moves_to_go is None else (f"  {counted(moves_to_go, 'move')} to go", "dim"),
        no_wrap=True,
    )


def after_move(match: _Match, moved: events.Moved) -> _Match:
    changes = moved.model_dump(include={"ply", "turn", "legal", "clocks_ms", "ticking"})
    rolls = [*match.rolls, match.ply] if moved.chance else match.rolls
    return match.model_copy(
        update=changes
        | {
            "moves": [*match.moves, moved.move],
            "moves_to_go": moved.moves_to_go,
            "rolling": moved.rolling,
            "rolls": rolls,
        }
    )


def moves_to_go(match: events.State, seat: int) -> int | None:
    """Return how many moves a seat has left of its period, while the match goes on."""
    return dict(enumerate(match.moves_to_go or ())).get(seat) if match.reason is None else None


def clocks_left(match: events.State, elapsed_s: float) -> list[float] | None:
    """Return each seat's milliseconds, `elapsed_s` after `match` was heard."""
    if match.clocks_ms is None:
        return None
    running = match.turn if match.ticking else None
    return [max(0, left - 1000 * elapsed_s if seat == running else left) for seat, left in enumerate(match.clocks_ms)]
