"""Answers about a class: its roster, what it hands in, and its grades."""

from typing import Literal

from .. import maps
from ..maps import Map
from .base import Event


class Roster(Event):
    type: Literal["roster"] = "roster"
    members: list[Map[maps.RosterMember]]
    csv: str | None = None  # these two answer `import_roster`
    notes: list[str] | None = None


class Part(Event):
    type: Literal["part"] = "part"
    data: bytes
    size: int  # of the whole


class StoredFiles(Event):
    type: Literal["stored_files"] = "stored_files"
    files: str


class GameAdded(Event):
    type: Literal["game_added"] = "game_added"
    game: str


class Submission(Event):
    type: Literal["submission"] = "submission"
    submission: Map[maps.SubmittedVersion]
    log: str | None  # the traceback of one that failed
    trouble: str | None = None  # why its check, or its play, has to wait


class Source(Event):
    type: Literal["source"] = "source"
    files: list[Map[maps.ListedFile]]
    path: str
    text: str | None  # None for a file that is not text, or is too long to show


class Submissions(Event):
    type: Literal["submissions"] = "submissions"
    authors: list[Map[maps.Author]]


class Progress(Event):
    type: Literal["progress"] = "progress"
    name: str
    submissions: list[Map[maps.SubmittedVersion]]
    playing: int | None
    deadline_ms: int | None  # this author's own
    refusal: str | None  # why they cannot hand in just now
    standings: list[Map[maps.Standing]]  # of their versions
    ratings: list[Map[maps.RatingPoint]]
    version: str | None  # of which the rest is
    opponents: list[Map[maps.Opponent]]
    matches: list[Map[maps.PlayedMatch]]


class Grades(Event):
    type: Literal["grades"] = "grades"
    csv: str
    notes: list[str]
