"""Derives the position statistics from finished matches.

Positions are spread evenly over their table, so adding a few matches at a time would rewrite a page for each ply.
Many matches are therefore claimed as a batch, and their visits are sorted and written in short transactions. Each
of those also notes the last position written. After a crash the same batch gives the same visits, and the work
goes on past that position, so nothing is counted twice.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from sqlalchemy import ColumnElement, Connection, Insert, Table, bindparam, select, text

from ...games import Game, GameError, load_game
from ...games.digests import digests_along
from ..schema import BEHIND, batch_matches, batches, matches, moves, visits
from ..write.bulk import Bulk, upsert
from ..write.side_writer import SideWriter

# An outcome is the winning seat, or one of these.
DRAWN, UNKNOWN = -1, -2

WIPE = ""  # a batch for this game stands for an order to empty the statistics
BATCH_PLIES = 300_000
_READ_TOGETHER = 200
_VISITS_WIPED_TOGETHER, _MATCHES_WIPED_TOGETHER = 3000, 5000

Progress = Callable[[int], None]  # is told how many matches each batch had
Visit = tuple[bytes, bytes, str, int]  # position, route, move and outcome: the key of the table `visits`


def _add_visits(dialect: str) -> Insert:
    insert = upsert(visits, dialect)
    return insert.on_conflict_do_update(
        index_elements=list(visits.primary_key), set_={"matches": visits.c.matches + insert.excluded.matches}
    )


# The games, with their rules' versions, that have work waiting.
_UNFINISHED = (
    select(matches.c.game, matches.c.rules_version)
    .where(text(BEHIND))
    .union(select(batches.c.game, batches.c.rules_version))
)

_ADD_VISITS = Bulk(_add_visits)
_JOIN_BATCH = Bulk(batch_matches.insert())
_MARK = Bulk(matches.update().where(matches.c.id == bindparam("match_id")))
_DROP_EMPTY = visits.delete().where(visits.c.position == bindparam("place"), visits.c.matches == 0)


def catch_up(writer: SideWriter, on_counted: Progress = lambda _: None, game_id: str | None = None) -> None:
    """Count every match that had finished by now, and stop counting those that were voided.

    The matches of a game whose rules this process lacks stay queued for one that has them.
    """
    with writer.alone("statistics"):
        _finish_wiping(writer)
        for name, rules_version in writer.connection.execute(_UNFINISHED).all():
            try:
                game = load_game(name)
            except GameError:
                continue
            if game.rules_version == rules_version and game_id in (None, name):
                while Batch(writer, game).count(on_counted):
                    pass
        writer.connection.rollback()


def rebuild(writer: SideWriter, on_counted: Progress) -> list[str]:
    """Count every stored match anew. Returns the games whose matches wait for a process that has their rules."""
    start_again(writer)
    catch_up(writer, on_counted)
    return sorted({game for game, _ in writer.connection.execute(_UNFINISHED)})


def start_again(writer: SideWriter) -> None:
    """Have the next `catch_up` empty the statistics, and count every match anew."""
    with writer.alone("statistics"), writer.transaction() as connection:
        connection.execute(batch_matches.delete())
        connection.execute(batches.delete())
        connection.execute(batches.insert().values(game=WIPE, rules_version="", written_to=b""))


def _finish_wiping(writer: SideWriter) -> None:
    connection = writer.connection
    if connection.scalar(select(batches.c.game).where(batches.c.game == WIPE)) is None:
        return
    position = visits.c.position
    while found := connection.scalars(select(position).order_by(position).limit(_VISITS_WIPED_TOGETHER)).all():
        with writer.transaction():
            connection.execute(visits.delete().where(position <= found[-1]))
    last = ""
    counted = select(matches.c.id).where(matches.c.counted).order_by(matches.c.id).limit(_MATCHES_WIPED_TOGETHER)
    while found := connection.scalars(counted.where(matches.c.id > last)).all():
        for part in writer.slices("claim", found):
            _MARK.write(connection, [{"match_id": match, "counted": False} for match in part])
        last = found[-1]
    with writer.transaction():
        connection.execute(batches.delete().where(batches.c.game == WIPE))


class Batch:
    """The matches of one game that are counted together: those of a batch that was left unfinished, or new ones."""

    def __init__(self, writer: SideWriter, game: Game) -> None:
        self._writer = writer
        self._game = game
        self._rules = {"game": game.id, "rules_version": game.rules_version}
        self._changes: defaultdict[Visit, int] = defaultdict(int)  # to each row's count
        self._matches = self._plies = 0

    def _mine(self, table: Table) -> ColumnElement[bool]:
        return (table.c.game == self._game.id) & (table.c.rules_version == self._game.rules_version)

    def count(self, on_counted: Progress) -> bool:
        """Count the batch, and return whether more matches may be waiting."""
        connection = self._writer.connection
        written_to = connection.scalar(select(batches.c.written_to).where(self._mine(batches)))
        if written_to is None:
            more = self._claim()
        else:
            more = True
            claimed = select(batch_matches.c.match_id, batch_matches.c.change).where(self._mine(batch_matches))
            changes = [(match, change) for match, change in connection.execute(claimed)]
            for start in range(0, len(changes), _READ_TOGETHER):
                self._add_up(dict(changes[start : start + _READ_TOGETHER]))
        self._write(written_to or b"")
        with self._writer.transaction():
            connection.execute(batch_matches.delete().where(self._mine(batch_matches)))
            connection.execute(batches.delete().where(self._mine(batches)))
        on_counted(self._matches)
        return more

    def _claim(self) -> bool:
        """Take queued matches into a new batch until it is full, and return whether more may be waiting."""
        with self._writer.transaction() as connection:
            connection.execute(batches.insert().values(**self._rules, written_to=b""))
        queue = select(matches.c.id, matches.c.counted).where(text(BEHIND), self._mine(matches))
        seen: set[str] = set()
        while self._plies < BATCH_PLIES:
            found = connection.execute(queue.order_by(matches.c.started_at_ms).limit(_READ_TOGETHER)).all()
            # One that was voided since it joined this batch must wait for the next.
            changes = {match: -1 if counted else 1 for match, counted in found if match not in seen}
            seen.update(changes)
            for part in self._writer.slices("claim", list(changes)):
                _MARK.write(connection, [{"match_id": each, "counted": changes[each] > 0} for each in part])
                joined = [{"match_id": each, "change": changes[each], **self._rules} for each in part]
                _JOIN_BATCH.write(connection, joined)
            self._add_up(changes)
            if len(changes) < _READ_TOGETHER:
                return len(changes) < len(found)
        return True

    def _add_up(self, changes: dict[str, int]) -> None:
        """Add the visits of some matches in memory, each match with its change of 1 or -1."""
        for match, start, played, outcome in _read_matches(self._writer.connection, list(changes)):
            self._writer.on_step()
            for visit in _visits(self._game, start, played, outcome):
                self._changes[visit] += changes[match]
            self._plies += len(played) + 1
        self._matches += len(changes)

    def _write(self, written_to: bytes) -> None:
        """Write the changes to the positions after `written_to`, in order."""
        connection, position_of = self._writer.connection, itemgetter(0)
        unwritten = sorted((visit for visit in self._changes if position_of(visit) > written_to), key=position_of)
        note_progress = batches.update().where(self._mine(batches))
        for part in self._writer.slices("visits", unwritten, group=position_of):
            changes = [self._changes[visit] for visit in part]
            rows = [
                {"position": position, "route": route, "move": move, "outcome": outcome, "matches": change}
                for (position, route, move, outcome), change in zip(part, changes, strict=True)
            ]
            _ADD_VISITS.write(connection, rows)
            if emptied := {position_of(visit) for visit, change in zip(part, changes, strict=True) if change <= 0}:
                connection.execute(_DROP_EMPTY, [{"place": each} for each in emptied])
            connection.execute(note_progress, {"written_to": position_of(part[-1])})


def _visits(game: Game, start: str | None, played: Sequence[str], outcome: int) -> Iterator[Visit]:
    """Yield a match's first visit to each position, and one with no route for each new move on a return."""
    try:
        with game.guard():
            positions = digests_along(game, start, played)
    except GameError:
        return  # an import that was stored while its rules were away, and does not fit them
    route = hashlib.blake2b(f"{start or ''}\0".encode(), digest_size=8)
    tried: dict[bytes, set[str]] = {}  # the moves so far, by position
    for position, move in zip(positions, (*played, ""), strict=True):
        if position not in tried:
            tried[position] = {move}
            yield position, route.digest(), move, outcome
        elif move and move not in tried[position]:
            tried[position].add(move)
            yield position, b"", move, outcome
        route.update(f"{move}\0".encode())


def _read_matches(connection: Connection, ids: list[str]) -> Iterator[tuple[str, str | None, list[str], int]]:
    """Yield each match's id, start, moves and outcome. An aborted match teaches nothing, so it is left out."""
    played: defaultdict[str, list[str]] = defaultdict(list)
    query = select(moves.c.match_id, moves.c.move).where(moves.c.match_id.in_(ids))
    for match, move in connection.execute(query.order_by(moves.c.match_id, moves.c.ply)).all():
        played[match].append(move)
    heads = select(matches.c.id, matches.c.start, matches.c.scores, matches.c.reason).where(matches.c.id.in_(ids))
    for match, start, scores, reason in connection.execute(heads).all():
        if reason != "aborted":
            yield match, start, played[match], _outcome(scores)


def _outcome(scores: list[float] | None) -> int:
    if scores is None:
        return UNKNOWN
    return scores.index(1) if 1 in scores else DRAWN
