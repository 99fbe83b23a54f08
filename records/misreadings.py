"""The other forms in which a database may hold what a file says, so that reading it again stores nothing twice."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from .match import MatchRecord
from .pgn.comments import BLANK
from .pgn.tags import DOUBLE_FORFEIT, one_line

_WESTERN = "cp1252"
# Every code page that the detector can name, and then those that only a user would.
_CODE_PAGES = (
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949, 950)),
    *(f"iso8859-{number}" for number in (2, 4, 5, 6, 7, 8, 13)),
    *("koi8-u", "gb18030", "euc-jp"),
    *("latin-1", "iso8859-15", "cp437", "cp850", "cp852", "mac-roman", "mac-latin2"),
)


@dataclass(frozen=True)
class Recoding:
    """Turns text into what it would have been, had its bytes been read in another code page."""

    written_in: str
    read_as: str
    garbles: bool  # whether the text is right as it is; if not, the other reading is the one to trust

    def __call__(self, text: str) -> str:
        return one_line(text.encode(self.written_in, errors="replace").decode(self.read_as, errors="replace"))


@dataclass(frozen=True)
class Reading:
    record: MatchRecord
    garbled: bool  # whether a match that is stored in this form is to be corrected


def recodings(text: str, given: str | None = None, guessed: Collection[str] = ()) -> Iterator[Recoding]:
    """Yield each other way to read `text`, which was read in the encoding `given`, in one of `guessed`, or as Unicode.

    An encoding that is given overrules every other reading. Without one, only Windows-1252 is overruled, since that is
    what a file is taken for when nothing speaks against it.
    """
    if text.isascii():
        return
    pairs = [(page, _WESTERN) for page in _CODE_PAGES]
    pairs += [(own, page) for own in ([given] if given else guessed) for page in _CODE_PAGES]
    seen = {text}
    for written_in, read_as in pairs:
        try:
            other = text.encode(written_in).decode(read_as, errors="replace" if read_as == _WESTERN else "strict")
        except UnicodeError:
            continue
        if other not in seen:
            seen.add(other)
            yield Recoding(written_in, read_as, garbles=given is not None or read_as == _WESTERN)


def misreadings(record: MatchRecord, given: str | None, guessed: Collection[str]) -> Iterator[Reading]:
    """Yield the record with its text in other code pages, and with a double forfeit taken for castling."""
    text = " ".join([*record.tags.values(), *(ply.comment for ply in record.plies if ply.comment)])
    recoded = [Reading(_recoded(record, each), each.garbles) for each in recodings(text, given, guessed)]
    yield from recoded
    if record.game == "chess" and record.tags.get("Result") == DOUBLE_FORFEIT:
        for each in (record, *(reading.record for reading in recoded)):
            for castling in ("e1g1", "e8g8"):
                castled = each.model_copy(update={"moves": [*each.moves, castling], "plies": [*each.plies, BLANK]})
                yield Reading(castled, garbled=False)


def _recoded(record: MatchRecord, recode: Recoding) -> MatchRecord:
    plies = [
        ply.model_copy(update={"comment": recode(ply.comment)}) if ply.comment and not ply.comment.isascii() else ply
        for ply in record.plies
    ]
    tags = {name: value if value.isascii() else recode(value) for name, value in record.tags.items()}
    return record.model_copy(update={"players": list(map(recode, record.players)), "tags": tags, "plies": plies})
