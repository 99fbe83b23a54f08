"""Makes tokens and checks them. The database holds only their digests.

The token of a member of the roster is worked out from the admin token and a random seed, so the organiser can be shown
it again. Such an account's `token_digest` holds the seed, and then the digest of each token that has been shown.
"""

import base64
import hashlib
import hmac
import secrets
from dataclasses import replace

from ..protocol.names import GUEST_PREFIX
from ..storage.rows import Account


def check_token(account: Account, token: str) -> bool:
    """Whether the token is one of the account's."""
    return any(same_secret(token_digest(account.key, token), each) for each in account.token_digest.split())


def same_secret(given: str | None, expected: str) -> bool:
    """Compare two secrets in a time that does not show where they differ."""
    return hmac.compare_digest((given or "").encode(), expected.encode())


def token_digest(key: str, token: str) -> str:
    """A name salts its token. A guest is found by the token alone, which the server made at random."""
    salt = "" if key.startswith(GUEST_PREFIX) else key
    return hashlib.sha256(f"{salt}/{token}".encode()).hexdigest()


def new_token() -> str:
    return _as_token(secrets.token_bytes())


def with_member_token(admin_token: str, account: Account, renew: bool) -> tuple[Account, str]:
    """Work out a member's token, and make the account accept it. With `renew`, its other tokens stop working.

    After the admin token has changed this is another token, and those that were handed out before still work.
    """
    if renew:
        account = replace(account, token_digest=secrets.token_hex())
    seed = account.token_digest.split()[0]
    token = _as_token(hmac.digest(admin_token.encode(), f"member:{seed}".encode(), "sha256"))
    if not check_token(account, token):
        account = replace(account, token_digest=f"{account.token_digest} {token_digest(account.key, token)}")
    return account, token


def _as_token(secret: bytes) -> str:
    """A token has no dash, since one in front would look like an option, or a formula."""
    return base64.urlsafe_b64encode(secret[:24]).decode().replace("-", "x")
