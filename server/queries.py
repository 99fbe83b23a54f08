"""Answers about stored matches."""

import msgpack

from ..games import GameError, load_game
from ..protocol import events, requests
from ..protocol.errors import Refused
from ..protocol.names import name_key
from ..storage.archive import Archive, Filter

_PAGE_BYTES = 512 << 10


async def record(archive: Archive, match_id: str) -> events.Record:
    stored = await archive.match(match_id)
    if stored is None:
        raise Refused("not_found", "there is no such match")
    return events.Record(record=stored.record.model_dump())


async def matches(archive: Archive, request: requests.Matches) -> events.Matches:
    """A page, newest first. It is cut short where long matches would make it large."""
    wanted = Filter(
        game=request.game and _game_filter(request.game),
        player_key=request.player and name_key(request.player),
        ladder_key=request.ladder and name_key(request.ladder),
    )
    found = await archive.page(wanted, request.before, request.limit + 1)
    records: list[dict[str, object]] = []
    size = 0
    for each in found[: request.limit]:
        fields = each.model_dump()
        size += len(msgpack.packb(fields))
        if records and size > _PAGE_BYTES:
            break
        records.append(fields)
    return events.Matches(records=records, more=len(found) > len(records))


def _game_filter(spec: str) -> str:
    try:
        game = load_game(spec)
    except GameError as error:
        raise Refused("not_found", str(error)) from None
    return game.id if "," in spec else game.name
