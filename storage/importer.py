"""Stores matches from elsewhere. They make no account, and no rating or ladder sees them."""

from __future__ import annotations

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from sqlalchemy import func, select

from ..records import MatchRecord
from ..records.identity import fingerprint
from ..records.tags import OWN_SITE, occasion
from . import listing
from .bulk import Bulk, Row, as_json
from .journal import ADD_MOVE, ADD_SEAT
from .schema import UNDATED_MS, matches
from .side_writer import SideWriter

T = TypeVar("T")

_ADD_MATCH = Bulk(
    matches.insert(),
    "id game rules_version time margin_ms rated rulings public seed source tags started_at_ms ended_at_ms start "
    "opening scores utilities reason detail at_fault voided fingerprint imported_ladder imported_ladder_key",
)
_SPELLING = str.maketrans("ilo", "89x")  # as in the server's ids, no letter that is misread for a digit


@dataclass(frozen=True)
class Outcome(Generic[T]):
    imported: int
    duplicates: int
    clashes: list[tuple[T, str]]  # those whose id another match has


class Importer:
    """Use it inside `writer.alone("import")`, or two imports could each store the same match."""

    def __init__(self, writer: SideWriter, name_key: Callable[[str], str]) -> None:
        self._writer = writer
        self._name_key = name_key
        last = select(func.max(matches.c.started_at_ms)).where(matches.c.started_at_ms < UNDATED_MS)
        self._undated_ms: int = writer.connection.scalar(last) or 2 * UNDATED_MS

    def store(self, records: Sequence[tuple[T, MatchRecord]]) -> Outcome[T]:
        """A few hundred at most, each with a label of the caller's. Each is stored whole or not at all."""
        connection = self._writer.connection
        prints = [fingerprint(record) for _, record in records]
        ids = [record.match or _new_id(each) for (_, record), each in zip(records, prints, strict=True)]
        known = set(connection.scalars(select(matches.c.fingerprint).where(matches.c.fingerprint.in_(prints))))
        # A match that was played here has no stored fingerprint, but every export of it carries its id.
        named = {*ids, *(occasion(record)["Site"].removeprefix(OWN_SITE) for _, record in records)}
        taken = set()
        for match, imported in connection.execute(
            select(matches.c.id, matches.c.fingerprint).where(matches.c.id.in_(named))
        ).all():
            taken.add(match)
            if imported is None and (stored := listing.match(connection, match)) is not None:
                known.add(fingerprint(stored.record))

        new, clashes = [], []
        for (label, record), match, identity in zip(records, ids, prints, strict=True):
            if identity in known:
                continue
            if match in taken:
                clashes.append((label, match))
                continue
            known.add(identity)
            taken.add(match)
            new.append(self._rows(match, identity, record))
        for _, part in self._writer.slices("import", new, weight=lambda rows: 10 + len(rows[2])):
            _ADD_MATCH.write(connection, [rows[0] for rows in part])
            ADD_SEAT.write(connection, [row for rows in part for row in rows[1]])
            ADD_MOVE.write(connection, [row for rows in part for row in rows[2]])
        connection.rollback()
        return Outcome(len(new), len(records) - len(new) - len(clashes), clashes)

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
        seats = [
            (match, seat, self._name_key(name)[:200], name, False, version, started_ms)
            for seat, (name, version) in enumerate(zip(record.players, record.versions, strict=True))
        ]
        moves = [
            (match, ply, move, how.think_ms, how.lag_ms, how.clock_ms, how.comment, as_json(how.info))
            for ply, (move, how) in enumerate(zip(record.moves, record.plies, strict=True))
        ]
        return head, seats, moves


def _new_id(identity: bytes) -> str:
    """It follows from the match, so a link to an import works in every database that has it."""
    return base64.b32encode(identity).decode()[:12].lower().translate(_SPELLING)


def _ms(timestamp: str | None) -> int | None:
    if timestamp is None:
        return None
    return (datetime.fromisoformat(timestamp) - listing.EPOCH) // timedelta(milliseconds=1)
