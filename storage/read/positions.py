"""Reads what is known of a position: its statistics, and its entry in the book."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, distinct, exists, func, select, text

from ...games import Game
from ..rows import Document
from ..schema import BEHIND, BOOK_ENTRY, batches, findings, matches, visits
from ..statistics.counting import DRAWN, WIPE


@dataclass
class OutcomeCounts:
    """How some matches ended. `games` counts them all, as on the wire, even those with no known result."""

    wins: list[int]
    games: int = 0
    draws: int = 0

    def add(self, outcome: int, count: int) -> None:
        self.games += count
        if outcome == DRAWN:
            self.draws += count
        elif 0 <= outcome < len(self.wins):
            self.wins[outcome] += count


@dataclass(frozen=True)
class PositionStatistics:
    total: OutcomeCounts
    move_orders: int
    moves: dict[str, OutcomeCounts]


def position(connection: Connection, digest: bytes, seats: int) -> PositionStatistics:
    total = OutcomeCounts([0] * seats)
    played: defaultdict[str, OutcomeCounts] = defaultdict(lambda: OutcomeCounts([0] * seats))
    here, is_first = visits.c.position == digest, (func.length(visits.c.route) > text("0"))
    kinds = (visits.c.move, visits.c.outcome, is_first)
    query = select(*kinds, func.sum(visits.c.matches)).where(here).group_by(*kinds)
    for move, outcome, first, count in connection.execute(query):
        if first:
            total.add(outcome, count)
        if move:
            played[move].add(outcome, count)
    orders = connection.execute(select(func.count(distinct(visits.c.route))).where(here, is_first)).scalar_one()
    return PositionStatistics(total, orders, dict(played))


def is_behind(connection: Connection, game: Game) -> bool:
    """Whether any of the game's finished matches has yet to be counted, or any voided one taken out."""
    queued = exists().where(text(BEHIND), matches.c.game == game.id, matches.c.rules_version == game.rules_version)
    mine = (batches.c.game == game.id) & (batches.c.rules_version == game.rules_version)
    return bool(connection.scalar(select(queued | exists().where(mine | (batches.c.game == WIPE)))))


def has_uncounted(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(text(BEHIND)).select_from(matches) | exists(select(batches)))))


def book_entry(connection: Connection, position: bytes, evaluation: str | None) -> Document | None:
    """Return an entry's columns and its `evaluation`. Where none is asked for, the best entry of any is given."""
    query = select(*BOOK_ENTRY, findings.c.evaluation).where(findings.c.position == position)
    if evaluation is not None:
        query = query.where(findings.c.evaluation == evaluation)
    row = connection.execute(query.order_by(findings.c.proved.desc(), findings.c.depth.desc())).first()
    return None if row is None else row._asdict()
