"""Answers the lobby's requests. An id may be that of a challenge or of an invitation, and is told apart here."""

import sys
from dataclasses import replace
from typing import assert_never

from ...games.catalog import without_seed
from ...protocol import requests
from ...protocol.errors import Refused
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ..net.connection import Connection, Identity, Reply
from ..play.clock import ClockSetting
from ..play.hosted_games import HostedGames, require_playable
from ..play.registry import MatchRegistry
from ..play.services import Services
from ..play.terms import Terms
from .challenges import Challenges
from .fair_play import hurries_the_house
from .invitations import Invitations
from .listing import LobbyListing
from .seeks import Seeks
from .suggestion import suggest
from .undo import secret_to_go_on_with


class Lobby:
    def __init__(
        self, services: Services, archive: Archive, hosted_games: HostedGames, registry: MatchRegistry
    ) -> None:
        self._archive = archive
        self._hosted_games = hosted_games
        self._registry = registry
        self._seeks = Seeks(registry)
        self.challenges = Challenges(registry, services.time, on_freed=self._seeks.retry)
        self.invitations = Invitations(services.journal, archive, registry)
        self._listing = LobbyListing(services.tasks, registry, self._seeks)

    def arrive(self, connection: Connection) -> None:
        self.challenges.remind(connection)
        self.invitations.remind(connection)

    def leave(self, connection: Connection) -> None:
        self._seeks.cancel(connection)
        self.challenges.leave(connection)

    def withdraw_offers(self, guest: Identity) -> None:
        """Leave nothing that could begin a match for a guest who is taking a name. Raises `Refused`."""
        if self.invitations.has_seated(guest.key):
            raise Refused("busy", "first cancel your invitations, since they would stay with the guest")
        for connection in self._registry.connections(guest):
            self._seeks.cancel(connection)
        self.challenges.drop_all(guest)

    async def answer(self, connection: Connection, request: requests.LobbyRequest, reply: Reply) -> None:
        match request:
            case requests.Seek():
                await self._seek(connection, request, reply)
            case requests.Challenge():
                await self._challenge(connection, request, reply)
            case requests.Accept():
                if request.challenge in self.invitations:
                    await self.invitations.accept(connection, request.challenge, reply)
                else:
                    self.challenges.accept(connection, request.challenge, reply)
            case requests.Decline() | requests.Cancel():
                if request.challenge is None:
                    reply.ok()
                    self._seeks.cancel(connection)
                    self.challenges.cancel_all(connection)
                elif request.challenge in self.invitations:
                    await self.invitations.decline(connection, request.challenge, reply)
                else:
                    self.challenges.decline(connection, request.challenge, reply)
            case requests.Invitation():
                reply.send(await self.invitations.look_up(request.challenge))
            case requests.Lobby():
                self._listing.read(connection, request.follow, reply)
            case requests.Suggest():
                game = await in_background(self._hosted_games.find, request.game)
                reply.send(await self._archive.read(suggest, connection.identity.key, without_seed(game.id)))
            case _:
                assert_never(request)

    async def _seek(self, connection: Connection, request: requests.Seek, reply: Reply) -> None:
        terms = await _terms_of(self._hosted_games, request)
        if connection.present:
            self._seeks.add(connection, terms)
            reply.ok()
            self._seeks.pair(terms)

    async def _challenge(self, connection: Connection, request: requests.Challenge, reply: Reply) -> None:
        if len(request.moves) >= connection.limits.match_plies:
            raise Refused("bad_message", f"a match has at most {connection.limits.match_plies:,} plies")
        terms = await _terms_of(self._hosted_games, request)
        if request.undoes is not None:
            undone = await self._archive.match(request.undoes, reports=False)
            terms = replace(terms, rated=False, secret=secret_to_go_on_with(undone, connection, request, terms))
        if not connection.present:
            return
        seats = self.challenges.lay_out(connection, request, terms)
        if None in seats:
            await self.invitations.issue(connection, seats, terms, reply)
        else:
            self.challenges.issue(connection, [each for each in seats if each], terms, reply)


async def _terms_of(hosted_games: HostedGames, request: requests.Seek | requests.Challenge) -> Terms:
    """Read a match's terms, in the background if that runs the game's rules. Raises `Refused` and `BrokenGame`."""
    given = isinstance(request, requests.Challenge) and (request.moves or request.start is not None)
    if given or not hosted_games.offers(request.game):
        return await in_background(_read_terms, hosted_games, request)
    return _read_terms(hosted_games, request)


def _read_terms(hosted_games: HostedGames, request: requests.Seek | requests.Challenge) -> Terms:
    game = hosted_games.find(request.game)
    rated = request.rated and hosted_games.may_be_rated(game)
    time = ClockSetting.read(request.time.model_dump()) if request.time else None
    if isinstance(request, requests.Seek):
        return Terms(game, time, rated, begins=require_playable(game, None, ()))
    begins = require_playable(game, request.start, request.moves)
    start = request.start
    if start and game.file is None:
        start = game.start(start).to_text()  # one spelling for each position
    opening = tuple(map(sys.intern, request.moves))  # long openings then share the texts of their moves
    rated = rated and not hurries_the_house(request.time, request.opponents)
    return Terms(game, time, rated, start, opening, begins=begins)
