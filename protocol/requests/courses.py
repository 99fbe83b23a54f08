"""Requests about a class: its roster, what it hands in, and its grades."""

from typing import Annotated, Literal

from pydantic import Field

from .. import constants
from .base import Name, Offset, Part, Request, Role, Word
from .ladders import Moment

FilePath = Annotated[str, Field(min_length=1, max_length=1000, pattern="^[^\\x00]*$")]
Number = Annotated[int, Field(ge=1, le=1_000_000)]


class Member(Part):
    name: Name
    columns: Annotated[dict[Word, Word], Field(max_length=31)] = {}


class Roster(Request, role=Role.ORGANISER):
    type: Literal["roster"] = "roster"
    add: Annotated[list[Member], Field(max_length=2000)] = []
    remove: Annotated[list[Name], Field(max_length=2000)] = []


class ResetToken(Request, role=Role.ORGANISER):
    type: Literal["reset_token"] = "reset_token"
    name: Name


class Upload(Request, role=Role.NON_ENTRANT):
    """One part of some files, which are sent one after another. A later request says what they are."""

    type: Literal["upload"] = "upload"
    upload: Word  # an id that the client has made up
    offset: Offset = 0
    data: Annotated[bytes, Field(max_length=constants.PART_BYTES)]
    ladder: Name | None = None  # for which it is handed in. Only an organiser may leave it out


class File(Part):
    path: FilePath
    size: Offset


class UploadedRequest(Request):
    upload: Word
    files: Annotated[list[File], Field(min_length=1, max_length=constants.UPLOAD_FILES, fail_fast=True)]


class StoreFiles(UploadedRequest, role=Role.ORGANISER):
    type: Literal["store_files"] = "store_files"


class AddGame(UploadedRequest, role=Role.ORGANISER):
    type: Literal["add_game"] = "add_game"
    path: FilePath | None = None  # of the game's file, if that is not plain
    options: Word = ""


class ImportRoster(UploadedRequest, role=Role.ORGANISER):
    type: Literal["import_roster"] = "import_roster"
    address: Word  # at which the members reach the server
    column: Word | None = None
    encoding: Word | None = None


class Submit(UploadedRequest, role=Role.NON_ENTRANT):
    type: Literal["submit"] = "submit"
    ladder: Name
    name: Name | None = None


class AuthorRequest(Request):
    """It is about the asker's own submissions, unless an organiser gives a `name`."""

    ladder: Name
    name: Name | None = None


class Submission(AuthorRequest, role=Role.NON_ENTRANT):
    type: Literal["submission"] = "submission"
    number: Number


class Source(AuthorRequest, role=Role.NON_ENTRANT):
    type: Literal["source"] = "source"
    number: Number
    path: FilePath | None = None


class Progress(AuthorRequest, role=Role.NON_ENTRANT):
    type: Literal["progress"] = "progress"
    version: Word | None = None


class Submissions(Request, role=Role.ORGANISER):
    type: Literal["submissions"] = "submissions"
    ladder: Name


class SetDeadline(Request, role=Role.ORGANISER):
    type: Literal["set_deadline"] = "set_deadline"
    ladder: Name
    name: Name | None = None  # of someone who gets an extension
    deadline_ms: Moment | None = None


class FinalRound(Request, role=Role.ORGANISER):
    type: Literal["final_round"] = "final_round"
    ladder: Name
    name: Name  # of the new ladder
    pairs: Annotated[int, Field(ge=1, le=constants.LADDER_MATCHES)]
    round_robin: bool = False


class Grades(Request, role=Role.ORGANISER):
    type: Literal["grades"] = "grades"
    ladder: Name


class Download(Request, role=Role.ORGANISER):
    type: Literal["download"] = "download"
    ladder: Name
    every_version: bool = False
    offset: Offset = 0
