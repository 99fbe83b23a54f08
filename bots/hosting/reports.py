"""Checks what a thinker sends to its host. A user's code runs in the thinker, so it may send anything at all."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationError

from ...protocol import analysis
from ...protocol.info import Info, clean_info
from ..turn import Answer, BookEntry, Forfeit, ForfeitReason
from .messages import ThinkerReport


class _Part(BaseModel):
    model_config = ConfigDict(strict=True)


class _Answer(_Part):
    move: str
    info: Annotated[Info | None, PlainValidator(clean_info)]
    book_entry: analysis.BookEntry | None


class _Forfeit(_Part):
    reason: ForfeitReason
    detail: str
    log: str
    line: analysis.Line


class _Report(_Part):
    done: bool
    answer: _Answer | None
    forfeit: _Forfeit | None
    misfits: list[str] = []


def decode_report(line: str) -> ThinkerReport:
    """A line that is no report is taken for a forfeit. The thinker is then not `done`, and so will be restarted."""
    try:
        report = _Report.model_validate_json(line)
    except ValidationError:
        return ThinkerReport(False, forfeit=Forfeit("crashed", "its process sent something that is not a move"))
    answer = None
    if (sent := report.answer) is not None:
        answer = Answer(sent.move, sent.info, BookEntry(**dict(sent.book_entry)) if sent.book_entry else None)
    forfeit = Forfeit(**dict(report.forfeit)) if report.forfeit else None
    return ThinkerReport(report.done, answer, forfeit, report.misfits)
