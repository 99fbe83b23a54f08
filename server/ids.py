"""Random ids, so that servers need never agree on a counter."""

import secrets

_ALPHABET = b"abcdefghjkmnpqrstuvwxyz23456789"  # none that are misread for one another
_LETTERS = (_ALPHABET * 9)[:256]
_UNEVEN = bytes(range(8 * len(_ALPHABET), 256))  # these would favour the first letters


def new_id(length: int = 10) -> str:
    while len(letters := secrets.token_bytes(2 * length).translate(_LETTERS, _UNEVEN)) < length:
        pass
    return letters[:length].decode()
