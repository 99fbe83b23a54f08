import sys
from contextlib import redirect_stdout
from decimal import Decimal
from typing import Annotated

from ...bots.explain.position import MOST_POSITIONS, game_tree, why_not_opposed
from ...bots.explain.savings import Cost, measure_savings, measure_savings_with_chance
from ...bots.explain.tree import DEEPEST, Algorithm
from ...games.state import formatted
from .. import options
from ..errors import Failure, WrongUsage
from ..terminal.output import note, plain, print_json

_ROW = "{:<32}{:>17}{:>16}  {:>10}  {}"


def command(
    game: options.GameArgument,
    depth: Annotated[int, options.number("Search this many plies.", min=1, max=DEEPEST)],
    position: options.Position = None,
    most_positions: options.MostPositions = MOST_POSITIONS,
    json: options.Json = False,
) -> None:
    """Search one position with minimax, then with each improvement in turn, and count the positions that each needs."""
    out = sys.stdout
    with redirect_stdout(sys.stderr):  # whatever a user's game prints
        state = options.read_position_to_search(options.read_game(game), position).state
        if why_not := why_not_opposed(state):
            raise WrongUsage(f"alpha-beta would be wrong here: {why_not}; `plyhall tree` explains max^n instead")
        tree = game_tree(state, depth, Algorithm.MINIMAX)
        if state.has_chance:
            measured = measure_savings_with_chance(state, depth, most_positions, note)
        else:
            measured = measure_savings(state, depth, most_positions)
        costs: dict[str, Cost] = {}
        above = Cost(None)
        for step, label, cost in measured:
            if not json:
                if not costs:
                    print(_ROW.format("Search", "Positions", "Against above", "Value", "Move"), file=out)
                value = "" if cost.value is None else tree.show(cost.value)
                move = "" if cost.move is None else plain(formatted(state, cost.move))
                row = _ROW.format(label, _count(cost), _change(above, cost), value, move)
                print(row.rstrip(), file=out, flush=True)
            costs[step] = above = cost
    if json:
        steps = [
            {
                "step": step,
                "positions": cost.positions,
                "estimated": cost.estimated,
                "value": cost.value and tree.json_value(cost.value),
                "outcome": cost.value and tree.json_outcome(cost.value),
                "move": cost.move,
            }
            for step, cost in costs.items()
        ]
        print_json({"depth": depth, "steps": steps})
    if any(cost.positions is None for cost in costs.values()):
        raise Failure("some searches were too big to finish; give a smaller --depth, or raise --most-positions")


def _count(cost: Cost) -> str:
    if cost.positions is None:
        return "too many"
    return f"about {_rounded(Decimal(cost.positions))}" if cost.estimated else f"{cost.positions:,}"


def _change(before: Cost, after: Cost) -> str:
    if before.positions is None or after.positions is None:
        return ""
    ratio = Decimal(before.positions) / after.positions  # a whole game's tree can be too big for a float
    if ratio >= 2:
        return f"÷ {_rounded(ratio)}"
    return "the same" if ratio == 1 else f"{abs(1 / ratio - 1):.0%} {'fewer' if ratio > 1 else 'more'}"


def _rounded(number: Decimal) -> str:
    return f"10^{number.log10():.0f}" if number >= 10**9 else f"{Decimal(f'{number:.2g}'):,f}"
