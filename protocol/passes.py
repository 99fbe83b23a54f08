"""The tokens of house bots and of ladders' entrants."""

import hmac

from .names import name_key


def make_pass(admin_token: str, name: str, ladder: str = "") -> str:
    """It follows from the admin token, so nothing is stored, and it gives that token away to nobody."""
    return hmac.new(admin_token.encode(), f"{name_key(ladder)}/{name_key(name)}".encode(), "sha256").hexdigest()
