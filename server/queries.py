"""Answers that change nothing: about stored matches, players and positions."""

import asyncio
from typing import Any

import msgpack

from ..games import BrokenGame, Game, GameError
from ..games.catalog import game_id, id_or_name
from ..games.contract import open_moves
from ..protocol import events, requests
from ..protocol.errors import Refused
from ..protocol.names import loose_key, name_key
from ..records.writing import header, write_match
from ..storage.archive import Archive
from ..storage.listing import Filter
from ..storage.rows import Seat, StoredMatch
from . import counters
from .connection import Connection, Identity
from .pictures import blank, picture
from .shelf import states_along

_PAGE_BYTES = 512 << 10


async def _stored(archive: Archive, match_id: str) -> StoredMatch:
    stored = await archive.match(match_id)
    if stored is None:
        raise Refused("not_found", "there is no such match")
    return stored


async def record(archive: Archive, match_id: str) -> events.Record:
    stored = await _stored(archive, match_id)
    return events.Record(record=stored.record.model_dump(), imported=stored.imported)


async def export(archive: Archive, request: requests.Export) -> events.Export:
    found = (await _stored(archive, request.match)).record
    return events.Export(text=header(request.format) + write_match(found, request.format))


async def stats(archive: Archive, request: requests.Stats) -> events.Stats:
    wanted = Filter(request.game and await _game_filter(archive, request.game), name_key(request.name))
    played = await archive.reports(wanted, counters.MATCHES)
    name = next((stored.seats[seat].name for stored, seat in played), request.name)
    return events.Stats(name=name, reports=await asyncio.to_thread(counters.summarise, played))


async def matches(archive: Archive, request: requests.Matches) -> events.Matches:
    """A page. It is cut short where long matches would make it large."""
    wanted = Filter(
        game=request.game and await _game_filter(archive, request.game),
        player_key=request.player and name_key(request.player),
        ladder_key=request.ladder and name_key(request.ladder),
    )
    past = request.after if request.oldest_first else request.before
    found = await archive.page(wanted, past, request.limit + 1, request.oldest_first, not request.brief)
    records: list[dict[str, object]] = []
    size = 0
    for each in found[: request.limit]:
        fields = each.record.model_dump(exclude={"plies"} if request.brief else None)
        size += len(msgpack.packb(fields))
        if records and size > _PAGE_BYTES:
            break
        records.append(fields)
    imported = [each.record.match for each in found[: len(records)] if each.imported]
    return events.Matches(records=records, more=len(found) > len(records), imported=imported)


async def player(archive: Archive, name: str, online: bool) -> events.Player:
    """Wins, draws and losses by game. A ladder's entrant has no account, and is known by its matches."""
    key = name_key(name)
    account, counts = await archive.account(key), await archive.results(key)
    if account is None and not counts and not online:
        raise Refused("not_found", "there is no such player")
    rows: dict[str, dict[str, Any]] = {}
    for _, game, score, count in sorted(counts, key=lambda each: each[1]):
        if score is not None:
            row = rows.setdefault(game, {"game": game, "wins": 0, "draws": 0, "losses": 0})
            row["wins" if score == 1 else "draws" if score else "losses"] += count
    shown = account.name if account else counts[0][0] if counts else key
    return events.Player(name=shown, online=online, results=list(rows.values()))


async def log(archive: Archive, match_id: str, asker: Connection) -> events.Log:
    """What a bot last printed before it forfeited: for the organiser and its author, and nobody else."""
    stored = await _stored(archive, match_id)
    at_fault = stored.record.at_fault
    if not (asker.admin or (at_fault is not None and await _is_author(archive, stored, stored.seats[at_fault], asker))):
        raise Refused("unauthorized", "a log is only for the organiser, and for the author of the bot that forfeited")
    return events.Log(match=match_id, detail=stored.record.detail, log=await archive.log(match_id) or "")


async def _is_author(archive: Archive, stored: StoredMatch, seat: Seat, asker: Connection) -> bool:
    ladder = stored.ladder_key and await archive.ladder(stored.ladder_key, whole=False)
    if asker.identity.ladder_key is not None:
        return asker.identity == Identity(seat.player_key, stored.ladder_key)
    if not ladder or not any(each["local"] and each["name"] == seat.name for each in ladder.entrants):
        return asker.identity.key == seat.player_key
    # The organiser ran this bot from a file. Anyone could register its name, so only the roster is believed.
    authors = [each.key for each in await archive.roster() if loose_key(each.name) == loose_key(seat.name)]
    return authors == [asker.identity.key]


def position(game: Game, request: requests.Position) -> events.Position:
    states = states_along(game, request.start, request.moves)
    with game.guard():
        legal = open_moves(states[-1])
    try:
        view = picture(game, states[-1], (states[-2], request.moves[-1]) if request.moves else None)
    except BrokenGame as fault:
        view = blank(game, fault)
    return events.Position(turn=states[-1].turn if legal else None, legal=legal, view=view)


async def _game_filter(archive: Archive, spec: str) -> str:
    """A user's game that is not loaded is still known by its stored matches."""
    try:
        return id_or_name(game_id(spec), spec)
    except GameError as error:
        if await archive.page(Filter(game=spec), None, 1):
            return spec
        raise Refused("not_found", str(error)) from None
