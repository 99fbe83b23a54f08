"""Gives every table the same look."""

from rich import box
from rich.table import Table


def new_table(*headings: str) -> Table:
    """A heading that begins with > has its column set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        right = heading.startswith(">")
        table.add_column(heading.removeprefix(">"), justify="right" if right else "left", overflow="fold")
    return table
