"""Tokens that are derived from the admin token, so that nothing need be stored. None of them reveals it."""

import hmac
import time

from .names import name_key

LINK_S = 24 * 3600  # a sign-in link is printed, and may end up in a log, so it does not work for long


def make_pass(admin_token: str, name: str, ladder: str = "") -> str:
    """Make the token of a house bot, or of a ladder's local entrant."""
    return _derived(admin_token, f"{name_key(ladder)}/{name_key(name)}")


def make_worker_token(admin_token: str) -> str:
    return _derived(admin_token, "workers")[:40]


def make_organiser_pass(admin_token: str, lasts_s: int = LINK_S) -> str:
    """Make a token that stands in for the admin token until it runs out."""
    return _organiser_pass(admin_token, str(int(time.time()) + lasts_s))


def is_organiser_pass(admin_token: str, token: str) -> bool:
    until_s = token.partition(".")[0]
    return hmac.compare_digest(token.encode(), _organiser_pass(admin_token, until_s).encode()) and (
        int(until_s) > time.time()
    )


def organiser_link(address: str, admin_token: str) -> str:
    return f"{address}/organiser#token={make_organiser_pass(admin_token)}"


def _organiser_pass(admin_token: str, until_s: str) -> str:
    return f"{until_s}.{_derived(admin_token, f'organiser:{until_s}')[:32]}"


def _derived(admin_token: str, purpose: str) -> str:
    return hmac.new(admin_token.encode(), purpose.encode(), "sha256").hexdigest()
