"""The queue of hints. The server never searches, so it hands each to an *adviser*, which is a trusted client.

A hint must not help in a match whose result counts. So it is refused to a player who has such a match of that game,
and, since they could ask under another name, to everyone in the position where one stands and one move on from it.
"""

from dataclasses import dataclass

from ...games import BrokenGame, State
from ...games.state import formatted
from ...protocol import events, requests
from ...protocol.errors import Refused
from ...storage.background import in_background
from ..net.connection import Connection, Identity, Reply
from .hosted_games import follow
from .match import Match
from .registry import MatchRegistry

_MOST_WAITING = 20  # at half a second each, the last is answered while it is still wanted


@dataclass(eq=False)
class Question:
    match: Match  # as it was when the hint was asked for
    reply: Reply
    adviser: Connection | None = None

    def event(self) -> events.TakeHint:
        match, terms = self.match, self.match.terms
        return events.TakeHint(
            match=match.id,
            game=terms.game.id,
            start=terms.start,
            moves=list(match.moves),
            seat=match.state.turn,
            legal=match.legal,
        )

    def refuse(self, why: str) -> None:
        self.reply.send(events.Error(code="busy", message=why, match=self.match.id))


class Hints:
    def __init__(self, registry: MatchRegistry) -> None:
        self._registry = registry
        self._questions: dict[Identity, Question] = {}  # one for each player at most, in the order of asking
        self._advisers: dict[Connection, Reply | None] = {}  # with the way to answer one that waits for work

    async def answer(self, connection: Connection, request: requests.HintRequest, reply: Reply) -> None:
        """`hint` and `take_hint` are answered later, when the other side has done its part. Raises `Refused`."""
        match request:
            case requests.Hint():
                await self._ask(connection, request, reply)
            case requests.TakeHint():
                self._release(connection)
                self._advisers[connection] = reply
            case requests.Hinted():
                await self._pass_on(connection, request)
                reply.ok()
        self._hand_out()

    def leave(self, connection: Connection) -> None:
        if connection in self._advisers:
            del self._advisers[connection]
            self._release(connection)
            if not self._advisers:
                for asker in list(self._questions):
                    self._questions.pop(asker).refuse("the house bots have gone away; try again")

    async def _ask(self, asker: Connection, request: requests.Hint, reply: Reply) -> None:
        referee = await self._registry.find(request.match)
        match, seat = referee.match, referee.seat_of(asker)
        if seat is None or not match.may_abort(seat):
            raise Refused("unauthorized", "hints are only for a person in an unrated match against bots")
        if match.result is not None:
            raise Refused("match_over", f"the match is over. {match.result.detail}")
        if request.ply != match.ply:
            raise Refused("stale_ply", f"the match is at ply {match.ply}, not {request.ply}")
        if match.turn != seat:
            raise Refused("not_your_turn", "a hint is for your own turn")
        if not self._advisers:
            raise Refused("not_found", "this server runs no house bots, so it has no hints")
        await self._require_nothing_at_stake(asker.identity, match)
        earlier = self._questions.get(asker.identity)
        if earlier is not None and (earlier.match.id, earlier.match.moves) == (match.id, match.moves):
            earlier.refuse("that hint has been asked for again")  # perhaps over a new connection
            earlier.reply = reply
            return
        if earlier is not None or len(self._questions) >= _MOST_WAITING or not self._advisers:
            raise Refused("busy", "other hints are being worked out; try again in a moment")
        self._questions[asker.identity] = Question(match, reply)

    async def _require_nothing_at_stake(self, asker: Identity, match: Match) -> None:
        contested = []
        for referee in self._registry.running.values():
            other = referee.match
            if not other.terms.is_friendly and other.terms.game.name == match.terms.game.name:
                if any(each.key == asker.key for each in referee.identities):
                    raise Refused("unauthorized", "you get no hints while you play this game in a match that counts")
                contested.append(other.state)
        if len(contested) > 0 and await in_background(_is_near, match, contested):
            raise Refused("busy", "there is no hint just now, since a match that counts has reached this position")

    def _hand_out(self) -> None:
        for adviser, reply in self._advisers.items():
            question = next((each for each in self._questions.values() if each.adviser is None), None)
            if reply is not None and question is not None:
                question.adviser, self._advisers[adviser] = adviser, None
                reply.send(question.event())

    async def _pass_on(self, adviser: Connection, request: requests.Hinted) -> None:
        asker = self._advised_by(adviser)
        if asker is None or self._questions[asker].match.id != request.match:
            raise Refused("not_found", "this connection is not working out a hint for that match")
        question = self._questions.pop(asker)
        match, move = question.match, request.move
        if move is None or move not in match.legal:
            return question.refuse(f"no hint was found: {request.failure or 'the search gave no legal move'}")
        written = await in_background(_written, match, move)
        question.reply.send(events.Hint(match=match.id, ply=match.ply, move=move, written=written))

    def _advised_by(self, adviser: Connection) -> Identity | None:
        return next((asker for asker, each in self._questions.items() if each.adviser is adviser), None)

    def _release(self, adviser: Connection) -> None:
        if (asker := self._advised_by(adviser)) is not None:
            self._questions.pop(asker).refuse("the search for this hint was cut short; try again")


def _is_near(match: Match, contested: list[State]) -> bool:
    """Say whether the match's position, or the one before it, is one of those."""
    game = match.terms.game
    reached = follow(game, match.terms.start, match.moves)
    near = [reached.state, reached.last[0]] if reached.last else [reached.state]
    with game.guard():
        return not {each.key() for each in near}.isdisjoint(each.key() for each in contested)


def _written(match: Match, move: str) -> str:
    try:
        with match.terms.game.guard():
            return formatted(match.state, move).encode().decode()  # half a surrogate pair fails here
    except BrokenGame:
        return move
