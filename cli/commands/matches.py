from contextlib import suppress
from datetime import datetime

from ...protocol import requests
from ...records import MatchRecord
from .. import filters, options
from ..connect.archive import open_archive, stored_matches
from ..connect.source import Source, with_source
from ..runtime.event_loop import run
from ..terminal.output import note, plain, print_json


@with_source
def command(
    source: Source,
    game: filters.Game = None,
    player: filters.Player = None,
    ladder: filters.Ladder = None,
    limit: filters.Limit = None,
    json: options.Json = False,
) -> None:
    """List stored matches, newest first. With --json, each line is a whole match record."""
    query = filters.read(game, player, ladder).model_copy(update={"brief": not json})
    shown = run(_list(source, query, limit, json))
    if not shown and not json:
        note("No stored match fits." if game or player or ladder else "No match is stored yet.")


async def _list(source: Source, query: requests.Matches, limit: int | None, as_json: bool) -> int:
    shown = 0
    async with open_archive(source) as ask:
        async for record in stored_matches(ask, query, limit):
            if as_json:
                print_json(record.model_dump())
            else:
                _print_line(record)
            shown += 1
    return shown


def _print_line(record: MatchRecord) -> None:
    """Print one match. A table would have to be measured whole, and an archive may be larger than memory."""
    when = (record.started_at or "")[:10]  # an import's day may be one that the system has no local time for
    if record.started_at and record.source == "played":
        with suppress(ValueError, OverflowError, OSError):
            when = f"{datetime.fromisoformat(record.started_at).astimezone():%Y-%m-%d %H:%M}"
    scores = "–".join("½" if score == 0.5 else f"{score:g}" for score in record.scores or [])
    result = f"{scores} {record.reason or 'running'}".strip()
    players = " v ".join(record.players)
    print(plain(f"{record.match}  {when:<16}  {record.game}  {result:<13} {len(record.moves):>3} plies  {players}"))
