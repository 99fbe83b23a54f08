"""Tells a match that is already stored: it has the same fingerprint, and its particulars agree."""

import json
import re
from hashlib import blake2b

from ..games import load_game
from .comments import in_braces, read_comment
from .match import MatchRecord
from .tags import OTHER_NAMES, OWN_SITE, ROSTER, UNKNOWN, occasion, one_line

Particulars = dict[object, object]

# The tags that the fingerprint or the scores stand for, and those in which two sources of one match often differ.
_NOT_PARTICULAR = re.compile(
    "|".join([*ROSTER, "FEN|SetUp|Variant|Scores|Voided|ECO|NIC|Opening|(Sub)?Variation|PlyCount|Annotator|Source.*"])
)


def fingerprint(record: MatchRecord) -> bytes:
    """16 bytes, equal for the same game, start, moves, players, event, site, date and round. They are stored."""
    start = record.start
    if start is not None and record.game in OTHER_NAMES.values() and start == load_game(record.game).initial.to_text():
        start = None
    players = [one_line(name) or UNKNOWN for name in record.players]
    where = occasion(record)
    if where["Site"].startswith(OWN_SITE):  # which names the match, whether or not an export has its round
        where["Round"] = UNKNOWN
    facts = [record.game, start, record.moves, players, *where.values()]
    return blake2b(json.dumps(facts).encode(), digest_size=16).digest()


def particulars(record: MatchRecord) -> Particulars:
    """What else could tell two matches apart: the result, the other tags, and each move's times, depth and comment.

    Each is in a form that a trip through PGN does not change.
    """
    if occasion(record)["Site"].startswith(OWN_SITE):
        return {}
    found: Particulars = {
        ("tag", name): in_braces(value)
        for name, value in record.tags.items()
        if value.strip("?-. ") and not _NOT_PARTICULAR.fullmatch(name)
    }
    found["scores"] = record.scores
    for number, ply in enumerate(record.plies):
        found[number, "clock"], found[number, "time"] = ply.clock_ms, ply.think_ms
        found[number, "depth"] = (ply.info or {}).get("depth")
        if ply.comment:
            found[number, "comment"] = in_braces(read_comment(ply.comment, white_moved=True).comment or "") or None
    return {name: value for name, value in found.items() if value is not None}


def agree(one: Particulars, other: Particulars) -> bool:
    """One may say more than the other, as an annotated copy does, but neither contradicts the other."""
    return all(other.get(name, value) == value for name, value in one.items())
