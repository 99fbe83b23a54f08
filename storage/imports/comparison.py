"""Tells a match that is already stored: it has the same fingerprint, and no particular that the stored one lacks."""

import json
import re
from collections.abc import Iterator
from hashlib import blake2b

from ...games import load_game
from ...records.match import MatchRecord, PlyRecord
from ...records.pgn.comments import in_braces, read_comment, write_score
from ...records.pgn.tags import OTHER_NAMES, OWN_SITE, ROSTER, UNKNOWN, occasion, one_line, written_tags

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
