"""Draws a position and its players in colour."""

from rich.text import Text

from ...games import State
from .output import plain

_BY_SEAT_NAME = {"Red": "red", "Yellow": "yellow", "White": "bright_yellow", "Black": "cyan"}
_BY_SEAT = ("red", "cyan", "green", "magenta")


def seat_style(state: State, seat: int) -> str:
    """Real black or white would vanish on half of all terminals."""
    return f"bold {_BY_SEAT_NAME.get(state.seat_name(seat), _BY_SEAT[seat % len(_BY_SEAT)])}"


def board_text(state: State) -> Text:
    text = Text(no_wrap=True)
    for piece, seat in state.diagram():
        text.append(plain(piece, keep="\n"), None if seat is None else seat_style(state, seat))
    return text


def clock_text(ms: float) -> str:
    """Tenths show in the last ten seconds."""
    if ms < 10_000:
        return f"0:{ms // 100 / 10:04.1f}"
    minutes, seconds = divmod(int(ms // 1000), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def player_line(state: State, seat: int, name: str, to_move: bool, clock_ms: float | None) -> Text:
    width = max(len(state.seat_name(each)) for each in range(state.players))
    return Text.assemble(
        "> " if to_move else "  ",
        (plain(state.seat_name(seat)).ljust(width), seat_style(state, seat)),
        "" if clock_ms is None else (f"  {clock_text(clock_ms):>7}", "bold" if to_move else ""),
        f"  {plain(name)}",
        no_wrap=True,
    )
