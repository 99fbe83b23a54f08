"""plyhall savings"""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from decimal import Decimal
from typing import Annotated

import typer

from ...bots.explain.position import MOST_POSITIONS, why_not_opposed
from ...bots.explain.savings import Saving, Savings
from ...bots.explain.tree import DEEPEST, BadTree
from ...games.contract import is_over
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import plain, print_json
from .tree import MostPositions, json_outcome, json_value

_ROW = "{:<32}{:>17}{:>16}  {:>10}  {}"


def command(
    game: options.GameArgument,
    depth: Annotated[int, typer.Option(min=1, max=DEEPEST, metavar="N", help="Search this many plies.")],
    position: options.Position = None,
    most_positions: MostPositions = MOST_POSITIONS,
    json: options.Json = False,
) -> None:
    """Search one position with minimax, then with each improvement in turn, and count the positions that each needs."""
    out = sys.stdout
    with redirect_stdout(sys.stderr):  # whatever a user's game prints
        state = options.read_position(options.read_game(game), position).state
        if why_not := why_not_opposed(state):
            raise WrongUsage(f"alpha-beta would be wrong here: {why_not}; `plyhall tree` explains max^n instead")
        if is_over(state):
            raise WrongUsage("--position: the game is over there, so there is nothing to search")
        savings = Savings(state, depth, most_positions)
        rows: list[Saving] = []
        try:
            for row in savings.measure():
                if not json:
                    if not rows:
                        print(_ROW.format("Search", "Positions", "Against above", "Value", "Move"), file=out)
                    value = "" if row.value is None else savings.tree.show(row.value)
                    move = "" if row.move is None else plain(state.format_move(row.move))
                    change = _change(rows[-1], row) if rows else ""
                    print(_ROW.format(row.label, _count(row), change, value, move).rstrip(), file=out, flush=True)
                rows.append(row)
        except BadTree as error:
            raise Failure(str(error)) from None

    if json:
        steps = [
            {
                "step": row.step,
                "positions": row.positions,
                "estimated": row.estimated,
                "value": row.value and json_value(savings.tree, row.value),
                "outcome": row.value and json_outcome(row.value),
                "move": row.move,
            }
            for row in rows
        ]
        print_json({"depth": depth, "steps": steps})
    if any(row.positions is None for row in rows):
        raise Failure("some searches were too big to finish; give a smaller --depth, or raise --most-positions")


def _count(row: Saving) -> str:
    if row.positions is None:
        return "too many"
    return f"about {_rounded(Decimal(row.positions))}" if row.estimated else f"{row.positions:,}"


def _change(before: Saving, after: Saving) -> str:
    if before.positions is None or after.positions is None:
        return ""
    ratio = Decimal(before.positions) / after.positions
    if ratio >= 2:
        return f"÷ {_rounded(ratio)}"
    return "the same" if ratio == 1 else f"{abs(1 / ratio - 1):.0%} {'fewer' if ratio > 1 else 'more'}"


def _rounded(number: Decimal) -> str:
    """A whole game's tree can be too big for a float."""
    if number >= 10**9:
        return f"10^{number.log10():.0f}"
    return f"{Decimal(f'{number:.2g}'):,f}"
