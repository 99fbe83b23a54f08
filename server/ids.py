"""Random ids, so that servers need never agree on a counter."""

import secrets

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # none that are misread for one another


def new_id(length: int = 10) -> str:
    number, base = secrets.randbelow(len(_ALPHABET) ** length), len(_ALPHABET)
    return "".join(_ALPHABET[number // base**place % base] for place in range(length))
