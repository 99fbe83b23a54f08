"""The tokens of house bots and of ladders' entrants."""

import hmac

from .names import name_key


def make_pass(admin_token: str, name: str, ladder: str = "") -> str:
    """Derive a token from the admin token, so that nothing need be stored. It does not reveal the admin token."""
    return hmac.new(admin_token.encode(), f"{name_key(ladder)}/{name_key(name)}".encode(), "sha256").hexdigest()
