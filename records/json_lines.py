"""Our own records, one a line. They come from outside, so nothing in them is taken on trust."""

import math
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from ..games import BadPosition, Game, UnknownGame
from ..games.catalog import require_fit_name
from ..games.contract import is_over
from ..games.errors import quoted
from ..games.lines import end_of
from ..games.state import MOST_SEATS
from ..games.time_text import LONGEST_PERIOD
from .imported import ReadMatch, Refusal, loaded_game, refusal, with_rolls_marked
from .match import MatchRecord, PlyRecord, timestamp
from .results import by_rules
from .sizes import LONGEST_JSON_LINE, LONGEST_NAME, LONGEST_TEXT, MOST_PLIES, MOST_TAGS, MOST_TEXT

_ID = re.compile(r"[a-z0-9]{1,32}")
_INFO_BYTES = 1024
# More objects and items than any record has. Counting them is far cheaper than building them.
_MOST_OBJECTS, _MOST_ITEMS = 5 * MOST_PLIES, 50 * MOST_PLIES


def read_json_lines(lines: Iterable[tuple[int, str]], game: Game | None) -> Iterator[ReadMatch | Refusal]:
    begun = False
    for number, line in lines:
        begun = begun or line.lstrip().startswith("{")
        if not begun or not line.strip():
            continue
        try:
            yield _read(number, line, game)
        except Exception as error:
            yield refusal(number, error)


def _read(number: int, line: str, given: Game | None) -> ReadMatch:
    if len(line) > LONGEST_JSON_LINE or line.count("{") > _MOST_OBJECTS or line.count(",") > _MOST_ITEMS:
        raise BadPosition(f"a record has at most {LONGEST_JSON_LINE:,} characters and {MOST_PLIES:,} plies")
    try:
        record = MatchRecord.model_validate_json(line, strict=True)  # which refuses half a surrogate pair
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        place = ".".join(map(str, first["loc"]))
        cause = f"{quoted(place)}: {first['msg']}" if place else first["msg"]
        raise BadPosition(f"this is not a match record ({cause}); export it again as jsonl") from None
    _check_lengths(record)
    _check_texts(record)
    _check_numbers(record)
    for ply in record.plies:
        _check_ply(ply)
    game = loaded_game(record.game, given)
    warning = _check_by_rules(record, game)
    mended: dict[str, object] = {name: _in_utc(name, getattr(record, name)) for name in ("started_at", "ended_at")}
    if game is not None and warning is None:
        mended["plies"] = _checked_rolls(record, game)
    if record.reason is None:
        mended |= {"reason": "unknown", "detail": "It had not ended when it was exported"}
    return ReadMatch(record.model_copy(update=mended), number, 0, warning)


def _require(holds: object, field: str, rule: str) -> None:
    if not holds:
        raise BadPosition(f"{field} must be {rule}")


def _check_lengths(record: MatchRecord) -> None:
    seats, plies = len(record.players), len(record.moves)
    _require(1 <= seats <= MOST_SEATS, "players", f"from 1 to {MOST_SEATS} names")
    for name, by_seat in (("versions", record.versions), ("scores", record.scores), ("utilities", record.utilities)):
        _require(by_seat is None or len(by_seat) == seats, name, "as many as the players")
    _require(plies <= MOST_PLIES, "moves", f"at most {MOST_PLIES:,}")
    _require(len(record.plies) == plies, "plies", "as many as the moves")
    _require(len(record.tags) <= MOST_TAGS + 1, "tags", f"at most {MOST_TAGS}")  # and the comment before move 1
    _require(0 <= record.opening <= plies, "opening", "from 0 to the number of moves")
    _require(record.at_fault is None or 0 <= record.at_fault < seats, "at_fault", "a seat, or null")


def _check_texts(record: MatchRecord) -> None:
    nameless = not record.match and record.source == "import"
    _require(nameless or _ID.fullmatch(record.match), "match", "1 to 32 small letters and digits")
    _require(record.source in ("played", "import"), "source", "played or import")
    _require(record.game and all(record.players), "game and each player", "named")
    texts: dict[str, tuple[int, Iterable[str | None]]] = {
        "game": (LONGEST_NAME, [record.game]),
        "rules_version": (LONGEST_NAME, [record.rules_version]),
        "players": (LONGEST_NAME, record.players),
        "versions": (LONGEST_NAME, record.versions),
        "ladder": (LONGEST_NAME, [record.ladder]),
        "tags": (LONGEST_TEXT, [*record.tags, *record.tags.values()]),
        "start": (LONGEST_TEXT, [record.start]),
        "moves": (LONGEST_TEXT, record.moves),
        "detail": (LONGEST_TEXT, [record.detail]),
        "comment": (LONGEST_TEXT, [ply.comment for ply in record.plies]),
    }
    size = 0
    for name, (longest, values) in texts.items():
        present = list(filter(None, values))
        whole = "".join(present)
        _require("\0" not in whole, name, "free of NUL characters")
        _require(max(map(len, present), default=0) <= longest, name, f"at most {longest:,} characters")
        size += len(whole)
    _require(size <= 2 * MOST_TEXT, "the texts of a record", f"at most {2 * MOST_TEXT:,} characters in all")


def _in_utc(name: str, text: str | None) -> str | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text)
        if moment.tzinfo is not None:
            return timestamp(moment)
    except (ValueError, OverflowError):
        pass
    raise BadPosition(f"{name} must be a time with its zone, as in 2025-01-31T12:00:00.000Z, or null")


def _fits(number: float | None, bits: int = 64) -> bool:
    """Whether a number fits a signed column of so many bits."""
    limit = 2 ** (bits - 1)
    return number is None or -limit <= number < limit


def _check_numbers(record: MatchRecord) -> None:
    _require(_fits(record.seed), "seed", "within 64 bits")
    _require(all(map(_is_plain, record.utilities or ())), "utilities", "finite, and within 64 bits")
    _require(all(score in (0, 0.5, 1) for score in record.scores or ()), "scores", "1, 0.5 or 0")
    _require(record.scores is None or record.reason is not None, "scores", "null while there is no reason")
    for time in record.times or ([] if record.time is None else [record.time]):
        shaped = time.keys() in ({"move_ms"}, {"base_ms", "increment_ms"}, {"base_ms", "increment_ms", "moves"})
        _require(shaped, "time", "{move_ms}, {base_ms, increment_ms}, the same with moves, or null")
        _require(all(ms >= 0 and _fits(ms) for ms in time.values()), "time", "from 0, and within 64 bits")
        _require(1 <= time.get("moves", 1) <= LONGEST_PERIOD, "the moves of a time", f"from 1 to {LONGEST_PERIOD:,}")
    if record.times is not None:
        fits = len(record.times) == len(record.players) and record.times[0] == record.time
        _require(fits, "times", "as many as the players, and begin with `time`")


def _check_ply(ply: PlyRecord) -> None:
    _require(_fits(ply.think_ms) and _fits(ply.clock_ms), "think_ms and clock_ms", "within 64 bits")
    _require(_fits(ply.lag_ms, 32), "lag_ms", "within 32 bits")
    if ply.info is not None:
        flat = all(map(_is_plain, ply.info)) and all(map(_is_plain, ply.info.values()))
        _require(flat, "info", "flat, with finite numbers within 64 bits and no NUL characters")
        # The least that it can take on the wire, so that whatever a server stored comes back.
        size = sum(1 + len(each.encode()) if isinstance(each, str) else 1 for each in (*ply.info, *ply.info.values()))
        _require(size <= _INFO_BYTES, "info", "at most 1 KiB")


def _is_plain(value: object) -> bool:
    if isinstance(value, str):
        return "\0" not in value
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or (isinstance(value, int) and -(2**63) <= value < 2**64)  # as msgpack's integers


def _checked_rolls(record: MatchRecord, game: Game) -> list[PlyRecord]:
    """Return the plies with every outcome marked. A mark may be missing, but not wrong."""
    marked = with_rolls_marked(game, record.start, record.moves, record.plies)
    for number, (given, found) in enumerate(zip(record.plies, marked, strict=True), 1):
        if given.chance and not (game.initial.has_chance and found.chance):
            raise BadPosition(f"move {number} has `chance`, but by the rules no roll is due there")
    return marked


def _check_by_rules(record: MatchRecord, game: Game | None) -> str | None:
    """Replay a record, or return a warning if its rules are not here. So a database can be moved without them."""
    if game is None:
        try:
            require_fit_name(Path(f"{record.game.partition(',')[0]}.py"))
        except UnknownGame:
            raise BadPosition(f"there is no game {quoted(record.game)}, and a game's file cannot define it") from None
        return f"the game {quoted(record.game)} is not loaded, so the moves are stored unchecked; --game FILE loads one"
    _require(game.id == record.game, "game", f"written in full, as {game.id}")
    if game.rules_version != record.rules_version:
        return f"this was played by another version of the rules of {game.name}, so the moves are stored unchecked"
    _require(len(record.players) == game.seats, "players", f"{game.seats} names in {game.id}")
    end = end_of(game.start(record.start), record.moves)
    if record.reason == "rules":
        _require(is_over(end), "reason", "other than rules, since the game is not over after these moves")
        _require(tuple(record.scores or ()) == by_rules(end).scores, "scores", "those that the rules give")
    return None
