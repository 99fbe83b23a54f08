"""Random ids, so that servers need never agree on a counter."""

import secrets
import time

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # none that are misread for one another
_STEP_S = 2


def new_id(length: int) -> str:
    return _spelled(secrets.randbelow(len(_ALPHABET) ** length), length)


def new_match_id() -> str:
    """Matches that begin together share three letters, so their rows lie together and a commit writes fewer pages."""
    return _spelled(int(time.time()) // _STEP_S, 3) + new_id(7)


def _spelled(number: int, length: int) -> str:
    letters = []
    for _ in range(length):
        number, digit = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[digit])
    return "".join(letters)
