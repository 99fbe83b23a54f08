"""Shows a tournament's standings and rounds, and the list of tournaments."""

from rich.console import Console
from rich.text import Text

from ...protocol import events, maps
from ...protocol.timecontrol import read_time
from .output import plain, print_json
from .tables import new_table

_SYSTEMS = {"swiss": "Swiss", "round-robin": "round-robin"}


def print_tournament(report: events.Tournament, json: bool = False, every_round: bool = False) -> None:
    """Print the standings, and the last round or `every_round`."""
    if json:
        return print_json(report.model_dump(exclude={"type", "re"}))
    console = Console(highlight=False)
    terms = f"{_SYSTEMS[report.system]}, {report.game}, {report.time}"
    console.print(Text(plain(f"{report.name} ({terms}). {progress_text(report)}"), "bold"))
    if report.standings:
        _print_standings(console, report)
    for number, each in list(enumerate(report.rounds, 1))[0 if every_round else -1 :]:
        table = new_table(f"Round {number}", "", "")
        for pairing in each["pairings"]:
            first, second = (Text(plain(name)) for name in pairing["players"])
            table.add_row(first, _result_text(pairing), second)
        if each["bye"] is not None:
            table.add_row(Text(plain(each["bye"])), "bye")
        console.print("", table)


def progress_text(report: events.Tournament) -> str:
    if report.trouble:
        return f"It is held up: {report.trouble}."
    if report.status == "open":
        return f"It begins when {report.by} starts it."
    if report.status == "running":
        return f"Round {len(report.rounds)} of {report.planned_rounds}."
    return "It has finished." if report.rounds else "It was called off."


def _print_standings(console: Console, report: events.Tournament) -> None:
    buchholz = [">Buchholz"] if report.system == "swiss" else []
    table = new_table(">#", "Player", ">Points", *buchholz, ">S-B", ">Won", ">Drawn", ">Lost")
    for row in report.standings:
        away = report.status != "finished" and not row["here"]
        name = Text.assemble(plain(row["name"]), (" (withdrawn)" if row["withdrawn"] else " (away)" * away, "dim"))
        figures = (row["points"], row["buchholz"], row["sonneborn_berger"], row["wins"], row["draws"], row["losses"])
        table.add_row(str(row["rank"]), name, *(f"{each:g}" for each in figures if each is not None))
    console.print(table)


def _result_text(pairing: maps.TournamentPairing) -> str:
    if pairing["scores"] is None:
        return "playing" if pairing["match"] else "waiting"
    if pairing["voided"]:
        return "void"
    scores = "-".join("½" if each == 0.5 else f"{each:g}" for each in pairing["scores"])
    return f"{scores} by forfeit" if pairing["absent"] else scores


def print_tournaments(listing: events.Tournaments, json: bool) -> None:
    if json:
        return print_json({"tournaments": listing.tournaments})
    if not listing.tournaments:
        return print("There are no tournaments yet. Open one with `plyhall tournament open`.")
    table = new_table("ID", "Name", "System", "Game", "Time", ">Players", "Status")
    for each in listing.tournaments:
        time, system = read_time(each["time"]), _SYSTEMS.get(each["system"], each["system"])
        cells = (each["tournament"], each["name"], system, each["game"], time, each["players"], each["status"])
        table.add_row(*(Text(plain(str(cell))) for cell in cells))
    Console(highlight=False).print(table)
