"""Shows a stored match: one ply at a time in a terminal, and otherwise whole."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...games import State
from ...games.contract import chances_of, is_over
from ...games.state import formatted
from ...protocol.analysis import ReviewedPly
from ...protocol.timecontrol import read_time, time_text
from ...records import MatchRecord
from .board import board_text, player_line, seat_style
from .output import count_text, ms_text, plain, ply_text, score_text
from .tables import new_table
from .verdicts import mark_and_style, verdict_text

_ALL_THE_WAY = 1 << 30
_OTHER_ROWS = 6  # of the screen, beside the position and the moves


def _keys(letters: str, unix: list[str], windows: str) -> list[str]:
    """Spell some keys. An arrow comes as one of Unix's two escape sequences, or after one of Windows' two prefixes."""
    escapes = [prefix + end for prefix in ("\x1b[", "\x1bO") for end in unix]
    return [*letters, *escapes, *(prefix + end for prefix in "\xe0\0" for end in windows)]


# How many plies each key moves by.
_STEPS = {
    **dict.fromkeys(_keys("lnf \r\n", unix=["C", "B"], windows="MP"), 1),  # right, down
    **dict.fromkeys(_keys("hpb\x7f", unix=["D", "A"], windows="KH"), -1),  # left, up
    **dict.fromkeys(_keys("g0", unix=["H", "1~"], windows="G"), -_ALL_THE_WAY),  # Home
    **dict.fromkeys(_keys("G$", unix=["F", "4~"], windows="O"), _ALL_THE_WAY),  # End
}


def show_match(record: MatchRecord, states: list[State] | None, notice: str, review: list[ReviewedPly]) -> None:
    """`states` has the state before each move and after the last. Without them, only the moves are shown.

    `review` is empty for a match that has not been analysed.
    """
    if states is None:
        return _print_without_rules(record, notice)
    console, plies = Console(), len(record.moves)
    if sys.stdin.isatty() and console.is_terminal:
        return _step(console, record, states, notice, review)
    console.width = max(console.width, 120)
    console.print(_position(record, states, plies), _moves(record, states, review, range(plies), None))
    for ply, reviewed in enumerate(review):
        if reviewed.verdict:
            console.print(_judgement(record, states, reviewed, ply))
    console.print(_result(record))
    if notice:
        print(plain(notice))


def _print_without_rules(record: MatchRecord, notice: str) -> None:
    plies = enumerate(zip(record.moves, record.plies, strict=True), 1)
    moves = " ".join(f"{ply}. {ply_text(move, how.chance)}" for ply, (move, how) in plies)
    for line in (_heading(record), " v ".join(record.players), moves, _result(record).plain, notice):
        print(plain(line))


def _heading(record: MatchRecord) -> str:
    ladder = f", ladder {record.ladder}" if record.ladder else ""
    time = time_text(read_time(record.time), [read_time(each) for each in record.times or ()])
    return plain(f"Match {record.match}: {record.game}, {time}{ladder}")


def _step(console: Console, record: MatchRecord, states: list[State], notice: str, review: list[ReviewedPly]) -> None:
    ply, last = 0, len(record.moves)
    with _keyboard() as read_keys, console.screen(hide_cursor=False):
        while True:
            _draw(console, record, states, notice, review, ply)
            keys = read_keys()
            while keys:  # a held key can send several at once
                if keys[0] in "qQ\x04" or keys == "\x1b":
                    return
                key = next((key for key in _STEPS if keys.startswith(key)), keys)
                ply = max(0, min(last, ply + _STEPS.get(key, 0)))
                keys = keys.removeprefix(key)


@contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """Give a function that waits for keys. Elsewhere than on Windows, `getchar` loses those typed during a redraw."""
    if sys.platform == "win32":
        yield typer.getchar
        return
    import termios
    import tty

    usual = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield lambda: os.read(sys.stdin.fileno(), 1024).decode(errors="replace") or "q"
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, usual)


def _draw(
    console: Console, record: MatchRecord, states: list[State], notice: str, review: list[ReviewedPly], ply: int
) -> None:
    position, last = _position(record, states, ply), len(record.moves)
    if notice:
        position = Text("\n").join([*Text(notice, "yellow").wrap(console, console.width), position])
    rows = max(3, console.height - position.plain.count("\n") - _OTHER_ROWS - bool(review))
    first = max(0, min(ply - (rows + 1) // 2, last - rows))
    with console:  # one write, so that nothing flickers
        console.clear()
        console.print(position, _moves(record, states, review, range(first, min(last, first + rows)), ply - 1))
        if review:
            console.print(
                _judgement(record, states, review[ply - 1], ply - 1) if ply else "", no_wrap=True, overflow="ellipsis"
            )
        console.print(_result(record) if ply == last else "")
        console.print(Text(f"Ply {ply} of {last}.  ← → step   Home End jump   q quit", "dim"), end="")


def _position(record: MatchRecord, states: list[State], ply: int) -> Text:
    state = states[ply]
    clocks: dict[int, int | None] = {}
    if record.time is not None:
        times = record.times or [record.time] * state.players
        clocks = {seat: time["base_ms"] for seat, time in enumerate(times) if "base_ms" in time}
        for before, how in zip(states[record.opening : ply], record.plies[record.opening :], strict=False):
            if before.turn in clocks and not chances_of(before):
                clocks[before.turn] = how.clock_ms
    lines = [Text(_heading(record), "bold")]
    for seat, name in enumerate(record.players):
        lines.append(player_line(state, seat, name, seat == state.turn and not is_over(state), clocks.get(seat)))
    return Text("\n").join([*lines, Text(), board_text(state), Text()])


def _moves(
    record: MatchRecord, states: list[State], review: list[ReviewedPly], plies: range, current: int | None
) -> Table:
    table = new_table(">Ply", "Seat", "Move", ">Time", ">Depth", ">Score", ">Nodes", ">Table hits")
    for ply in plies:
        state, how = states[ply], record.plies[ply]
        info = how.info or {}
        mark, style = mark_and_style(review[ply]) if review else ("", "")
        counters = {name: value for name, value in info.items() if isinstance(value, int)}
        hits, probes = counters.get("table_hits"), counters.get("table_probes")
        time = "" if how.think_ms is None else ms_text(how.think_ms)
        table.add_row(
            f"{'> ' if ply == current else ''}{ply + 1}",
            Text(plain(state.seat_name(state.turn)), seat_style(state, state.turn)),
            Text(plain(ply_text(formatted(state, record.moves[ply]), bool(chances_of(state)))) + mark, style),
            "opening" if ply < record.opening else time,
            str(counters.get("depth", "")),
            score_text(info, state.players),
            count_text(counters["nodes"]) if "nodes" in counters else "",
            f"{hits / probes:.0%}" if probes and hits is not None else "",
            style="reverse" if ply == current else None,
        )
    return table


def _judgement(record: MatchRecord, states: list[State], reviewed: ReviewedPly, ply: int) -> Text:
    mark, style = mark_and_style(reviewed)
    words = verdict_text(reviewed) or reviewed.note
    return Text(plain(f"{ply + 1}. {formatted(states[ply], record.moves[ply])}{mark}  {words}") if words else "", style)


def _result(record: MatchRecord) -> Text:
    return Text(plain(record.detail or "The match is still running."), "bold")
