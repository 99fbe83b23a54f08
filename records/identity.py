"""Tells a match that is already stored."""

import json
from hashlib import blake2b

from ..games import load_game
from .match import MatchRecord
from .tags import OTHER_NAMES, UNKNOWN, occasion, one_line


def fingerprint(record: MatchRecord) -> bytes:
    """16 bytes, equal for the same game, start, moves, players, event, site, date and round. They are stored."""
    start = record.start
    if start is not None and record.game in OTHER_NAMES.values() and start == load_game(record.game).initial.to_text():
        start = None
    players = [one_line(name) or UNKNOWN for name in record.players]
    facts = [record.game, start, record.moves, players, *occasion(record).values()]
    return blake2b(json.dumps(facts).encode(), digest_size=16).digest()
