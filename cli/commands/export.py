"""plyhall export"""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from ...games.errors import quoted
from ...protocol import requests
from ...records.writing import FORMATS, header, write_match
from .. import filters
from ..connect.archive import open_records, stored_matches
from ..connect.source import Source, with_source
from ..errors import WrongUsage
from ..runtime.event_loop import run
from ..terminal.output import counted, note


@with_source
def command(
    source: Source,
    kind: Annotated[str, typer.Option("--format", metavar="|".join(FORMATS), help="What to write.")],
    game: filters.Game = None,
    player: filters.Player = None,
    ladder: filters.Ladder = None,
    limit: filters.Limit = None,
) -> None:
    """Write finished matches to standard output, oldest first."""
    chosen = kind.strip().lower()
    if chosen not in FORMATS:
        raise WrongUsage(f"--format is one of {', '.join(FORMATS)}, not {quoted(kind)}")
    count, running = run(_export(source, filters.read(game, player, ladder), limit, chosen))
    note(f"Exported {counted(count, 'match', 'matches')}." + f" Left out {running:,} still running." * bool(running))


async def _export(source: Source, query: requests.Matches, limit: int | None, kind: str) -> tuple[int, int]:
    count, running, last = 0, 0, None
    async with open_records(source) as ask:
        if limit is not None:  # begin after the newest that is not wanted
            async for record in stored_matches(ask, query.model_copy(update={"brief": True}), limit + 1):
                count, last = count + 1, record.match
            count, last = 0, last if count > limit else None
        write = sys.stdout.buffer.write  # so that no platform changes a line's end
        write(header(kind).encode())
        async for record in stored_matches(ask, query.model_copy(update={"oldest_first": True, "after": last}), limit):
            if record.reason is None:  # a copy of it could never be given its result
                running += 1
            else:
                write(write_match(record, kind).encode())
                count += 1
    return count, running
