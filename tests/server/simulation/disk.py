"""Stands in for the journal and the archive. Commits come late and in batches, and what they hold is the truth."""

import asyncio
from dataclasses import dataclass, field, replace

from plyhall.games import load_game
from plyhall.records import MatchRecord, PlyRecord
from plyhall.storage.rows import StoredMatch


@dataclass
class Truth:
    terms: object
    seats: tuple
    state: object
    moves: list = field(default_factory=list)
    plies: list = field(default_factory=list)
    result: object = None


class Disk:
    trouble = None

    def __init__(self, chance, require):
        self.matches = {}
        self.sent = set()  # (name, match, ply, move), for each move that a player has ever sent
        self._accounts = {}
        self._invitations = {}
        self._chance = chance
        self._require = require
        self._waiting = []
        self._timer = None

    def _store(self, write):
        loop = asyncio.get_running_loop()
        self._waiting.append((write, stored := loop.create_future()))
        self._timer = self._timer or loop.call_later(self._delay_s(), self._commit)
        return stored

    def _delay_s(self):
        return self._chance.uniform(0, self._chance.choice([0.002, 0.02, 0.02, 0.3]))

    def _commit(self):
        batch, self._waiting, self._timer = self._waiting, [], None
        for write, stored in batch:
            write()
            if not stored.done():
                stored.set_result(None)

    def crash(self):
        """The commit that is under way may get through, though nobody hears of it."""
        if self._timer is not None:
            self._timer.cancel()
        if self._chance.random() < 0.5:
            for write, _ in self._waiting:
                write()
        self._waiting, self._timer = [], None

    def add_player(self, account):
        return self._store(lambda: self._accounts.update({account.key: account}))

    def add_invitation(self, invitation):
        return self._store(lambda: self._invitations.update({invitation.id: invitation}))

    seat_invited = add_invitation

    def drop_invitation(self, invitation):
        return self._store(lambda: self._invitations.pop(invitation))

    def add_match(self, match, seated, opening, invitation, to_come, rolls):
        def write():
            self._require(len({seat.name for seat in seated}) == len(seated), "a player has one seat in a match")
            self.matches[match.id] = Truth(match, tuple(seated), load_game(match.game).initial)
            if invitation is not None:
                self._require(self._invitations[invitation].match_id is None, "an invitation starts one match")
                self._invitations[invitation] = replace(self._invitations[invitation], match_id=match.id)

        return self._store(write)

    def add_move(self, match, ply, move, how, ending, printed):
        def write():
            truth = self.matches[match]
            self._require(ply == len(truth.moves) and truth.result is None, "a ply is stored once, before the end")
            sent = (truth.seats[truth.state.turn].name, match, ply, move) in self.sent
            self._require(sent and move in truth.state.moves(), "a stored move is legal, and its mover's own")
            truth.state = truth.state.play(move)
            truth.moves.append(move)
            truth.plies.append(PlyRecord(think_ms=how.think_ms, lag_ms=how.lag_ms, clock_ms=how.clock_ms))
            self._require((ending is None) == bool(truth.state.moves()), "a last move is stored with its result")
            truth.result = ending and ending.result

        return self._store(write)

    def end_match(self, match, ending):
        def write():
            self._require(self.matches[match].result is None, "a match ends once")
            self.matches[match].result = ending.result

        return self._store(write)

    async def _read(self, look):
        """What is read may be out of date by the time it arrives."""
        await asyncio.sleep(self._delay_s() / 4)
        found = look()
        await asyncio.sleep(self._delay_s() / 4)
        return found

    def account(self, key):
        return self._read(lambda: self._accounts.get(key))

    def invitations(self):
        return self._read(lambda: [each for each in self._invitations.values() if each.match_id is None])

    def match(self, match, reports):
        return self._read(lambda: self._stored(match) if match in self.matches else None)

    def running(self, take):
        ids = [match for match, each in self.matches.items() if not each.result]
        return self._read(lambda: [take(self._stored(match)) for match in ids])

    def _stored(self, match):
        truth = self.matches[match]
        terms = truth.terms
        fields = dict.fromkeys(MatchRecord.model_fields) | vars(terms) | (vars(truth.result) if truth.result else {})
        fields |= {"match": match, "moves": truth.moves[:], "plies": [], "opening": 0}
        record = MatchRecord.model_construct(**fields)
        return StoredMatch(
            record, truth.plies[:], truth.seats, terms.margin_ms, terms.rulings, terms.public, None, None
        )
