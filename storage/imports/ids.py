"""The ids of imported matches.

Matches are listed by their start and then by their id, and a file often gives many the same start: a day's midnight.
So an id has a *head* that counts on from the last id at that start, and a *tail* that is a digest of the record.
"""

import base64
from hashlib import blake2b

from ...records import MatchRecord

_HEAD, _TAIL = 7, 5
_SPELLING = str.maketrans("ilo", "89x")  # as in the server's ids, no letter that is misread for a digit
_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"


def own_id(record: MatchRecord) -> str:
    """Return the id that a record has, or the one that it gets if no other match has its start."""
    if record.match:
        return record.match
    digest = blake2b(record.model_dump_json().encode(), digest_size=16).digest()
    return base64.b32encode(digest).decode()[: _HEAD + _TAIL].lower().translate(_SPELLING)


def id_after(last: str, own: str) -> str:
    """Make an id with the tail of `own`, which sorts after `last` if any head does."""
    head = last[:_HEAD].ljust(_HEAD, "0")
    for place in reversed(range(_HEAD)):
        if letter := next((each for each in _LETTERS if each > head[place]), None):
            return (head[:place] + letter).ljust(_HEAD, _LETTERS[0]) + own[_HEAD:]
    return own


def same_tail(one: str, other: str) -> bool:
    return len(one) == len(other) == _HEAD + _TAIL and one[_HEAD:] == other[_HEAD:]
