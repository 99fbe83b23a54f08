"""Everything that is read back from the database."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, Text, cast, func, select, tuple_
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from ..records import MatchRecord, PlyRecord, Result
from .errors import StorageError
from .rows import Account, Ending, Seat, StoredInvitation, StoredLadder, StoredMatch
from .schema import epochs, fixtures, invitations, ladders, matches, moves, players, seats

_PAGE = 500


@dataclass(frozen=True)
class Filter:
    """Which matches to list. A game's bare name stands for it with any options."""

    game: str | None = None
    player_key: str | None = None
    ladder_key: str | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        found: list[ColumnElement[bool]] = []
        if self.game is not None:
            found.append((matches.c.game == self.game) | matches.c.game.startswith(f"{self.game},", autoescape=True))
        if self.player_key is not None:
            found.append(matches.c.id.in_(select(seats.c.match_id).where(seats.c.player_key == self.player_key)))
        if self.ladder_key is not None:
            found.append(matches.c.ladder_key == self.ladder_key)
        return found


class Archive:
    """Every method raises `StorageError` when the database cannot be read."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine

    @asynccontextmanager
    async def _snapshot(self) -> AsyncIterator[AsyncConnection]:
        try:
            async with self._engine.connect() as connection:
                await connection.exec_driver_sql("BEGIN")  # sqlite3 would give each SELECT its own view
                yield connection
        except DBAPIError as error:
            raise StorageError(f"cannot read the database: {error.orig}") from None

    async def check(self) -> None:
        async with self._snapshot() as connection:
            await connection.execute(select(epochs.c.epoch))

    async def account(self, key: str) -> Account | None:
        return await self._account(players.c.key == key)

    async def account_by_token(self, token_digest: str) -> Account | None:
        return await self._account(players.c.token_digest == token_digest)

    async def _account(self, condition: ColumnElement[bool]) -> Account | None:
        async with self._snapshot() as connection:
            query = select(players.c.key, players.c.name, players.c.token_digest, players.c.roster).where(condition)
            row = (await connection.execute(query)).first()
        return None if row is None else Account(*row)

    async def roster(self) -> list[Account]:
        query = select(players.c.key, players.c.name, players.c.token_digest, players.c.roster)
        async with self._snapshot() as connection:
            rows = await connection.execute(query.where(players.c.roster.is_not(None)).order_by(players.c.key))
        return [Account(*row) for row in rows]

    async def log(self, match_id: str) -> str | None:
        async with self._snapshot() as connection:
            log: str | None = await connection.scalar(select(matches.c.log).where(matches.c.id == match_id))
        return log

    async def match(self, match_id: str) -> StoredMatch | None:
        return next(iter(await self._matches([matches.c.id == match_id], 1)), None)

    async def page(self, wanted: Filter, before: str | None, limit: int) -> list[MatchRecord]:
        """Newest first. `before` is the id of the last match on the page before."""
        conditions = wanted.conditions()
        if before is not None:
            edge = matches.alias()
            edge_time = select(edge.c.started_at_ms).where(edge.c.id == before).scalar_subquery()
            conditions.append(tuple_(matches.c.started_at_ms, matches.c.id) < tuple_(edge_time, before))
        return [stored.record for stored in await self._matches(conditions, limit)]

    async def running(self) -> list[StoredMatch]:
        async with self._snapshot() as connection:
            ids = (await connection.scalars(select(matches.c.id).where(matches.c.reason.is_(None)))).all()
        found: list[StoredMatch] = []
        for start in range(0, len(ids), _PAGE):
            found += await self._matches([matches.c.id.in_(ids[start : start + _PAGE])], _PAGE)
        return found

    async def _matches(self, conditions: Sequence[ColumnElement[bool]], limit: int) -> list[StoredMatch]:
        query = (
            select(matches, ladders.c.name.label("ladder"))
            .outerjoin(ladders)
            .where(*conditions)
            .order_by(matches.c.started_at_ms.desc(), matches.c.id.desc())
            .limit(limit)
        )
        seated: defaultdict[str, list[Seat]] = defaultdict(list)
        played: defaultdict[str, list[Row[Any]]] = defaultdict(list)
        async with self._snapshot() as connection:
            rows = (await connection.execute(query)).all()
            ids = [row.id for row in rows]
            for row in await connection.execute(select(seats).where(seats.c.match_id.in_(ids)).order_by(seats.c.seat)):
                seated[row.match_id].append(Seat(row.player_key, row.name, row.bot, row.version))
            for row in await connection.execute(select(moves).where(moves.c.match_id.in_(ids)).order_by(moves.c.ply)):
                played[row.match_id].append(row)
        return [_stored_match(row, seated[row.id], played[row.id]) for row in rows]

    async def results(self, player_key: str) -> list[tuple[str, str, float | None, int]]:
        """A player's matches, counted: the name, the game, the player's score if there is one, and how many."""
        kinds = (seats.c.name, matches.c.game, seats.c.seat, cast(matches.c.scores, Text))
        query = select(*kinds, func.count()).join_from(seats, matches).group_by(*kinds)
        async with self._snapshot() as connection:
            rows = await connection.execute(query.where(seats.c.player_key == player_key, ~matches.c.voided))
        return [(name, game, json.loads(scores)[seat] if scores else None, n) for name, game, seat, scores, n in rows]

    async def invitations(self, invitation: str | None = None) -> list[StoredInvitation]:
        """The one with that id, or else all that have not been used."""
        wanted = invitations.c.match_id.is_(None) if invitation is None else invitations.c.id == invitation
        async with self._snapshot() as connection:
            return [StoredInvitation(*row) for row in await connection.execute(select(invitations).where(wanted))]

    async def rated_meetings(self, game: str) -> list[tuple[Seat, Seat, float, float, int]]:
        """For each two who shared a rated match: who they were, what each scored, and how often that happened."""
        a, b = seats.alias(), seats.alias()
        sides = [column for side in (a, b) for column in (side.c.player_key, side.c.name, side.c.bot, side.c.version)]
        kinds = (*sides, a.c.seat, b.c.seat, cast(matches.c.scores, Text))
        query = (
            select(*kinds, func.count())
            .select_from(matches.join(a).join(b, (b.c.match_id == matches.c.id) & (a.c.seat < b.c.seat)))
            .where(matches.c.game == game, matches.c.rated, ~matches.c.voided, matches.c.scores.is_not(None))
            .group_by(*kinds)
        )
        async with self._snapshot() as connection:
            rows = await connection.execute(query)
        return [
            (Seat(*who[:4]), Seat(*who[4:]), json.loads(scores)[first], json.loads(scores)[second], count)
            for *who, first, second, scores, count in rows
        ]

    async def ladders(self, limit: int) -> list[tuple[str, dict[str, Any]]]:
        """The names and settings of the newest."""
        query = select(ladders.c.name, ladders.c.settings).order_by(ladders.c.created_at_ms.desc()).limit(limit)
        async with self._snapshot() as connection:
            return [(name, settings) for name, settings in await connection.execute(query)]

    async def ladder(self, key: str, whole: bool = True) -> StoredLadder | None:
        """Unless `whole`, without its fixtures and their results."""
        async with self._snapshot() as connection:
            row = (await connection.execute(select(ladders).where(ladders.c.key == key))).first()
            if row is None:
                return None
            stored = StoredLadder(row.name, row.settings, row.entrants, row.openings, row.anchor, [], {})
            if whole:
                columns = (fixtures.c.number, fixtures.c.pair, fixtures.c.players, fixtures.c.opening)
                schedule = select(*columns).where(fixtures.c.ladder_key == key).order_by(fixtures.c.number)
                stored.fixtures.extend(map(dict, (await connection.execute(schedule)).mappings()))
                ending = (matches.c[name] for name in ("fixture", "reason", "scores", "at_fault", "rated", "line"))
                stands = (matches.c.ladder_key == key, matches.c.scores.is_not(None), ~matches.c.voided)
                for each in await connection.execute(select(*ending).where(*stands)):
                    result = Result(each.reason, "", each.scores, at_fault=each.at_fault)
                    stored.endings[each.fixture] = Ending(result, each.rated, each.line)
        return stored


def _stored_match(row: Row[Any], seated: list[Seat], played: list[Row[Any]]) -> StoredMatch:
    # Every record is made here, so this is the one place that keeps a bot's thoughts from its opponent.
    show_info = row.public or row.reason is not None
    record = MatchRecord(
        match=row.id,
        game=row.game,
        rules_version=row.rules_version,
        players=[seat.name for seat in seated],
        versions=[seat.version for seat in seated],
        time=row.time,
        rated=row.rated,
        ladder=row.ladder,
        seed=row.seed,
        source=row.source,
        tags=row.tags,
        started_at=_timestamp(row.started_at_ms),
        ended_at=_timestamp(row.ended_at_ms),
        start=row.start,
        moves=[each.move for each in played],
        opening=row.opening,
        scores=row.scores,
        utilities=row.utilities,
        reason=row.reason,
        detail=row.detail,
        at_fault=row.at_fault,
        voided=row.voided,
        plies=[
            PlyRecord(
                think_ms=each.think_ms,
                lag_ms=each.lag_ms,
                clock_ms=each.clock_ms,
                comment=each.comment,
                info=each.info if show_info else None,
            )
            for each in played
        ],
    )
    return StoredMatch(record, tuple(seated), row.margin_ms, row.rulings, row.public, row.ladder_key, row.fixture)


def _timestamp(ms: int | None) -> str | None:
    if ms is None:
        return None
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=ms)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
