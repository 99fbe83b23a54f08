"""Who may take a move back, who must agree, and what the match is afterwards.

A takeback removes a seat's last choice and all that followed it. The match is then made again from the plies that are
left, just as it would be after a crash, so its clocks stand as they did at that ply. A draw depends only on the secret
and on how often its seat has rolled, so the same rolls come again.
"""

from collections.abc import Sequence, Set
from itertools import islice

from ...protocol.errors import Refused
from ...protocol.events import TakebackOffer
from ...records import PlyRecord
from ...storage.background import give_way
from ..net.connection import Connection
from . import replay
from .match import Match


class Takebacks:
    """The offers in one match. An offer is not stored, and lapses at the next ply."""

    def __init__(self) -> None:
        self.offer: TakebackOffer | None = None
        self._declined: set[int] = set()  # the seats that must wait for the next ply, so that nobody is pestered

    def agree(self, match: Match, players: Sequence[Set[Connection]], seat: int, to: int) -> TakebackOffer:
        """Add the seat to the offer that stands, or else make a new one. Bots need no asking. Raises `Refused`."""
        _require_entitled(match, seat)
        _require_bots_to_follow(match, players)
        if self.offer is not None and self.offer.to == to:
            self.offer = TakebackOffer(by=self.offer.by, to=to, agreed=sorted({*self.offer.agreed, seat}))
            return self.offer
        if to == match.ply:  # as when a request that was granted is sent again
            raise Refused("stale_ply", f"the match is at ply {to} already")
        if to in range(len(match.terms.opening)):
            raise Refused("stale_ply", "a move that was given at the start cannot be taken back")
        own = [ply for ply, mover in enumerate(match.movers, len(match.terms.opening)) if mover == seat]
        if own[-1:] != [to]:
            yours = f"your last move was at ply {own[-1]}" if own else "you have made no move"
            raise Refused("stale_ply", f"nobody is asking to go back to ply {to}, and {yours}")
        if seat in self._declined:
            raise Refused("unauthorized", "that takeback has been declined")
        agreed = [index for index, each in enumerate(match.seats) if each.bot or index == seat]
        self.offer = TakebackOffer(by=seat, to=to, agreed=agreed)
        return self.offer

    def decline(self, match: Match, seat: int) -> None:
        """The seat that made the offer may withdraw it in this way. Raises `Refused`."""
        _require_entitled(match, seat)
        if self.offer is None:
            raise Refused("stale_ply", "nobody is asking for a takeback")
        self._declined.add(self.offer.by)
        self.offer = None

    def lapse(self) -> None:
        self.offer = None
        self._declined.clear()


def require_none_since(match: Match, count: int | None) -> None:
    """A move may have been sent before its player heard of a takeback, and the match may be at that ply again."""
    if count not in (None, match.takebacks):
        raise Refused("stale_ply", "that move was chosen before a takeback")


def why_barred(match: Match, seat: int) -> str | None:
    """Say why the seat may never take a move back in this match, if so."""
    if match.seats[seat].bot:
        return "only a person can take a move back"
    if match.terms.is_friendly:
        return None
    if match.terms.in_ladder or match.terms.tournament is not None:
        return "no move can be taken back in a ladder or a tournament"
    if any(each.bot for each in match.seats):
        return "no move can be taken back in a rated match with a bot"
    if match.terms.secret is not None:
        return "no move can be taken back in a rated match with chance, since its next rolls would be known"
    return None


def _require_entitled(match: Match, seat: int) -> None:
    if match.result is not None:
        raise Refused("match_over", f"the match is over. {match.result.detail}")
    if why := why_barred(match, seat):
        raise Refused("unauthorized", why)


def _require_bots_to_follow(match: Match, players: Sequence[Set[Connection]]) -> None:
    """A bot may keep its own board, so one that has not said that it can go back is never made to."""
    for seat, connections in zip(match.seats, players, strict=True):
        if seat.bot and not connections:
            raise Refused("not_found", f"{seat.name} is not connected, so it cannot agree just now", "offline")
        if seat.bot and not all(each.follows_takebacks for each in connections):
            raise Refused("unauthorized", f"{seat.name} is a bot that cannot take moves back", "no_takebacks")


def rewound(match: Match, to: int, plies: Sequence[PlyRecord]) -> Match:
    """Return the match as it stood at ply `to`. This plays every move, so do it in the background."""
    terms, kept = match.terms, match.moves[:to]
    states = islice(replay.states(terms.game, terms.start, kept, give_way), len(terms.opening) + 1, None)
    earlier = Match.create(match.id, terms, match.seats, match.most_plies).restore(kept, states, plies[:to], None)
    return earlier._replace(takebacks=match.takebacks + 1)
