"""Random ids, so that servers need never agree on a counter."""

import secrets

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # none that are misread for one another


def new_id(length: int = 10) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))
