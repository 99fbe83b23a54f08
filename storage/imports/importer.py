"""Stores matches from elsewhere. They make no account, and no rating or ladder sees them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from ...records import MatchRecord
from ..read import listing
from ..schema import UNDATED_MS, matches, moves, seats
from ..write.bulk import Bulk, Row, as_json
from ..write.journal import ADD_MOVE, ADD_SEAT
from ..write.side_writer import SideWriter
from .duplicates import Arrival, Duplicates
from .ids import id_after

_ADD_MATCH = Bulk(
    matches.insert(),
    "id game rules_version time margin_ms rated rulings public seed source tags started_at_ms ended_at_ms start "
    "opening scores utilities reason detail at_fault voided fingerprint imported_ladder imported_ladder_key",
)


@dataclass(frozen=True)
class StoredBatch:
    imported: int
    duplicates: int
    corrected: int  # the duplicates whose stored text was in the wrong encoding
    clashes: list[tuple[int, str]]  # the index and the id of each record whose id another match has


class Importer:
    """Use it inside `writer.alone("import")`, or two imports could each store the same match."""

    def __init__(self, writer: SideWriter, name_key: Callable[[str], str]) -> None:
        self._writer = writer
        self._name_key = name_key
        last = select(func.max(matches.c.started_at_ms)).where(matches.c.started_at_ms < UNDATED_MS)
        self._undated_ms: int = writer.connection.scalar(last) or 2 * UNDATED_MS
        self._last_ids: dict[int, str] = {}  # by start

    def store(
        self, records: Sequence[MatchRecord], encoding: str | None = None, guessed: Collection[str] = ()
    ) -> StoredBatch:
        """Store those of a few hundred records that are new, each whole or not at all.

        Their file was read in the `encoding` that the user gave, or in the code pages that were `guessed`.
        """
        connection = self._writer.connection
        arrivals = [Arrival(record, encoding, guessed) for record in records]
        duplicates = Duplicates(connection, arrivals)
        self._find_last_ids(arrivals)
        new, garbled, clashes = [], [], []
        for index, arrival in enumerate(arrivals):
            if original := duplicates.original_of(arrival):
                garbled += [(original.match, arrival)] * original.garbled
            elif (match := self._id_for(arrival)) in duplicates.taken_ids:
                clashes.append((index, match))
            else:
                duplicates.add(match, arrival)
                new.append(self._rows(match, arrival.fingerprint, arrival.record))
        for _, part in self._writer.slices("import", new, weight=lambda rows: 10 + len(rows[2])):
            _ADD_MATCH.write(connection, [rows[0] for rows in part])
            ADD_SEAT.write(connection, [row for rows in part for row in rows[1]])
            ADD_MOVE.write(connection, [row for rows in part for row in rows[2]])
        for match, arrival in garbled:
            with self._writer.transaction():
                self._correct(connection, match, arrival)
        connection.rollback()
        return StoredBatch(len(new), len(records) - len(new) - len(clashes), len(garbled), clashes)

    def _find_last_ids(self, arrivals: Sequence[Arrival]) -> None:
        """Those that the last batch knew are not looked up again, since a day may have very many matches."""
        starts = {ms for each in arrivals if (ms := _ms(each.record.started_at)) is not None}
        known = {ms: match for ms, match in self._last_ids.items() if ms in starts}
        when = matches.c.started_at_ms
        query = select(when, func.max(matches.c.id)).where(when.in_(starts - known.keys())).group_by(when)
        self._last_ids = known | {row[0]: row[1] for row in self._writer.connection.execute(query)}

    def _id_for(self, arrival: Arrival) -> str:
        """One that brings no id is listed after those that have the same start."""
        if (started_ms := _ms(arrival.record.started_at)) is None:
            return arrival.id
        last = self._last_ids.get(started_ms)
        match = id_after(last, arrival.id) if last and not arrival.record.match else arrival.id
        self._last_ids[started_ms] = max(match, last or "")
        return match

    def _correct(self, connection: Connection, match: str, arrival: Arrival) -> None:
        """Replace the garbled tags, names and comments of a stored match."""
        record, this = arrival.record, matches.c.id == match
        tags, detail = connection.execute(select(matches.c.tags, matches.c.detail).where(this)).one()
        head = {"tags": tags | record.tags, "detail": detail if (detail or "").isascii() else record.detail}
        connection.execute(matches.update().where(this).values(**head, fingerprint=arrival.fingerprint))
        for seat, name in enumerate(record.players):
            change = seats.update().values(name=name, player_key=self._player_key(name))
            connection.execute(change.where(seats.c.match_id == match, seats.c.seat == seat))
        for ply, how in enumerate(record.plies):
            if how.comment and not how.comment.isascii():
                change = moves.update().values(comment=how.comment)
                connection.execute(change.where(moves.c.match_id == match, moves.c.ply == ply))

    def _player_key(self, name: str) -> str:
        return self._name_key(name)[:200]

    def _rows(self, match: str, identity: bytes, record: MatchRecord) -> tuple[Row, list[Row], list[Row]]:
        if (started_ms := _ms(record.started_at)) is None:
            started_ms = self._undated_ms = self._undated_ms + 1
        head = (
            *(match, record.game, record.rules_version, as_json(record.time), 0, record.rated, "{}", False),
            *(record.seed, record.source, as_json(record.tags), started_ms, _ms(record.ended_at)),
            *(record.start, record.opening, as_json(record.scores), as_json(record.utilities)),
            *(record.reason or "unknown", record.detail, record.at_fault, record.voided, identity),
            *(record.ladder, record.ladder and self._name_key(record.ladder)),
        )
        seated = [
            (match, seat, self._player_key(name), name, False, version, started_ms)
            for seat, (name, version) in enumerate(zip(record.players, record.versions, strict=True))
        ]
        played = [
            (match, ply, move, how.think_ms, how.lag_ms, how.clock_ms, how.comment, as_json(how.info))
            for ply, (move, how) in enumerate(zip(record.moves, record.plies, strict=True))
        ]
        return head, seated, played


def _ms(timestamp: str | None) -> int | None:
    if timestamp is None:
        return None
    return (datetime.fromisoformat(timestamp) - listing.EPOCH) // timedelta(milliseconds=1)
