"""Finds which records of a batch the database holds already."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from ...records import MatchRecord
from ...records.misreadings import misreadings
from ...records.pgn.tags import OWN_SITE, occasion
from ..read import listing
from ..schema import matches
from ..write.bulk import MOST_VARIABLES
from .comparison import Particulars, fingerprint_of, particulars
from .ids import own_id, same_tail


class Arrival:
    """A record that is to be imported, and the forms in which it may be stored, its own first."""

    def __init__(self, record: MatchRecord, encoding: str | None, guessed: Collection[str]) -> None:
        self.record = record
        self.id = own_id(record)
        self.fingerprint = fingerprint_of(record)
        forms = misreadings(record, encoding, guessed)
        self.forms = [(self.fingerprint, record, False), *((fingerprint_of(form), form, wrong) for form, wrong in forms)]
        # A stored match keeps its id when its text is corrected, so the id does not tell what a correction will find.
        self.known_by_id = not record.match and (encoding is None or len(self.forms) == 1)


@dataclass(frozen=True)
class Original:
    match: str
    garbled: bool = False  # its text was read in the wrong encoding


class Duplicates:
    def __init__(self, connection: Connection, arrivals: Sequence[Arrival]) -> None:
        self._connection = connection
        self._by_fingerprint: defaultdict[bytes, list[str]] = defaultdict(list)
        self._unread: list[str] = []
        self._records: dict[str, MatchRecord] = {}
        self._particulars: dict[str, Particulars] = {}

        heads = select(matches.c.id, matches.c.fingerprint)
        prints = list({each for arrival in arrivals for each, _, _ in arrival.forms})
        for start in range(0, len(prints), MOST_VARIABLES):
            wanted = matches.c.fingerprint.in_(prints[start : start + MOST_VARIABLES])
            for match, stored in connection.execute(heads.where(wanted)).all():
                self._by_fingerprint[stored].append(match)
                self._unread.append(match)
        # A match that was played here has no stored fingerprint, but every export of it carries its id.
        named = {name for each in arrivals for name in (each.id, occasion(each.record)["Site"].removeprefix(OWN_SITE))}
        taken = connection.execute(heads.where(matches.c.id.in_(named))).all()
        self.taken_ids = {match for match, _ in taken}
        for played in listing.read_each(connection, [match for match, stored in taken if stored is None]):
            self._by_fingerprint[fingerprint_of(played.record)].append(played.record.match)
            self._records[played.record.match] = played.record

    def original_of(self, arrival: Arrival) -> Original | None:
        for match in self._by_fingerprint[arrival.fingerprint]:
            if arrival.known_by_id and same_tail(match, arrival.id):  # the very same, so it need not be read
                return Original(match)
        for identity, form, garbled in arrival.forms:
            if candidates := self._by_fingerprint[identity]:
                own = particulars(form)
                if found := next((match for match in candidates if own <= self._particulars_of(match)), None):
                    return Original(found, garbled)
        return None

    def add(self, match: str, arrival: Arrival) -> None:
        """It is about to be stored under that id."""
        self._by_fingerprint[arrival.fingerprint].append(match)
        self._records[match] = arrival.record
        self.taken_ids.add(match)

    def _particulars_of(self, match: str) -> Particulars:
        """Once one stored match is needed, all that share a fingerprint with the batch are read together."""
        if match in self._records:
            self._particulars[match] = particulars(self._records.pop(match), stored=True)
        elif match not in self._particulars:
            for stored in listing.read_each(self._connection, self._unread):
                self._particulars[stored.record.match] = particulars(stored.record, stored=True)
        return self._particulars[match]
