from rich.console import Console
from rich.text import Text

from ...games import State
from ...games.text import counted
from ...protocol import events, requests
from ...protocol.maps import ExploredMove
from .. import options
from ..connect.archive import ask_once
from ..connect.source import Source, with_source
from ..runtime.event_loop import run
from ..terminal.board import board_text
from ..terminal.output import note, plain, print_json, score_text
from ..terminal.tables import new_table


@with_source
def command(
    source: Source, game: options.GameArgument, position: options.Position = None, json: options.Json = False
) -> None:
    """Show how the stored matches that reached a position went on, and how they ended."""
    rules = options.read_remote_game(game)
    setup = options.read_position(rules, position)
    request = requests.Explore(game=rules.id, start=setup.start, moves=list(setup.moves))
    found = run(ask_once(source, request, events.Explore))
    if not found.complete:
        note("Some finished matches are not counted yet.")
    if json:
        return print_json(found.model_dump(exclude={"type", "re"}))
    _show(setup.state, found)


def _show(state: State, found: events.Explore) -> None:
    console = Console(highlight=False)
    console.print(board_text(state), "", sep="\n")
    if found.games:
        orders = counted(found.move_orders, "move order")
        console.print(f"{counted(found.games, 'match', 'matches')} reached this position, by {orders}.\n")
        names = [plain(state.seat_name(seat)) for seat in range(state.players)]
        heading = "Move" if found.rolling is None else f"{names[found.rolling]} rolls"
        table = new_table(heading, ">Matches", *(f">{name} won" for name in names), ">Drawn")
        total = ExploredMove(move="", written="All", wins=found.wins, games=found.games, draws=found.draws)
        for row in [*found.moves, total]:
            shares = (f"{count / row['games']:.0%}" for count in (*row["wins"], row["draws"]))
            table.add_row(Text(plain(row["written"])), f"{row['games']:,}", *shares)
        table.rows[-1].style = "bold"
        console.print(table)
    else:
        console.print(f"No {'stored' if found.complete else 'counted'} match reached this position.")
    if search := found.search:
        line = " ".join(search["written"])
        whose = state.seat_name(state.turn)
        score = score_text(dict(search), state.players)
        console.print(Text(plain(f"\nSearched to depth {search['depth']}. For {whose}: {score}, {line}", "\n")))
