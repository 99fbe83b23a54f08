"""What PGN's tags mean, for reading, for writing and for telling duplicates."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime

from ..match import MatchRecord
from ..results import read_scores

ROSTER = ("Event", "Site", "Date", "Round", "White", "Black", "Result")  # the standard's seven tags
PREFACE = "Comment"  # the tag for a comment that comes before the first move
UNKNOWN = "?"
DOUBLE_FORFEIT = "0-0"  # as a result
OWN_SITE = "plyhall:"  # and the match's id

# The games that have a PGN of their own, and what its Variant tag may call them.
USUAL_RULES = ("", "?", "standard", "normal", "classical", "from position", "fromposition")
OTHER_NAMES = {"chess": "chess", "othello": "othello", "reversi": "othello"}

MEANINGFUL = (*ROSTER, "FEN", "SetUp", "Variant", "TimeControl", "Termination", "UTCDate", "UTCTime")
_SPELLINGS = {name.lower(): name for name in MEANINGFUL}
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
_DATE = re.compile(r"([0-9]{4}|\?{4})(?:[-./]([0-9]{1,2}|\?\?)(?:[-./]([0-9]{1,2}|\?\?))?)?")
_TIME_OF_DAY = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]")
_SECONDS = r"([0-9]{1,7}(?:\.[0-9]{1,3})?)"
_TIME_CONTROL = re.compile(rf"(?:([1-9][0-9]{{0,2}}|1000)/)?{_SECONDS}(?:\+{_SECONDS})?")
_MOVE_TIME = re.compile(rf"{_SECONDS}/move")
_RESULTS: dict[tuple[float, ...], str] = {(1, 0): "1-0", (0, 1): "0-1", (0.5, 0.5): "1/2-1/2"}
_TERMINATIONS = {
    None: "unterminated",
    "rules": "normal",
    "resigned": "normal",
    "agreed": "normal",
    "time": "time forfeit",
    "illegal": "rules infraction",
    "crashed": "abandoned",
    "abandoned": "abandoned",
    "adjudicated": "adjudication",
    "aborted": "unterminated",
}
# These are worked out from the record, so that none can contradict it.
_DERIVED = ("FEN", "SetUp", "Variant", "Scores", "Voided", PREFACE)


def spelled_as_usual(name: str) -> str:
    return _SPELLINGS.get(name.lower(), name)


def has_own_pgn(variant: str) -> bool:
    """Whether a Variant tag means chess or Othello."""
    name = variant.strip().lower()
    return name in USUAL_RULES or name in OTHER_NAMES


def one_line(text: str) -> str:
    """Give text single spaces, and replace whatever a database or a PGN reader would stumble on."""
    text = " ".join(text.split())
    return text if text.isprintable() else _CONTROL.sub("\ufffd", text)


def player_tags(game: str, seats: int) -> tuple[str, ...]:
    """Name the tags that hold the players, by seat."""
    if game in ("chess", "othello") and seats == 2:
        return ("White", "Black") if game == "chess" else ("Black", "White")
    return tuple(f"Player{seat + 1}" for seat in range(seats))


def occasion(record: MatchRecord) -> dict[str, str]:
    """Return Event, Site, Date and Round, in PGN's own spelling. A played match's site holds its id."""
    found = {name: one_line(record.tags.get(name, "")) or UNKNOWN for name in ROSTER[:4]}
    if record.source == "played":
        found["Site"] = OWN_SITE + record.match
        if "Event" not in record.tags:
            found["Event"] = one_line(record.ladder or "") or ("Rated match" if record.rated else "Casual match")
        if found["Round"] == UNKNOWN and record.ladder is None:
            found["Round"] = "-"  # there is none
    if found["Date"] == UNKNOWN and record.started_at:
        found["Date"] = record.started_at[:10]
    found["Date"] = _full_date(found["Date"])
    return found


def _full_date(date: str) -> str:
    parts = _DATE.fullmatch("????" if date == UNKNOWN else date)
    return ".".join(part.zfill(2) for part in parts.groups("??")) if parts else date


def started_at(tags: Mapping[str, str]) -> str | None:
    """Read the start, if there is a whole date. Without a time in UTC, it is that day's midnight."""
    for name in ("UTCDate", "Date"):
        parts = _DATE.fullmatch(tags.get(name, ""))
        if parts and parts[3] and "?" not in parts[0]:
            try:
                day = datetime(int(parts[1]), int(parts[2]), int(parts[3])).date()
            except ValueError:
                continue
            time = _TIME_OF_DAY.fullmatch(tags.get("UTCTime", ""))
            return f"{day.isoformat()}T{time[0] if time else '00:00:00'}.000Z"
    return None


def read_time_control(text: str) -> dict[str, int] | None:
    """Read a TimeControl tag. Returns None for one that a record cannot express, such as 40/7200:3600."""
    if (parts := _MOVE_TIME.fullmatch(text)) and float(parts[1]):
        return {"move_ms": _ms(parts[1])}
    if (parts := _TIME_CONTROL.fullmatch(text)) and float(parts[2]):
        period = {"moves": int(parts[1])} if parts[1] else {}
        return {"base_ms": _ms(parts[2]), "increment_ms": _ms(parts[3] or "0"), **period}
    return None


def read_times(
    tags: Mapping[str, str], game: str, seats: int
) -> tuple[dict[str, int] | None, list[dict[str, int]] | None]:
    """Return a record's `time` and `times`. A tag such as WhiteTimeControl gives one player's."""
    common = tags.get("TimeControl", "")
    read = (read_time_control(tags.get(f"{name}TimeControl", common)) for name in player_tags(game, seats))
    times = [each for each in read if each is not None]
    if len(times) < seats:
        return read_time_control(common), None
    return times[0], times if any(each != times[0] for each in times) else None


def write_time_control(time: Mapping[str, int]) -> str:
    if "move_ms" in time:
        return f"{_seconds(time['move_ms'])}/move"
    base, increment = _seconds(time["base_ms"]), f"+{_seconds(time['increment_ms'])}"
    if "moves" not in time:
        return base + increment
    return f"{time['moves']}/{base}{increment if time['increment_ms'] else ''}"


def _ms(seconds: str) -> int:
    return round(1000 * float(seconds))


def _seconds(ms: int) -> str:
    return f"{ms // 1000}.{ms % 1000:03}".rstrip("0").rstrip(".")


def written_tags(record: MatchRecord, start: str | None) -> dict[str, str]:
    tags = occasion(record)
    for name, player in zip(player_tags(record.game, len(record.players)), record.players, strict=True):
        tags[name] = one_line(player) or UNKNOWN
    tags["Result"] = _result(record)
    if record.game != "chess":
        tags["Variant"] = record.game
    if start is not None:
        tags |= {"SetUp": "1", "FEN": start}
    if record.scores is not None and tags["Result"] == "*":
        tags["Scores"] = " ".join(f"{score:g}" for score in record.scores)
    if record.voided:
        tags["Voided"] = "1"
    for name, value in record.tags.items():
        name = spelled_as_usual(re.sub(r"[^A-Za-z0-9_]", "_", name))
        name = name if name[:1].isalpha() else f"Tag{name}"
        if name not in _DERIVED:
            tags.setdefault(name, value)
    for name, time in zip(player_tags(record.game, len(record.players)), record.times or (), strict=False):
        tags.setdefault(f"{name}TimeControl", write_time_control(time))
    if record.time is not None and record.times is None:
        tags.setdefault("TimeControl", write_time_control(record.time))
    if record.source == "played":
        tags |= {name: value for name, value in _played_tags(record) if value and name not in tags}
    return tags


def _played_tags(record: MatchRecord) -> Iterator[tuple[str, str | None]]:
    if record.started_at:
        yield "UTCDate", record.started_at[:10].replace("-", ".")
        yield "UTCTime", record.started_at[11:19]
    if record.time is None:
        yield "TimeControl", "-"
    yield "Termination", _TERMINATIONS.get(record.reason)
    yield "TerminationDetails", record.detail
    for name, version in zip(player_tags(record.game, len(record.players)), record.versions, strict=True):
        yield f"{name}Version", version


def _result(record: MatchRecord) -> str:
    """Write the result, seat 0 first. Othello's is in discs where they are known, with empty squares to the winner."""
    scores = tuple(record.scores or ())
    if not scores and record.tags.get("Result") == DOUBLE_FORFEIT:
        return DOUBLE_FORFEIT
    if record.game == "othello" and scores:
        counted = record.tags.get("Result", "")
        if re.fullmatch(r"[0-9]{1,2}-[0-9]{1,2}", counted) and read_scores(counted, 2) == scores:
            return counted
        if record.reason == "rules" and record.utilities and record.utilities[0] in range(-64, 65, 2):
            black = 32 + int(record.utilities[0]) // 2
            return f"{black}-{64 - black}"
    return _RESULTS.get(scores, "*")
