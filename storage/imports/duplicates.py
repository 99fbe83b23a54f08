"""Finds which records are stored already: those with a stored match's fingerprint, and no particular that it lacks."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from sqlalchemy import Connection, select

from ...games import load_game
from ...records import MatchRecord, PlyRecord
from ...records.misreadings import Reading, misreadings
from ...records.pgn.comments import in_braces, read_comment, write_score
from ...records.pgn.tags import OTHER_NAMES, OWN_SITE, ROSTER, UNKNOWN, occasion, one_line, written_tags
from ..read import listing
from ..schema import matches
from ..write.bulk import MOST_VARIABLES
from .ids import own_id, same_tail

Particulars = set[tuple[object, ...]]

# The tags that the fingerprint or the scores stand for, and those that only describe an export.
_NOT_PARTICULAR = re.compile(
    "|".join([*ROSTER[:-1], "FEN|SetUp|Variant|Scores|PlyCount|SourceDate|SourceVersion(Date)?"])
)
_PLAIN_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")  # which say no more than the scores


def fingerprint_of(record: MatchRecord) -> bytes:
    """Digest a match's game, start, moves, players, event, site, date and round. Stored, so it must never change."""
    start = record.start
    if start is not None and record.game in OTHER_NAMES.values() and start == load_game(record.game).initial.to_text():
        start = None
    players = [one_line(name) or UNKNOWN for name in record.players]
    where = occasion(record)
    if where["Site"].startswith(OWN_SITE):  # which names the match, whether or not an export has its round
        where["Round"] = UNKNOWN
    facts = [record.game, start, record.moves, players, *where.values()]
    return blake2b(json.dumps(facts).encode(), digest_size=16).digest()


def particulars(record: MatchRecord, stored: bool = False) -> Particulars:
    """Collect all else that a record says: the result, the other tags, and each move's times, report and comment.

    Each is in a form that a trip through PGN does not change. Those of a `stored` match include what it may have been
    read from, so a record brings nothing new if its own are among them.
    """
    found: Particulars = {
        (name, in_braces(value))
        for name, value in (*record.tags.items(), *written_tags(record, None).items())
        if value.strip("?-. ") and not _NOT_PARTICULAR.fullmatch(name)
    }
    found -= {("Result", in_braces(each)) for each in _PLAIN_RESULTS}
    if record.scores is not None:
        found.add(("scores", *(f"{score:g}" for score in record.scores)))
    white_moved = True if record.game == "chess" else None  # the side does not matter to a comparison
    for number, ply in enumerate(record.plies):
        notes = _notes(ply, white_moved, stored)
        found.update((number, name, value) for name, value in notes if value not in (None, ""))
    return found


def _notes(ply: PlyRecord, white_moved: bool | None, stored: bool) -> Iterator[tuple[str, object]]:
    """Yield what a ply says. A stored comment may hold a time and a score that were not read out of it."""
    unread = read_comment(ply.comment or "", white_moved)
    yield "comment", in_braces(unread.comment or "")
    yield "lag", ply.lag_ms
    for each in (ply, unread):
        yield "clock", each.clock_ms and max(each.clock_ms, 0)
        yield "time", each.think_ms and max(each.think_ms, 0)
        report = dict(each.info or {})
        score, win_in = report.pop("score", None), report.pop("win_in", None)
        yield "score", write_score({"score": score, "win_in": win_in}, white_moved)
        if stored and white_moved and "depth" in report and type(score) is int and score % 100 == 0:
            yield "score", write_score({"score": score // 100}, white_moved)  # ChessBase's centipawns, taken for pawns
        yield from ((name, json.dumps(value, sort_keys=True)) for name, value in report.items())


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
