import sys
from typing import Annotated

from ...games.errors import quoted
from ...games.text import counted
from ...protocol import requests
from ...records.writing import FORMATS, header, write_match
from .. import filters, options
from ..connect.archive import open_archive, stored_matches
from ..connect.source import Source, with_source
from ..errors import WrongUsage
from ..runtime.event_loop import run
from ..terminal.output import note


@with_source
def command(
    source: Source,
    kind: Annotated[str, options.flag("--format", "|".join(FORMATS), "What to write.")],
    game: filters.Game = None,
    player: filters.Player = None,
    ladder: filters.Ladder = None,
    limit: filters.Limit = None,
) -> None:
    """Write finished matches to standard output, oldest first."""
    chosen = kind.strip().lower()
    if chosen not in FORMATS:
        raise WrongUsage(f"--format is one of {', '.join(FORMATS)}, not {quoted(kind)}")
    query = filters.read(game, player, ladder).model_copy(update={"oldest_first": True})
    run(_export(source, query, limit, chosen))


async def _export(source: Source, query: requests.Matches, limit: int | None, format: str) -> None:
    write = sys.stdout.buffer.write  # so that no platform changes a line's end
    written = running = 0
    async with open_archive(source) as ask:
        write(header(format).encode())
        async for record in stored_matches(ask, query, limit):
            if record.reason is None:  # a copy of it could never be given its result
                running += 1
            else:
                write(write_match(record, format).encode())
                written += 1
    left_out = f" Left out {running:,} still running." if running else ""
    note(f"Exported {counted(written, 'match', 'matches')}.{left_out}")
