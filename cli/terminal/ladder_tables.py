"""Prints a ladder's results, and a game's leaderboard."""

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...ladder.plan import moment_text
from ...protocol import events
from ...protocol.maps import HeadToHead, SprtProgress, Standing, score_against
from .output import note, plain, print_json
from .tables import new_table

_ROUGH_UNDER_PAIRS = 50
_MOST_SPELLED_OUT = 3  # pairings
_SHARE_WIDTH = len("100%")
_PIPED_WIDTH = 300
_GAP = 3  # between two columns


def _elo_text(elo: float | None, error: float | None) -> str:
    return "" if elo is None else f"{elo:+.0f}" + (f" ± {error:.0f}" if error else "")


def standings_table(report: events.Ladder, most_rows: int | None = None) -> Table:
    rivals = (">Elo", ">Played", ">Won", ">Drawn", ">Lost", ">Score")
    table = new_table(">", "Bot", *(rivals if report.rated else (">Played", ">Mean utility")), ">Forfeits")
    for place, row in enumerate(report.standings[:most_rows], 1):
        name = Text.assemble(plain(row["name"]), (" (absent)" if row["absent"] else "", "dim"))
        table.add_row(str(place), name, *_figures(row), str(sum(row["forfeits"].values()) or ""))
    return table


def _figures(row: Standing) -> list[str]:
    if "utility" in row:
        return [str(row["games"]), "" if row["utility"] is None else f"{row['utility']:g}"]
    counts = map(str, (row["games"], row["wins"], row["draws"], row["losses"]))
    share = f"{row['points'] / row['games']:.1%}" if row["games"] else ""
    return [_elo_text(row["elo"], row["elo_error"]), *counts, share]


def cross_table(report: events.Ladder, width: int) -> Table | None:
    """Lay out who scored what against whom, or return None if it cannot fit. Any fixed opponents are the columns."""
    names = [row["name"] for row in report.standings]
    columns = [row["name"] for row in report.standings if row["fixed"]] or names
    corner = "Score against"
    widest = (width - max(map(cell_len, (corner, *names)))) // len(columns) - _GAP
    if not report.rated or widest < _SHARE_WIDTH:
        return None
    shares = score_against(report.pairings)
    table = new_table(corner)
    for other in columns:
        table.add_column(Text(plain(other)), justify="right", overflow="fold", max_width=widest)
    for name in names:
        cells = (f"{shares[name, other]:.0%}" if (name, other) in shares else "·" for other in columns)
        table.add_row(Text(plain(name)), *cells)
    return table


def sprt_line(test: SprtProgress) -> str:
    pairs, llr = test["curve"][-1] if test["curve"] else (0, 0)
    lower, upper = test["bounds"]
    name = f"SPRT [{test['elo0']:g}, {test['elo1']:g}]"
    return f"{name}: LLR {llr:+.2f} in ({lower:.2f}, {upper:+.2f}) after {pairs:g} pairs"


def _verdict(test: SprtProgress, pairing: HeadToHead) -> str:
    if test["exhausted"]:
        return (
            "No verdict: the bots only repeat matches that the test has counted. "
            "Start a test with a new name, and more openings in --openings FILE."
        )
    if test["verdict"] is None:
        return "No verdict yet: the test needs more pairs."
    passed, unit = test["verdict"] == "H1", "normalised Elo" if test["model"] == "normalised" else "Elo"
    near, far = (test["elo1"], test["elo0"]) if passed else (test["elo0"], test["elo1"])
    lead = f"the lead of {pairing['a']} over {pairing['b']} is nearer to {near:g} than to {far:g} {unit}"
    return f"{test['verdict']}, {'passed' if passed else 'failed'}: {lead}."


def _pairing_line(each: HeadToHead) -> str:
    if each["elo_error"] is not None:
        facts = [f"{_elo_text(each['elo'], each['elo_error'])} Elo"]
    else:
        sides = (("at least", each["elo_at_least"]), ("at most", each["elo_at_most"]))
        bounds = " and ".join(f"{words} {bound:+.0f}" for words, bound in sides if bound is not None)
        facts = [f"too one-sided or too even for error bars; with 95% confidence, {bounds} Elo"] if bounds else []
    if each["normalised_error"] is not None:
        facts.append(f"normalised {_elo_text(each['normalised_elo'], each['normalised_error'])}")
    if each["los"] is not None:
        facts.append(f"LOS {each['los']:.1%}")
    return f"{each['a']} v {each['b']}: {', '.join([*facts, 'pairs ' + str(each['pentanomial'])])}"


def print_results(report: events.Ladder, matches_command: str, as_json: bool) -> None:
    """Print a ladder's report, with notes on how far to trust it, and the command that lists its matches."""
    if as_json:
        print_json(report.model_dump(exclude={"re", "type", "more", "passes", "forfeits", "faults"}))
    else:
        _print_tables(report)
    pairs = [
        sum(each["pentanomial"]) or (each["wins"] + each["draws"] + each["losses"]) // 2 for each in report.pairings
    ]
    if pairs and min(pairs) < _ROUGH_UNDER_PAIRS:
        note(f"With fewer than {_ROUGH_UNDER_PAIRS} pairs in a pairing, its error bars are rough.")
    if report.repeats and report.rated:
        effect = "The test counts each only once" if report.sprt else "The error bars are wider for it"
        note(f"{report.repeats} of the matches repeated an earlier one move for move. {effect}.")
    if not as_json:
        for line in detached_lines(report):
            note(line)
        note(f"To see the matches: {matches_command}")


def detached_lines(report: events.Ladder) -> list[str]:
    """Say how far a ladder that the server runs has got, and what holds it up."""
    if not report.detached:
        return []
    count = (
        f"{report.games:,}" if report.scheduled is None or report.sprt else f"{report.games:,} of {report.scheduled:,}"
    )
    lines = [f"It is {report.status}, with {count} matches played."]
    if (intake := report.submissions) is not None:
        until = "" if intake["deadline_ms"] is None else f" until {moment_text(intake['deadline_ms'])}"
        lines.append(f"It {'takes' if intake['open'] else 'took'} submissions{until}.")
    return [*lines, *([f"Take note: {report.trouble}."] if report.trouble else [])]


def _print_tables(report: events.Ladder) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(standings_table(report))
    if len(report.standings) > 2 and (table := cross_table(report, console.width)):
        console.print("", table)
    lines = [_pairing_line(each) for each in report.pairings if any(each["pentanomial"])]
    lines = lines if len(lines) <= _MOST_SPELLED_OUT else []
    lines += [
        f"{row['name']} forfeited: {', '.join(f'{count} {reason}' for reason, count in row['forfeits'].items())}"
        for row in report.standings
        if row["forfeits"]
    ]
    if report.sprt and report.pairings:
        lines += [sprt_line(report.sprt), _verdict(report.sprt, report.pairings[0])]
    if lines:
        print("", *map(plain, lines), sep="\n")


def print_leaderboard(board: events.Leaderboard, as_json: bool) -> None:
    if as_json:
        print_json(board.model_dump(include={"game", "standings"}))
    elif not board.standings:
        note(f"No rated match of {board.game} is stored.")
    else:
        table = new_table(">", "Player", "Version", ">Elo", ">Played")
        for place, row in enumerate(board.standings, 1):
            name, version = Text(plain(row["name"])), Text(plain(row["version"] or ""))
            table.add_row(str(place), name, version, _elo_text(row["elo"], row["elo_error"]), str(row["games"]))
        Console().print(table)
