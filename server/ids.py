"""Random ids, so that servers need never agree on a counter."""

import secrets

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # none that are misread for one another


def new_id(length: int = 10) -> str:
    """Draw one random number, and write it in the alphabet. A draw for each letter would be a system call each."""
    number, letters = secrets.randbelow(len(_ALPHABET) ** length), []
    for _ in range(length):
        number, digit = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[digit])
    return "".join(letters)
