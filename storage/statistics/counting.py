"""Derives the position statistics from finished matches.

Positions are spread evenly over their table, so adding a few matches at a time would rewrite a page for each ply.
Many matches are therefore claimed as a batch, and their visits are sorted and written in short transactions. Each
of those also notes the last position written. After a crash the same batch gives the same visits, and the work
goes on past that position, so nothing is counted twice.
"""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Insert, Table, bindparam, select, text

from ...games import Game, GameError, load_game
from ...games.digests import digests_along
from ..schema import BEHIND, batch_matches, batches, matches, moves, visits
from ..write.bulk import Bulk, Row, upsert
from ..write.side_writer import SideWriter

# An outcome is the winning seat, or one of these.
DRAWN, UNKNOWN = -1, -2

WIPE = ""  # a batch for this game stands for an order to empty the statistics
BATCH_PLIES = 300_000
_READ_TOGETHER = 200

Progress = Callable[[int], None]


def _add_visits(dialect: str) -> Insert:
    insert = upsert(visits, dialect)
    return insert.on_conflict_do_update(
        index_elements=list(visits.primary_key), set_={"matches": visits.c.matches + insert.excluded.matches}
    )


# The games, with their rules' versions, that have work waiting.
UNFINISHED = (
    select(matches.c.game, matches.c.rules_version)
    .where(text(BEHIND))
    .union(select(batches.c.game, batches.c.rules_version))
)

_ADD_VISITS = Bulk(_add_visits, "position route move outcome matches")
_JOIN_BATCH = Bulk(batch_matches.insert(), "game rules_version match_id change")
_MARK = Bulk(matches.update().where(matches.c.id == bindparam("match_id")), "counted match_id")
_DROP_EMPTY = visits.delete().where(visits.c.position == bindparam("place"), visits.c.matches == 0)


def catch_up(writer: SideWriter, on_counted: Progress = lambda _: None, game_id: str | None = None) -> None:
    """Count every match that had finished by now, and stop counting those that were voided.

    The matches of a game whose rules this process lacks stay queued for one that has them.
    """
    with writer.alone("statistics"):
        _finish_wiping(writer)
        for name, rules_version in writer.connection.execute(UNFINISHED).all():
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
    return sorted({game for game, _ in writer.connection.execute(UNFINISHED)})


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
    while found := connection.scalars(select(position).order_by(position).limit(3000)).all():
        with writer.transaction():
            connection.execute(visits.delete().where(position <= found[-1]))
    last = ""
    counted = select(matches.c.id).where(matches.c.counted).order_by(matches.c.id).limit(5000)
    while found := connection.scalars(counted.where(matches.c.id > last)).all():
        for _, part in writer.slices("claim", found):
            _MARK.write(connection, [(False, match) for match in part])
        last = found[-1]
    with writer.transaction():
        connection.execute(batches.delete().where(batches.c.game == WIPE))


class Batch:
    """The one that was left unfinished for this game, or else a new one."""

    def __init__(self, writer: SideWriter, game: Game) -> None:
        self._writer = writer
        self._game = game
        self._rules = (game.id, game.rules_version)
        self._changes: defaultdict[Row, int] = defaultdict(int)  # to each row's count
        self._matches = self._plies = 0

    def _mine(self, table: Table) -> ColumnElement[bool]:
        return (table.c.game == self._game.id) & (table.c.rules_version == self._game.rules_version)

    def count(self, on_counted: Progress) -> bool:
        """Returns whether more matches may be waiting."""
        connection = self._writer.connection
        written_to = connection.scalar(select(batches.c.written_to).where(self._mine(batches)))
        if written_to is None:
            more = self._claim()
        else:
            more = True
            claimed = select(batch_matches.c.match_id, batch_matches.c.change).where(self._mine(batch_matches))
            changes = [(match, change) for match, change in connection.execute(claimed)]
            for start in range(0, len(changes), _READ_TOGETHER):
                self._tally(dict(changes[start : start + _READ_TOGETHER]))
        self._write(written_to or b"")
        with self._writer.transaction():
            connection.execute(batch_matches.delete().where(self._mine(batch_matches)))
            connection.execute(batches.delete().where(self._mine(batches)))
        on_counted(self._matches)
        return more

    def _claim(self) -> bool:
        with self._writer.transaction() as connection:
            connection.execute(
                batches.insert().values(game=self._game.id, rules_version=self._game.rules_version, written_to=b"")
            )
        queue = select(matches.c.id, matches.c.counted).where(text(BEHIND), self._mine(matches))
        seen: set[str] = set()
        while self._plies < BATCH_PLIES:
            found = connection.execute(queue.order_by(matches.c.started_at_ms).limit(_READ_TOGETHER)).all()
            # One that was voided since it joined this batch must wait for the next.
            changes = {match: -1 if counted else 1 for match, counted in found if match not in seen}
            seen.update(changes)
            for _, part in self._writer.slices("claim", list(changes.items())):
                _MARK.write(connection, [(change > 0, match) for match, change in part])
                _JOIN_BATCH.write(connection, [(*self._rules, *each) for each in part])
            self._tally(changes)
            if len(changes) < _READ_TOGETHER:
                return len(changes) < len(found)
        return True

    def _tally(self, changes: dict[str, int]) -> None:
        total = self._changes
        for match, start, line, outcome in _lines(self._writer.connection, list(changes)):
            self._writer.on_step()
            change = changes[match]
            for visit in _visits(self._game, start, line, outcome):
                total[visit] += change
            self._plies += len(line) + 1
        self._matches += len(changes)

    def _write(self, written_to: bytes) -> None:
        position = itemgetter(0)
        rows = sorted(((*visit, n) for visit, n in self._changes.items() if visit[0] > written_to), key=position)
        note = batches.update().where(self._mine(batches))
        for connection, part in self._writer.slices("visits", rows, kin=position):
            _ADD_VISITS.write(connection, part)
            if emptied := {row[0] for row in part if row[4] <= 0}:
                connection.execute(_DROP_EMPTY, [{"place": each} for each in emptied])
            connection.execute(note, {"written_to": part[-1][0]})


def _visits(game: Game, start: str | None, line: Sequence[str], outcome: int) -> list[Row]:
    """A row for each position's first visit, and one with no route for each new move on a return."""
    try:
        with game.guard():
            positions = digests_along(game, start, line)
    except GameError:
        return []  # an import that was stored while its rules were away, and does not fit them
    route = hashlib.blake2b(f"{start or ''}\0".encode(), digest_size=8)
    rows = []
    for position, move in zip(positions, (*line, ""), strict=True):
        rows.append((position, route.digest(), move, outcome))
        route.update(f"{move}\0".encode())
    if len(set(positions)) == len(positions):
        return rows
    played: dict[bytes, set[str]] = {}
    once = []
    for row in rows:
        position, _, move, _ = row
        if position not in played:
            once.append(row)
        elif move and move not in played[position]:
            once.append((position, b"", move, outcome))
        played.setdefault(position, set()).add(move)
    return once


def _lines(connection: Connection, ids: list[str]) -> Iterator[tuple[str, str | None, list[str], int]]:
    """An aborted match teaches nothing, so it is left out."""
    lines: defaultdict[str, list[str]] = defaultdict(list)
    played = select(moves.c.match_id, moves.c.move).where(moves.c.match_id.in_(ids))
    for match, move in connection.execute(played.order_by(moves.c.match_id, moves.c.ply)).all():
        lines[match].append(move)
    heads = select(matches.c.id, matches.c.start, matches.c.scores, matches.c.reason).where(matches.c.id.in_(ids))
    for match, start, scores, reason in connection.execute(heads).all():
        if reason != "aborted":
            yield match, start, lines[match], _outcome(scores)


def _outcome(scores: list[Any] | None) -> int:
    return UNKNOWN if scores is None else scores.index(1) if 1 in scores else DRAWN
