"""plyhall matches"""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ..games.catalog import id_or_name
from ..protocol import Refused, requests
from ..records import MatchRecord
from . import options
from .errors import WrongUsage
from .output import note, plain, print_json
from .records import open_records
from .running import run
from .where import read_where

_PAGE = 100


def command(
    context: typer.Context,
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Only of this game.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only with this player.")] = None,
    ladder: Annotated[str | None, typer.Option(metavar="NAME", help="Only in this ladder.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the newest N.")] = None,
    db: options.Database = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """List stored matches, newest first. With --json, each line is a whole match record."""
    if game is not None:
        game = id_or_name(options.read_stored_game(game), game)
    player, ladder = (name and plain(name.strip())[:200] for name in (player, ladder))
    query = requests.Matches(game=game, player=player, ladder=ladder)
    show = (lambda record: print_json(record.model_dump())) if json else _print_line
    if not run(_list(read_where(context, db, server), query, limit, show)) and not json:
        note("No stored match fits." if game or player or ladder else "No match is stored yet.")


async def _list(
    where: Path | str, query: requests.Matches, limit: int | None, show: Callable[[MatchRecord], None]
) -> int:
    shown, last = 0, None
    async with open_records(where) as ask:
        while shown != limit:
            size = _PAGE if limit is None else min(_PAGE, limit - shown)
            try:
                page = await ask(query.model_copy(update={"before": last, "limit": size}))
            except Refused as refusal:
                if refusal.code == "not_found":
                    raise WrongUsage(f"--game: {refusal}") from None
                raise
            for record in map(MatchRecord.model_validate, page.records):
                show(record)
                shown, last = shown + 1, record.match
            if not page.more:
                break
    return shown


def _print_line(record: MatchRecord) -> None:
    """Not a table that must be measured whole, since an archive may be larger than memory."""
    when = f"{datetime.fromisoformat(record.started_at).astimezone():%Y-%m-%d %H:%M}" if record.started_at else ""
    scores = "–".join("½" if score == 0.5 else f"{score:g}" for score in record.scores or [])
    result = f"{scores} {record.reason or 'running'}".strip()
    players = " v ".join(record.players)
    print(plain(f"{record.match}  {when}  {record.game}  {result:<13} {len(record.moves):>3} plies  {players}"))
