"""Events for workers and whoever else starts a ladder's bots, and answers about workers."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from .. import maps
from ..maps import Map
from .base import Event


class Program(BaseModel):
    """A game or a bot, as a command line would name it. Any path in `text` leads into the bundle `files`."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    text: str
    files: str | None = None


class WorkersBot(Program):
    version: str
    token: str


class LadderNeeds(Event):
    type: Literal["ladder_needs"] = "ladder_needs"
    entrants: list[str]
    ladder: str | None = None  # this and the rest are for a worker
    game: Program | None = None
    bots: dict[str, WorkersBot] | None = None


class CheckJob(Event):
    type: Literal["check_job"] = "check_job"
    job: str = ""
    game: Program
    bot: Program
    limit_ms: int  # a move that takes longer would lose on time


class OpeningsJob(Event):
    type: Literal["openings_job"] = "openings_job"
    job: str = ""
    game: Program
    seed: int
    made: list[Map[maps.StoredOpening]]
    wanted: int  # how many more


class Overdue(Event):
    type: Literal["overdue"] = "overdue"
    match: str
    limit_ms: int  # what the bot had for this move


class Workers(Event):
    type: Literal["workers"] = "workers"
    workers: list[Map[maps.ListedWorker]]


class WorkerToken(Event):
    type: Literal["worker_token"] = "worker_token"
    token: str
