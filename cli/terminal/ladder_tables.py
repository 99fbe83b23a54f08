"""A ladder's results, for the terminal."""

from __future__ import annotations

import sys
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...protocol import events
from ..connect.source import Source
from .output import note, plain, print_json
from .tables import new_table

_ROUGH_UNDER_PAIRS = 50
_MOST_SPELLED_OUT = 3  # pairings
_SHARE_WIDTH = len("100%")
_GAP = 3  # between two columns


def elo_text(elo: float | None, error: float | None) -> str:
    return "" if elo is None else f"{elo:+.0f}" + (f" ± {error:.0f}" if error else "")


def standings_table(report: events.Ladder, most_rows: int | None = None) -> Table:
    if not report.rated:
        return _utility_table(report, most_rows)
    table = new_table(">", "Bot", ">Elo", ">Played", ">Won", ">Drawn", ">Lost", ">Score", ">Forfeits")
    for place, row in enumerate(report.standings[:most_rows], 1):
        counts = (str(row[field]) for field in ("games", "wins", "draws", "losses"))
        share = f"{row['points'] / row['games']:.1%}" if row["games"] else ""
        name = Text.assemble(plain(row["name"]), (" (absent)" * row["absent"], "dim"))
        forfeits = str(sum(row["forfeits"].values()) or "")
        table.add_row(str(place), name, elo_text(row["elo"], row["elo_error"]), *counts, share, forfeits)
    return table


def _utility_table(report: events.Ladder, most_rows: int | None) -> Table:
    table = new_table(">", "Bot", ">Played", ">Mean utility", ">Forfeits")
    for place, row in enumerate(report.standings[:most_rows], 1):
        name = Text.assemble(plain(row["name"]), (" (absent)" * row["absent"], "dim"))
        utility = "" if row["utility"] is None else f"{row['utility']:g}"
        table.add_row(str(place), name, str(row["games"]), utility, str(sum(row["forfeits"].values()) or ""))
    return table


def score_against(report: events.Ladder) -> dict[tuple[str, str], float]:
    """The share of the points that each took from each other."""
    shares: dict[tuple[str, str], float] = {}
    for each in report.pairings:
        share = (each["wins"] + each["draws"] / 2) / (each["wins"] + each["draws"] + each["losses"])
        shares |= {(each["a"], each["b"]): share, (each["b"], each["a"]): 1 - share}
    return shares


def cross_table(report: events.Ladder, width: int) -> Table | None:
    """None if it would not fit, even with the names over it folded. With fixed opponents, only they have columns."""
    names = [row["name"] for row in report.standings]
    columns = [row["name"] for row in report.standings if row["fixed"]] or names
    corner = "Score against"
    widest = (width - max(map(cell_len, (corner, *names)))) // len(columns) - _GAP
    if not report.rated or widest < _SHARE_WIDTH:
        return None
    shares = score_against(report)
    table = new_table(corner)
    for other in columns:
        table.add_column(Text(plain(other)), justify="right", overflow="fold", max_width=widest)
    for name in names:
        cells = (f"{shares[name, other]:.0%}" if (name, other) in shares else "·" for other in columns)
        table.add_row(Text(plain(name)), *cells)
    return table


def test_line(report: events.Ladder) -> str:
    test = report.sprt
    if test is None:
        return ""
    pairs, llr = test["curve"][-1] if test["curve"] else (0, 0)
    lower, upper = test["bounds"]
    name = f"SPRT [{test['elo0']:g}, {test['elo1']:g}]"
    return f"{name}: LLR {llr:+.2f} in ({lower:.2f}, {upper:+.2f}) after {pairs:g} pairs"


def _verdict(report: events.Ladder) -> str:
    test, (pairing, *_) = report.sprt or {}, report.pairings
    a, b, unit = pairing["a"], pairing["b"], "normalised Elo" if test["model"] == "normalised" else "Elo"
    if test["exhausted"]:
        return (
            "No verdict: the bots only repeat matches that the test has counted. "
            "Start a test with a new name, and more openings in --openings FILE."
        )
    if test["verdict"] is None:
        return "No verdict yet: the test needs more pairs."
    near, far = (test["elo1"], test["elo0"]) if test["verdict"] == "H1" else (test["elo0"], test["elo1"])
    word = "passed" if test["verdict"] == "H1" else "failed"
    return f"{test['verdict']}, {word}: the lead of {a} over {b} is nearer to {near:g} than to {far:g} {unit}."


def _pairing_line(each: dict[str, Any]) -> str:
    if each["elo_error"] is not None:
        facts = [f"{elo_text(each['elo'], each['elo_error'])} Elo"]
    else:
        sides = (("at least", each["elo_at_least"]), ("at most", each["elo_at_most"]))
        bounds = " and ".join(f"{words} {bound:+.0f}" for words, bound in sides if bound is not None)
        facts = [f"too one-sided or too even for error bars; with 95% confidence, {bounds} Elo"] if bounds else []
    if each["normalised_error"] is not None:
        facts.append(f"normalised {elo_text(each['normalised_elo'], each['normalised_error'])}")
    if each["los"] is not None:
        facts.append(f"LOS {each['los']:.1%}")
    return f"{each['a']} v {each['b']}: {', '.join([*facts, 'pairs ' + str(each['pentanomial'])])}"


def print_results(report: events.Ladder, source: Source, as_json: bool) -> None:
    if as_json:
        print_json(report.model_dump(exclude={"re", "type", "more", "passes", "forfeits", "faults"}))
    else:
        _print_tables(report)
        sys.stdout.flush()
    pairs = [
        sum(each["pentanomial"]) or (each["wins"] + each["draws"] + each["losses"]) // 2 for each in report.pairings
    ]
    if pairs and min(pairs) < _ROUGH_UNDER_PAIRS:
        note(f"With fewer than {_ROUGH_UNDER_PAIRS} pairs in a pairing, its error bars are rough.")
    if report.repeats and report.rated:
        effect = "The test counts each only once" if report.sprt else "The error bars are wider for it"
        note(f"{report.repeats} of the matches repeated an earlier one move for move. {effect}.")
    if not as_json:
        note(f"To see the matches: {source.command_line('matches', '--ladder', report.name)}")


def _print_tables(report: events.Ladder) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 300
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
    lines += [test_line(report), _verdict(report)] if report.sprt and report.pairings else []
    if lines:
        print("", *map(plain, lines), sep="\n")
