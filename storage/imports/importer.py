"""Stores matches from elsewhere. They make no account, and no rating or ladder sees them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from ...records import MatchRecord
from ...records.playing import Seat
from ..read import listing
from ..rows import stored_time
from ..schema import UNDATED_MS, matches, moves, seats
from ..write.bulk import Row
from ..write.journal import ADD_MATCH, ADD_MOVE, ADD_SEAT, seat_rows
from ..write.side_writer import SideWriter
from .duplicates import Candidate, Duplicates
from .ids import id_after

_LONGEST_KEY = 200  # of a player, as in a request
_MATCH_IN_MOVES = 10  # a match's own rows take about as long to write as so many moves


@dataclass(frozen=True)
class StoredBatch:
    imported: int
    duplicates: int
    corrected: int  # the duplicates whose stored text was in the wrong encoding
    clashes: list[tuple[int, str]]  # the index and the id of each record whose id another match has


class _MatchRows(NamedTuple):
    match: Row
    seats: list[Row]
    moves: list[Row]


class Importer:
    """Stores batches of records. Use it inside `writer.alone("import")`, or two could store the same match."""

    def __init__(self, writer: SideWriter, name_key: Callable[[str], str]) -> None:
        self._writer = writer
        self._name_key = name_key
        last = select(func.max(matches.c.started_at_ms)).where(matches.c.started_at_ms < UNDATED_MS)
        self._undated_ms: int = writer.connection.scalar(last) or 2 * UNDATED_MS  # the last undated match's start
        self._last_ids: dict[int, str] = {}  # by start

    def store(
        self, records: Sequence[MatchRecord], encoding: str | None = None, guessed: Collection[str] = ()
    ) -> StoredBatch:
        """Store those of a few hundred records that are new, each whole or not at all.

        Their file was read in the `encoding` that the user gave, or in the code pages that were `guessed`.
        """
        connection = self._writer.connection
        candidates = [Candidate(record, encoding, guessed) for record in records]
        duplicates = Duplicates(connection, candidates)
        self._find_last_ids(records)
        new, garbled, clashes = [], [], []
        for index, candidate in enumerate(candidates):
            if original := duplicates.original_of(candidate):
                if original.garbled:
                    garbled.append((original.match, candidate))
            elif (match := self._id_for(candidate)) in duplicates.taken_ids:
                clashes.append((index, match))
            else:
                duplicates.add(match, candidate.record, candidate.fingerprint)
                new.append(self._rows(match, candidate))
        for part in self._writer.slices("import", new, weight=lambda rows: _MATCH_IN_MOVES + len(rows.moves)):
            ADD_MATCH.write(connection, [rows.match for rows in part])
            ADD_SEAT.write(connection, [row for rows in part for row in rows.seats])
            ADD_MOVE.write(connection, [row for rows in part for row in rows.moves])
        for match, candidate in garbled:
            with self._writer.transaction():
                self._correct(connection, match, candidate)
        connection.rollback()
        return StoredBatch(len(new), len(records) - len(new) - len(clashes), len(garbled), clashes)

    def _find_last_ids(self, records: Sequence[MatchRecord]) -> None:
        """Find the last id at each start. A day may have very many matches, so the last batch's are kept."""
        starts = {ms for record in records if (ms := _ms(record.started_at)) is not None}
        known = {ms: match for ms, match in self._last_ids.items() if ms in starts}
        when = matches.c.started_at_ms
        query = select(when, func.max(matches.c.id)).where(when.in_(starts - known.keys())).group_by(when)
        self._last_ids = known | {row[0]: row[1] for row in self._writer.connection.execute(query)}

    def _id_for(self, candidate: Candidate) -> str:
        """A record that brings no id gets one that sorts after those of the matches with the same start."""
        if (started_ms := _ms(candidate.record.started_at)) is None:
            return candidate.id
        last = self._last_ids.get(started_ms)
        match = id_after(last, candidate.id) if last and not candidate.record.match else candidate.id
        self._last_ids[started_ms] = max(match, last or "")
        return match

    def _correct(self, connection: Connection, match: str, candidate: Candidate) -> None:
        """Replace the garbled tags, names and comments of a stored match."""
        record, this = candidate.record, matches.c.id == match
        tags, detail = connection.execute(select(matches.c.tags, matches.c.detail).where(this)).one()
        head = {"tags": tags | record.tags, "detail": detail if (detail or "").isascii() else record.detail}
        connection.execute(matches.update().where(this).values(**head, fingerprint=candidate.fingerprint))
        for seat, name in enumerate(record.players):
            change = seats.update().values(name=name, player_key=self._player_key(name))
            connection.execute(change.where(seats.c.match_id == match, seats.c.seat == seat))
        for ply, how in enumerate(record.plies):
            if how.comment and not how.comment.isascii():
                change = moves.update().values(comment=how.comment)
                connection.execute(change.where(moves.c.match_id == match, moves.c.ply == ply))

    def _player_key(self, name: str) -> str:
        return self._name_key(name)[:_LONGEST_KEY]

    def _rows(self, match: str, candidate: Candidate) -> _MatchRows:
        record = candidate.record
        if (started_ms := _ms(record.started_at)) is None:
            self._undated_ms += 1
            started_ms = self._undated_ms
        head: Row = {name: getattr(record, name) for name in listing.RECORD_COLUMNS} | {
            "id": match,
            "time": stored_time(record.time, record.times),
            "margin_ms": 0,
            "rulings": {},
            "public": False,
            "started_at_ms": started_ms,
            "ended_at_ms": _ms(record.ended_at),
            "reason": record.reason or "unknown",
            "fingerprint": candidate.fingerprint,
            "imported_ladder": record.ladder,
            "imported_ladder_key": record.ladder and self._name_key(record.ladder),
        }
        seated = [
            Seat(self._player_key(name), name, bot=False, version=version)
            for name, version in zip(record.players, record.versions, strict=True)
        ]
        played: list[Row] = [
            {"match_id": match, "ply": ply, "move": move, **vars(how)}
            for ply, (move, how) in enumerate(zip(record.moves, record.plies, strict=True))
        ]
        return _MatchRows(head, seat_rows(match, seated, started_ms), played)


def _ms(timestamp: str | None) -> int | None:
    if timestamp is None:
        return None
    return (datetime.fromisoformat(timestamp) - listing.EPOCH) // timedelta(milliseconds=1)
