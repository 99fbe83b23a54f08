"""Finds which records of a batch the database holds already."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from ...records import MatchRecord
from ...records.misreadings import Reading, misreadings
from ...records.pgn.tags import OWN_SITE, occasion
from ..read import listing
from ..schema import matches
from ..write.bulk import MOST_VARIABLES
from .comparison import Particulars, fingerprint_of, particulars
from .ids import own_id, same_tail


class Candidate:
    """A record that is to be imported, and the readings of it that may be stored, its own first."""

    def __init__(self, record: MatchRecord, encoding: str | None, guessed: Collection[str]) -> None:
        self.record = record
        self.id = own_id(record)
        readings = [Reading(record, garbled=False), *misreadings(record, encoding, guessed)]
        self.readings = [(fingerprint_of(each.record), each) for each in readings]
        self.fingerprint = self.readings[0][0]
        # A stored match keeps its id when its text is corrected, so the id does not tell what a correction will find.
        self.known_by_id = not record.match and (encoding is None or len(readings) == 1)


@dataclass(frozen=True)
class Original:
    """The stored match of which a record is a duplicate."""

    match: str
    garbled: bool = False  # its text was read in the wrong encoding


class Duplicates:
    """What the database holds that one batch of candidates may repeat."""

    def __init__(self, connection: Connection, candidates: Sequence[Candidate]) -> None:
        self._connection = connection
        self._by_fingerprint: defaultdict[bytes, list[str]] = defaultdict(list)
        self._unread: list[str] = []
        self._records: dict[str, MatchRecord] = {}
        self._particulars: dict[str, Particulars] = {}

        heads = select(matches.c.id, matches.c.fingerprint)
        fingerprints = list({fingerprint for each in candidates for fingerprint, _ in each.readings})
        for start in range(0, len(fingerprints), MOST_VARIABLES):
            wanted = matches.c.fingerprint.in_(fingerprints[start : start + MOST_VARIABLES])
            for match, fingerprint in connection.execute(heads.where(wanted)).all():
                self._by_fingerprint[fingerprint].append(match)
                self._unread.append(match)
        # A match that was played here has no stored fingerprint, but every export of it carries its id.
        named = {each.id for each in candidates}
        named |= {occasion(each.record)["Site"].removeprefix(OWN_SITE) for each in candidates}
        taken = connection.execute(heads.where(matches.c.id.in_(named))).all()
        self.taken_ids = {match for match, _ in taken}
        for played in listing.read_each(connection, [match for match, fingerprint in taken if fingerprint is None]):
            self.add(played.summary.match, played.record, fingerprint_of(played.summary))

    def original_of(self, candidate: Candidate) -> Original | None:
        for match in self._by_fingerprint[candidate.fingerprint]:
            if candidate.known_by_id and same_tail(match, candidate.id):  # the very same, so it need not be read
                return Original(match)
        for fingerprint, reading in candidate.readings:
            if alike := self._by_fingerprint[fingerprint]:
                own = particulars(reading.record)
                for match in alike:
                    if own <= self._particulars_of(match):
                        return Original(match, reading.garbled)
        return None

    def add(self, match: str, record: MatchRecord, fingerprint: bytes) -> None:
        """Take note of a record that is stored under the id `match`, or is about to be."""
        self._by_fingerprint[fingerprint].append(match)
        self._records[match] = record
        self.taken_ids.add(match)

    def _particulars_of(self, match: str) -> Particulars:
        """Once one stored match is needed, all that share a fingerprint with the batch are read together."""
        if match in self._records:
            self._particulars[match] = particulars(self._records.pop(match), stored=True)
        elif match not in self._particulars:
            for stored in listing.read_each(self._connection, self._unread):
                self._particulars[stored.summary.match] = particulars(stored.record, stored=True)
        return self._particulars[match]
