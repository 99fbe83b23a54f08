"""plyhall replay"""

from __future__ import annotations

import sys
from itertools import zip_longest
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...games import BrokenGame, GameError, State, UnknownGame, load_game
from ...games.contract import is_over
from ...games.errors import rules_notice
from ...protocol import Refused
from ...protocol.timecontrol import read_time
from ...records import MatchRecord
from .. import options
from ..connect import game_paths
from ..connect.archive import stored_match
from ..connect.source import Source, with_source
from ..errors import Failure
from ..runtime.event_loop import run
from ..terminal.board import board_text, player_line, seat_style
from ..terminal.output import count_text, ms_text, plain, print_json, score_text
from ..terminal.tables import new_table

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


@with_source
def command(
    source: Source,
    match: Annotated[str, typer.Argument(metavar="ID", help="As `plyhall matches` lists it.")],
    game: Annotated[
        str | None, typer.Option("--game", metavar="FILE.py", help="A user's game, if its file has moved.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Step through a stored match with the arrow keys. Outside a terminal, print all of it."""
    record = run(_fetch(source, options.read_match_id(match)))
    if json:
        return print_json(record.model_dump())
    if game is not None:
        options.read_game(game)
    states, notice = _states(record, recall=game is None)
    if states is None:
        return _print_without_rules(record, notice)
    console = Console()
    if sys.stdin.isatty() and console.is_terminal:
        return _step(console, record, states, notice)
    console.width = max(console.width, 120)
    console.print(_position(record, states, len(record.moves)), _moves(record, states, range(len(record.moves)), None))
    console.print(_verdict(record))
    if notice:
        print(plain(notice))


async def _fetch(source: Source, match: str) -> MatchRecord:
    try:
        return await stored_match(source, match)
    except Refused as refusal:
        raise Failure(f"{match}: {refusal}; `{source.command_line('matches')}` lists the stored ones") from None


def _states(record: MatchRecord, recall: bool) -> tuple[list[State] | None, str]:
    """None if the rules at hand cannot show the match; and what there is to say about them."""
    name, game = record.game.partition(",")[0], None
    try:
        if recall:
            game_paths.recall(name, record.rules_version)
        game = load_game(record.game)
        if game.seats != len(record.players):
            raise GameError(f"it now has {game.seats} seats")
        states = game.replay(record.start, record.moves)
        with game.guard():
            for state, move in zip_longest(states, record.moves) if game.file else ():
                board_text(state)
                state.format_move(move) if move else state.seat_name(0)
    except BrokenGame as fault:
        same = game is not None and game.rules_version == record.rules_version
        return None, f"Only the moves are shown, since {fault}." if same else f"{rules_notice(name, fault)} ({fault})"
    except GameError as error:
        advice = f" If you have the file, add --game {name}.py." if isinstance(error, UnknownGame) else ""
        return None, rules_notice(name, error) + advice
    return states, "" if game.rules_version == record.rules_version else rules_notice(name)


def _print_without_rules(record: MatchRecord, notice: str) -> None:
    moves = " ".join(f"{ply}. {move}" for ply, move in enumerate(record.moves, 1))
    for line in (_heading(record), " v ".join(record.players), moves, _verdict(record).plain, notice):
        print(plain(line))


def _heading(record: MatchRecord) -> str:
    ladder = f", ladder {record.ladder}" if record.ladder else ""
    return plain(f"Match {record.match}: {record.game}, {read_time(record.time) or 'no clock'}{ladder}")


def _step(console: Console, record: MatchRecord, states: list[State], notice: str) -> None:
    ply, last = 0, len(record.moves)
    console.set_alt_screen(True)
    try:
        while True:
            position = _position(record, states, ply)
            if notice:
                position = Text("\n").join([*Text(notice, "yellow").wrap(console, console.width), position])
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
    state = states[ply]
    clocks: dict[int, int | None] = {}
    if record.time is not None and "base_ms" in record.time:
        clocks = dict.fromkeys(range(state.players), record.time["base_ms"])
        for before, how in zip(states[record.opening : ply], record.plies[record.opening :], strict=False):
            clocks[before.turn] = how.clock_ms
    lines = [Text(_heading(record), "bold")]
    for seat, name in enumerate(record.players):
        lines.append(player_line(state, seat, name, seat == state.turn and not is_over(state), clocks.get(seat)))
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
            Text(plain(state.seat_name(state.turn)), seat_style(state, state.turn)),
            Text(plain(state.format_move(record.moves[ply]))),
            "opening" if ply < record.opening else "" if how.think_ms is None else ms_text(how.think_ms),
            "" if depth is None else str(depth),
            score_text(info, state.players),
            "" if nodes is None else count_text(nodes),
            f"{hits / probes:.0%}" if probes and hits is not None else "",
            style="reverse" if ply == current else None,
        )
    return table


def _verdict(record: MatchRecord) -> Text:
    return Text(plain(record.detail or "The match is still running."), "bold")
