"""Reads whole matches. A page costs the same however large the archive is."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Text, cast, func, null, select, tuple_

from ...records.match import MatchRecord, timestamp
from ...records.playing import Seat
from ..rows import Plies, PlyRow, StoredMatch, time_fields
from ..schema import UNDATED_MS, ladders, matches, moves, seats

# Matches are read a few at a time, so that a reader who stops early has not paid for the rest.
_MATCHES_TOGETHER, _PLIES_TOGETHER = 25, 1_000
_MOST_GAMES = 30  # each seed of a seeded game is one
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PLAYED_HERE = matches.c.fingerprint.is_(None)  # as against imported
RECORD_COLUMNS = [name for name in MatchRecord.model_fields if name in matches.c]  # named alike in a record
# The columns that are named alike in a `StoredMatch`.
_TERMS = ("margin_ms", "rulings", "public", "ladder_key", "fixture", "secret", "tournament", "takebacks")


@dataclass(frozen=True)
class Filter:
    """Which matches to list. A game's bare name stands for it with any options."""

    game: str | None = None
    player_key: str | None = None
    ladder_key: str | None = None


def match(connection: Connection, match_id: str, reports: bool = True) -> StoredMatch | None:
    """Read one match. Without `reports`, its plies have no `comment` or `info`."""
    return next(iter(_load(connection, [match_id], reports)), None)


def outline(connection: Connection, match_id: str) -> StoredMatch | None:
    """Read one match without its moves."""
    return next(iter(_assemble(connection, [match_id], {}, {})), None)


def running(connection: Connection) -> Iterator[StoredMatch]:
    ids = connection.scalars(select(matches.c.id).where(matches.c.reason.is_(None))).all()
    return read_each(connection, ids, reports=False)


def played_as_bot(connection: Connection, wanted: Filter, limit: int) -> Iterator[tuple[StoredMatch, int]]:
    """Of a player's newest matches, yield those that it finished here as a bot, each with its seat."""
    ids = find(connection, wanted, None, limit)
    query = select(matches.c.id, seats.c.seat).join_from(seats, matches)
    query = query.where(matches.c.id.in_(ids), matches.c.reason.is_not(None), ~matches.c.voided, PLAYED_HERE)
    query = query.where(seats.c.bot, seats.c.player_key == wanted.player_key)
    seat_in = {row.id: row.seat for row in connection.execute(query)}
    for stored in read_each(connection, [each for each in ids if each in seat_in]):
        yield stored, seat_in[stored.summary.match]


def read_each(connection: Connection, ids: Sequence[str], reports: bool = True) -> Iterator[StoredMatch]:
    """Yield matches in the order of `ids`, reading each only a little before it is asked for."""
    last_ply = select(func.max(moves.c.ply)).where(moves.c.match_id == matches.c.id).scalar_subquery()
    for start in range(0, len(ids), _MATCHES_TOGETHER):
        some = ids[start : start + _MATCHES_TOGETHER]
        query = select(matches.c.id, last_ply.label("length")).where(matches.c.id.in_(some))
        lengths = {row.id: row.length for row in connection.execute(query)}
        batch: list[str] = []
        plies = 0
        for match_id in some:
            length = lengths.get(match_id) or 0
            if batch and plies + length > _PLIES_TOGETHER:
                yield from _load(connection, batch, reports)
                batch, plies = [], 0
            batch.append(match_id)
            plies += length
        yield from _load(connection, batch, reports)


def find(connection: Connection, wanted: Filter, past: str | None, limit: int, oldest_first: bool = False) -> list[str]:
    """Return the ids of the page after the match `past`. Each query walks one index in order, up to `limit`."""
    when, name = matches.c.started_at_ms, matches.c.id
    conditions: list[ColumnElement[bool]] = []
    if wanted.player_key is not None:
        when, name = seats.c.started_at_ms, seats.c.match_id
        conditions += [seats.c.player_key == wanted.player_key, name == matches.c.id]
    if wanted.ladder_key is not None:
        ours = connection.scalar(select(ladders.c.key).where(ladders.c.key == wanted.ladder_key))
        conditions.append((matches.c.ladder_key if ours else matches.c.imported_ladder_key) == wanted.ladder_key)
    if past is not None:
        edge_ms = connection.scalar(select(matches.c.started_at_ms).where(matches.c.id == past))
        if edge_ms is None:
            return []
        place, edge = tuple_(when, name), tuple_(edge_ms, past, types=[when.type, name.type])
        conditions.append(place > edge if oldest_first else place < edge)
    order = (when, name) if oldest_first else (when.desc(), name.desc())
    # An import may have one name in two seats.
    query = select(when, name).where(*conditions).group_by(when, name).order_by(*order).limit(limit)
    if wanted.game is None:
        return [row[1] for row in connection.execute(query)]
    games = _games(connection, wanted.game) if wanted == Filter(wanted.game) else None
    if games is None:
        return [row[1] for row in connection.execute(query.where(of_game(wanted.game)))]
    found = [tuple(row) for each in games for row in connection.execute(query.where(matches.c.game == each))]
    return [row[1] for row in sorted(found, reverse=not oldest_first)[:limit]]


def of_game(name: str) -> ColumnElement[bool]:
    """Select a game, with any options if it is a bare name. The column is disguised, so that another index is used."""
    if "," in name:
        return matches.c.game + "" == name
    return func.substr(matches.c.game + ",", 1, len(name) + 1) == f"{name},"


def _games(connection: Connection, name: str) -> list[str] | None:
    """Find the stored games that a name stands for by leaping through their index, or None if that takes too long."""
    if "," in name:
        return [name]
    found: list[str] = []
    game: str | None = ""
    for _ in range(_MOST_GAMES):
        if (game := connection.scalar(select(func.min(matches.c.game)).where(matches.c.game > game))) is None:
            return found
        if game.partition(",")[0] == name:
            found.append(game)
    return None


def _load(connection: Connection, ids: Sequence[str], reports: bool) -> list[StoredMatch]:
    played: defaultdict[str, list[str]] = defaultdict(list)
    plies: defaultdict[str, list[PlyRow]] = defaultdict(list)
    notes = (moves.c.comment, cast(moves.c.info, Text)) if reports else (null(), null())
    query = select(*moves.c["match_id", "move", "chance", "think_ms", "lag_ms", "clock_ms"], *notes)
    for row in connection.execute(query.where(moves.c.match_id.in_(ids)).order_by(*moves.primary_key)):
        played[row[0]].append(sys.intern(row[1]))
        plies[row[0]].append(row[2:])
    return _assemble(connection, ids, played, plies)


def _assemble(
    connection: Connection, ids: Sequence[str], played: dict[str, list[str]], plies: dict[str, list[PlyRow]]
) -> list[StoredMatch]:
    heads = select(matches, ladders.c.name.label("ladder")).outerjoin(ladders).where(matches.c.id.in_(ids))
    rows = {row.id: row for row in connection.execute(heads).all()}
    seated: defaultdict[str, list[Seat]] = defaultdict(list)
    for row in connection.execute(select(seats).where(seats.c.match_id.in_(ids)).order_by(*seats.primary_key)).all():
        seated[row.match_id].append(Seat(row.player_key, row.name, row.bot, row.version, row.worker))
    found = [each for each in ids if each in rows]
    return [_stored_match(rows[each], seated[each], played.get(each, []), plies.get(each, [])) for each in found]


def _stored_match(row: Row[Any], seated: list[Seat], played: list[str], plies: list[PlyRow]) -> StoredMatch:
    # Every record is made here, so this is the one place that keeps a bot's thoughts from its opponent.
    if not row.public and row.reason is None:
        plies = [(*ply[:-1], None) for ply in plies]
    fields = {name: getattr(row, name) for name in RECORD_COLUMNS} | {
        **time_fields(row.time),
        "match": row.id,
        "players": [seat.name for seat in seated],
        "versions": [seat.version for seat in seated],
        "ladder": row.ladder or row.imported_ladder,
        "tags": row.tags if row.fixture is None else {"Round": str(row.fixture + 1)},
        "started_at": _timestamp(row.started_at_ms),
        "ended_at": _timestamp(row.ended_at_ms),
        "opening": min(row.opening, len(played)),
    }
    summary = MatchRecord.model_validate(fields | {"moves": played, "plies": []})
    imported = row.fingerprint is not None
    if imported:  # no account here sits in it, whatever its names
        seated = [replace(seat, player_key="") for seat in seated]
    terms = {name: getattr(row, name) for name in _TERMS}
    cut_short = row.opening > len(played)
    return StoredMatch(summary, Plies(plies), tuple(seated), **terms, imported=imported, cut_short=cut_short)


def _timestamp(ms: int | None) -> str | None:
    return None if ms is None or ms < UNDATED_MS else timestamp(EPOCH + timedelta(milliseconds=ms))
