"""Prints the organiser's two sheets as CSV: the links to hand out, and the grades."""

import sys

from ...protocol import events
from ...server.course.sheets import link_of, link_sheet
from ..terminal.output import note, print_json
from .admin import Handout


def print_links(handout: Handout, as_json: bool) -> None:
    if "//127." in handout.address or "//localhost" in handout.address:
        note("These links work only on this computer. For others, give --public-url, or serve on --host 0.0.0.0.")
    if as_json:
        print_json({"members": [{**each, "link": link_of(each, handout.address)} for each in handout.members]})
    else:
        _print_csv(link_sheet(handout.members, handout.address))
    for each in handout.notes:
        note(each)


def print_grades(grades: events.Grades) -> None:
    _print_csv(grades.csv)
    for each in grades.notes:
        note(each)


def _print_csv(text: str) -> None:
    """Excel reads UTF-8 only after a byte order mark, which other programs would take for part of a heading."""
    mark = "\ufeff" if not text.isascii() and not sys.stdout.isatty() else ""
    sys.stdout.buffer.write((mark + text).encode())
