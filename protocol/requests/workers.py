"""Requests from workers and their bots, and an organiser's about them."""

from typing import Annotated, Literal

from pydantic import Field

from .. import constants
from .base import Detail, Digest, LogText, MatchRequest, Offset, Request, Role, Version, Word
from .ladders import Opening


class Fetch(Request, role=Role.WORKER):
    type: Literal["fetch"] = "fetch"
    files: Digest
    offset: Offset = 0


class CannotRun(Request, role=Role.WORKER):
    type: Literal["cannot_run"] = "cannot_run"
    ladder: Word
    entrant: Word
    detail: Detail


class JobDone(Request, role=Role.WORKER):
    type: Literal["job_done"] = "job_done"
    job: Word
    trouble: Detail | None = None  # why the worker could not do it
    version: Version | None = None  # these three are of a check
    fault: Detail | None = None
    log: LogText | None = None
    openings: Annotated[list[Opening], Field(max_length=constants.LADDER_MATCHES, fail_fast=True)] = []


class LastWords(MatchRequest, role=Role.PLAYER):
    """The answer to the event `overdue`."""

    type: Literal["last_words"] = "last_words"
    overran: bool  # whether the bot itself used up its time
    line: Detail | None = None  # where it was, such as "bot.py, line 7"
    log: LogText | None = None


class Workers(Request, role=Role.ORGANISER):
    type: Literal["workers"] = "workers"


class WorkerToken(Request, role=Role.ORGANISER):
    type: Literal["worker_token"] = "worker_token"
