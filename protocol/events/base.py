"""What all events have in common, the plain answers, and the types of shared fields."""

from collections.abc import Mapping
from operator import not_
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..maps import Map
from ..timecontrol import TimeControl

View = Map[Mapping[str, object]]
# The seat for which a roll is due. Like the other keys about chance, it is left out even where nulls are kept.
Rolling = Annotated[int | None, Field(exclude_if=lambda seat: seat is None)]
# By seat, and left out unless the match has time odds, or a moves-to-go clock.
Times = Annotated[list[TimeControl] | None, Field(exclude_if=not_)]
MovesToGo = Annotated[list[int | None] | None, Field(exclude_if=not_)]


class Event(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    re: int | str | None = None


class Ok(Event):
    type: Literal["ok"] = "ok"
    challenge: str | None = None
    rated: bool | None = None  # of a challenge


class Error(Event):
    type: Literal["error"] = "error"
    code: str
    message: str
    match: str | None = None
    cause: str | None = None


class Pong(Event):
    type: Literal["pong"] = "pong"
