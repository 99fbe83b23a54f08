"""The option that overrules the encoding which is found from a file's content."""

from typing import Annotated

import typer

from ..games.errors import quoted
from .errors import WrongUsage

Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as utf-8 or windows-1250.  [default: found from the content]")
]


def read_encoding(name: str | None) -> str | None:
    if name is not None:
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise WrongUsage(f"--encoding: {quoted(name)} is not known; try utf-8, utf-16 or windows-1252") from None
    return name
