"""plyhall replay"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..games import GameError, State, load_game
from ..protocol import Refused, requests
from ..protocol.timecontrol import read_time
from ..records import MatchRecord
from . import options
from .board import board_text, player_line, seat_style
from .errors import Failure
from .output import count_text, ms_text, plain, print_json, score_text
from .records import open_records
from .running import run
from .tables import new_table
from .where import read_where

_FAR = 1 << 30
# Each key with its step. Arrows come as Unix's two escape sequences, and as Windows' two prefixes.
_STEPS = {
    key: step
    for step, letters, unix, windows in (
        (1, "lnf \r\n", "CB", "MP"),
        (-1, "hpb\x7f", "DA", "KH"),
        (-_FAR, "g0", ("H", "1~"), "G"),
        (_FAR, "G$", ("F", "4~"), "O"),
    )
    for key in (
        *letters,
        *(prefix + end for prefix in ("\x1b[", "\x1bO") for end in unix),
        *(prefix + end for prefix in "\xe0\0" for end in windows),
    )
}


def command(
    context: typer.Context,
    match: Annotated[str, typer.Argument(metavar="ID", help="As `plyhall matches` lists it.")],
    db: options.Database = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Step through a stored match with the arrow keys. Outside a terminal, print all of it."""
    record = run(_fetch(read_where(context, db, server), plain(match.strip().lower())[:200]))
    if json:
        return print_json(record.model_dump())
    try:
        states = load_game(record.game).replay(record.start, record.moves)
    except GameError as error:
        raise Failure(f"cannot show this match: {error}. Its record is still there with --json") from None
    console = Console()
    if sys.stdin.isatty() and console.is_terminal:
        return _step(console, record, states)
    console.width = max(console.width, 120)
    console.print(_position(record, states, len(record.moves)), _moves(record, states, range(len(record.moves)), None))
    console.print(_verdict(record))


async def _fetch(where: Path | str, match: str) -> MatchRecord:
    async with open_records(where) as ask:
        try:
            return MatchRecord.model_validate((await ask(requests.Record(match=match))).record)
        except Refused as refusal:
            raise Failure(f"{match}: {refusal}; `plyhall matches` lists the stored ones") from None


def _step(console: Console, record: MatchRecord, states: list[State]) -> None:
    ply, last = 0, len(record.moves)
    console.set_alt_screen(True)
    try:
        while True:
            position = _position(record, states, ply)
            rows = max(3, console.height - position.plain.count("\n") - 6)
            first = max(0, min(ply - (rows + 1) // 2, last - rows))
            with console:  # one write, so that nothing flickers
                console.clear()
                console.print(position, _moves(record, states, range(first, min(last, first + rows)), ply - 1))
                console.print(_verdict(record) if ply == last else "")
                console.print(Text(f"Ply {ply} of {last}.  ← → step   Home End jump   q quit", "dim"), end="")
            keys = typer.getchar()
            while keys:  # a held key can send several at once
                if keys[0] in "qQ" or keys == "\x1b":
                    return
                key = next((key for key in _STEPS if keys.startswith(key)), keys)
                ply = max(0, min(last, ply + _STEPS.get(key, 0)))
                keys = keys[len(key) :]
    finally:
        console.set_alt_screen(False)


def _position(record: MatchRecord, states: list[State], ply: int) -> Text:
    state, time = states[ply], read_time(record.time)
    clocks: dict[int, int | None] = {}
    if record.time is not None and "base_ms" in record.time:
        clocks = dict.fromkeys(range(state.players), record.time["base_ms"])
        for before, how in zip(states[record.opening : ply], record.plies[record.opening :], strict=False):
            clocks[before.turn] = how.clock_ms
    ladder = f", ladder {record.ladder}" if record.ladder else ""
    lines = [Text(plain(f"Match {record.match}: {record.game}, {time or 'no clock'}{ladder}"), "bold")]
    for seat, name in enumerate(record.players):
        lines.append(player_line(state, seat, name, seat == state.turn and not state.is_over(), clocks.get(seat)))
    return Text("\n").join([*lines, Text(), board_text(state), Text()])


def _moves(record: MatchRecord, states: list[State], plies: range, current: int | None) -> Table:
    table = new_table(">Ply", "Seat", "Move", ">Time", ">Depth", ">Score", ">Nodes", ">Table hits")
    for ply in plies:
        state, how = states[ply], record.plies[ply]
        info = how.info or {}
        depth, nodes, hits, probes = (
            value if isinstance(value := info.get(name), int) else None
            for name in ("depth", "nodes", "table_hits", "table_probes")
        )
        table.add_row(
            f"{'> ' if ply == current else ''}{ply + 1}",
            Text(state.seat_name(state.turn), seat_style(state, state.turn)),
            Text(plain(state.format_move(record.moves[ply]))),
            "opening" if ply < record.opening else "" if how.think_ms is None else ms_text(how.think_ms),
            "" if depth is None else str(depth),
            score_text(info),
            "" if nodes is None else count_text(nodes),
            f"{hits / probes:.0%}" if probes and hits is not None else "",
            style="reverse" if ply == current else None,
        )
    return table


def _verdict(record: MatchRecord) -> Text:
    return Text(plain(record.detail or "The match is still running."), "bold")
