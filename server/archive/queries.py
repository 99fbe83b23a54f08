"""Answers that change nothing: about stored matches and players.

A record's `plies` are left as they were read, to be parsed one at a time while the answer is packed.
"""

from collections import Counter

import msgpack
import sqlalchemy

from ...games import GameError
from ...games.catalog import game_id, id_or_name
from ...protocol import events, requests
from ...protocol.codec import utf8_in_parts
from ...protocol.errors import Refused
from ...protocol.maps import PlayerResults, Record, SeatPrints
from ...protocol.names import name_key
from ...records.writing import header, write_match
from ...storage.background import in_background
from ...storage.read import listing
from ...storage.read.archive import Archive
from ...storage.read.listing import Filter
from ...storage.rows import StoredMatch
from ..course.authors import wrote
from ..net.connection import Connection
from . import bot_stats

# What anyone may ask, and the archive alone answers, whether or not a server is running.
Query = requests.Record | requests.Matches | requests.Export | requests.Stats

_PAGE_BYTES = 512 << 10


async def answer(archive: Archive, query: Query) -> events.Event:
    """Answer a query, for a server's client or for a command. Raises `Refused`."""
    match query:
        case requests.Record():
            stored = require_found(await archive.match(query.match))
            return events.Record(record=stored.summary.model_dump() | {"plies": stored.plies}, imported=stored.imported)
        case requests.Matches():
            return await archive.read(_page, query)
        case requests.Export():
            return events.Export(text=header(query.format) + await _written(archive, query.match, query.format))
        case requests.Stats():
            return await archive.read(_stats, query)


def require_found(stored: StoredMatch | None) -> StoredMatch:
    if stored is None:
        raise Refused("not_found", "there is no such match")
    return stored


async def _written(archive: Archive, match_id: str, format: str) -> str:
    stored = require_found(await archive.match(match_id, reports=format != "csv"))
    return await in_background(write_match, stored.summary.model_copy(update={"plies": stored.plies}), format)


async def as_json(archive: Archive, match_id: str) -> bytes:
    return await in_background(utf8_in_parts, await _written(archive, match_id, "jsonl"))


def _stats(database: sqlalchemy.Connection, request: requests.Stats) -> events.Stats:
    wanted = _filter(database, request.game, request.name)
    name, reports = bot_stats.summarise(listing.played_as_bot(database, wanted, bot_stats.MATCHES))
    return events.Stats(name=name or request.name, reports=reports)


def _page(database: sqlalchemy.Connection, request: requests.Matches) -> events.Matches:
    """Give a page of records, which is cut short where long matches would make it large."""
    wanted = _filter(database, request.game, request.player, request.ladder)
    past = request.after if request.oldest_first else request.before
    ids = listing.find(database, wanted, past, request.limit + 1, request.oldest_first)
    records: list[Record] = []
    imported, size = [], 0
    for stored in listing.read_each(database, ids[: request.limit], reports=not request.brief):
        fields = stored.summary.model_dump(exclude={"plies"})
        if request.brief and (rolls := stored.plies.rolls()):
            fields["rolls"] = rolls
        size += len(msgpack.packb(fields)) + (0 if request.brief else stored.plies.size())
        if records and size > _PAGE_BYTES:
            break
        records.append(fields if request.brief else fields | {"plies": stored.plies})
        if stored.imported:
            imported.append(stored.summary.match)
    return events.Matches(records=records, more=len(ids) > len(records), imported=imported)


async def player(archive: Archive, name: str, online: bool) -> events.Player:
    """Count wins, draws and losses by game. A ladder's entrant has no account, and is known by its matches."""
    key = name_key(name)
    account = await archive.account(key)
    name_in_matches, scores = await archive.results(key)
    if account is None and name_in_matches is None and not online:
        raise Refused("not_found", "there is no such player")
    shown = account.name if account else name_in_matches or key
    return events.Player(name=shown, online=online, results=await in_background(_by_game, scores))


def _by_game(scores: dict[str, Counter[float]]) -> list[PlayerResults]:
    return [PlayerResults(game=game, wins=n[1], draws=n[0.5], losses=n[0]) for game, n in sorted(scores.items())]


async def log(archive: Archive, match_id: str, asker: Connection) -> events.Log:
    """Give what a bot last printed before it forfeited, to the organiser or its author and to nobody else."""
    stored = require_found(await archive.outline(match_id))
    if not asker.admin and stored.summary.at_fault not in await _own_seats(archive, stored, asker):
        raise Refused("unauthorized", "a log is only for the organiser, and for the author of the bot that forfeited")
    return events.Log(match=match_id, detail=stored.summary.detail, log=await archive.log(match_id) or "")


async def prints(archive: Archive, match_id: str, asker: Connection) -> events.Prints:
    """Give what the asker's own bots printed in a match. An organiser gets that of every seat."""
    stored, seats = require_found(await archive.outline(match_id)), []
    for seat in range(len(stored.seats)) if asker.admin else await _own_seats(archive, stored, asker):
        plies: list[list[int | str]] = [[ply, text] for ply, text in await archive.prints_of(match_id, seat)]
        log = await archive.log(match_id) if seat == stored.summary.at_fault else None
        seats.append(SeatPrints(seat=seat, plies=plies, log=log))
    return events.Prints(match=match_id, seats=seats)


async def _own_seats(archive: Archive, stored: StoredMatch, asker: Connection) -> list[int]:
    return [place for place, seat in enumerate(stored.seats) if await wrote(archive, asker, seat, stored.ladder_key)]


def _filter(database: sqlalchemy.Connection, game: str | None, player: str | None, ladder: str | None = None) -> Filter:
    """Turn a request's names into stored ones. A user's game that is not loaded is still known by its matches."""
    try:
        game = game and id_or_name(game_id(game), game)
    except GameError as error:
        if not listing.find(database, Filter(game), None, 1):
            raise Refused("not_found", str(error)) from None
    return Filter(game, player and name_key(player), ladder and name_key(ladder))
