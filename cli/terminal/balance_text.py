"""A designer's report as text."""

import shutil
import textwrap

from rich.console import Console

from ...bots.balance import wording
from ...bots.balance.report import Report
from .output import plain
from .tables import new_table

_WIDEST = 100


def print_report(report: Report) -> None:
    _print(f"{report.title}. {wording.introduction(report)}")
    for describe in (wording.seats, wording.length, wording.branching, wording.first_moves, wording.deeper_thought):
        section = describe(report)
        print()
        _print(f"{section.title}: {section.finding}")
        if section.rows:
            table = new_table("", f">{section.measure}", ">95% interval", "")
            for row in section.rows:
                found = row.estimate
                figures = (wording.figure(report, found.mean), wording.interval(report, found)) if found else ("", "")
                table.add_row(plain(row.label), *figures, row.remark)
            Console(markup=False, emoji=False, highlight=False).print(table)
    if cautions := wording.cautions(report):
        print()
        for caution in cautions:
            _print(f"- {caution}", indent="  ")


def _print(text: str, indent: str = "") -> None:
    width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
    print(textwrap.fill(plain(text), width, subsequent_indent=indent, break_on_hyphens=False))
