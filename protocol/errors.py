"""Why a request was refused."""

from typing import Literal

Code = Literal[
    "bad_message",
    "bad_protocol",
    "unauthorized",
    "replaced",
    "not_found",
    "not_your_turn",
    "illegal_move",
    "stale_ply",
    "match_over",
    "busy",
    "rate_limited",
    "internal",
]

# Tells apart refusals with one code, where a client can do something about one of them.
Cause = Literal["admin_token", "closed", "no_takebacks", "offline", "same_player", "transfer"]


class Refused(Exception):
    """The server raises this to answer with `error`, and a client raises it on getting that answer."""

    def __init__(self, code: Code, message: str, cause: Cause | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.cause = cause
