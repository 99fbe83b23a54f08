"""What all requests have in common, and the types of their fields."""

from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from .. import constants
from ..names import clean_name

Word = Annotated[str, Field(max_length=200, pattern="^[^\\x00]*$")]  # PostgreSQL's text cannot hold a NUL
Token = Annotated[str, Field(min_length=1, max_length=200)]
Name = Annotated[str, AfterValidator(clean_name)]
Moves = Annotated[list[Word], Field(max_length=constants.MOVES, fail_fast=True)]
RequestId = int | Word


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[: constants.DETAIL_CHARACTERS])


def _tail(text: str) -> str:
    return text.replace("\0", " ").encode()[-constants.LOG_BYTES :].decode(errors="ignore")


Detail = Annotated[str, AfterValidator(_printable)]
LogText = Annotated[str, AfterValidator(_tail)]
Version = Annotated[Word, AfterValidator(_printable)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]  # of a bundle
Offset = Annotated[int, Field(ge=0, le=1 << 40)]


class Role(StrEnum):
    """Who may make a request. `codec.decode_request` checks it, and each value is what it tells the others."""

    ANYONE = ""
    PLAYER = "a worker itself plays no match"
    SIGNED_IN = "a worker and its bots may only play the matches that they are given"
    NON_ENTRANT = "a ladder's entrant plays only in its ladder, and without the book"
    HOUSE = "only the searches of house bots and organisers are stored"
    ORGANISER = "that is for an organiser, whose hello has the admin token"
    WORKER = "that is for a worker, whose hello has the workers' token"


class Request(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    role: ClassVar[Role]
    id: RequestId | None = None

    def __init_subclass__(cls, role: Role | None = None) -> None:
        """Each request declares its role beside its base class. Only a base for other requests has none."""
        if role is not None:
            cls.role = role


class MatchRequest(Request):
    match: Word


class Part(BaseModel):
    """A map inside a request."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)
