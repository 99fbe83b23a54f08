"""The wrong forms in which a database may hold a match, so that importing its file again does not store it twice."""

from __future__ import annotations

from collections.abc import Iterator

from .comments import BLANK
from .match import MatchRecord
from .tags import DOUBLE_FORFEIT, one_line

_CODE_PAGES = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "cp866", "koi8-u"),
    *("iso8859-2", "iso8859-5", "gbk", "big5", "cp932", "euc-jp", "cp949"),
)


def misreadings(record: MatchRecord) -> Iterator[MatchRecord]:
    """With its text taken for Windows-1252, and with a double forfeit taken for castling."""
    garbled = list(_garbled(record))
    yield from garbled
    if record.game == "chess" and record.tags.get("Result") == DOUBLE_FORFEIT:
        for each in (record, *garbled):
            for castling in ("e1g1", "e8g8"):
                yield each.model_copy(update={"moves": [*each.moves, castling], "plies": [*each.plies, BLANK]})


def _garbled(record: MatchRecord) -> Iterator[MatchRecord]:
    text = "".join([*record.tags.values(), *(ply.comment for ply in record.plies if ply.comment)])
    if text.isascii():
        return
    seen = {text}
    for code_page in _CODE_PAGES:
        try:
            misread = text.encode(code_page).decode("cp1252", errors="replace")
        except UnicodeEncodeError:
            continue
        if misread not in seen:
            seen.add(misread)
            yield _from_code_page(record, code_page)


def _from_code_page(record: MatchRecord, code_page: str) -> MatchRecord:
    def misread(text: str) -> str:
        return one_line(text.encode(code_page, errors="replace").decode("cp1252", errors="replace"))

    plies = [ply.model_copy(update={"comment": misread(ply.comment)}) if ply.comment else ply for ply in record.plies]
    tags = {name: misread(value) for name, value in record.tags.items()}
    return record.model_copy(update={"players": list(map(misread, record.players)), "tags": tags, "plies": plies})
