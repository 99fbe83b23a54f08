"""Answers the lobby's requests. An id may be that of a challenge or of an invitation, and is told apart here."""

from typing import assert_never

from ...protocol import requests
from ...protocol.errors import Refused
from ...storage.read.archive import Archive
from ..net.connection import Connection, Reply
from ..play.hosted_games import HostedGames
from ..play.registry import MatchRegistry
from ..play.services import Services
from .challenges import Challenges
from .invitations import Invitations
from .listing import LobbyListing
from .proposals import terms_of
from .seeks import Seeks


class Lobby:
    def __init__(
        self, services: Services, archive: Archive, hosted_games: HostedGames, registry: MatchRegistry
    ) -> None:
        self._hosted_games = hosted_games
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
            case _:
                assert_never(request)

    async def _seek(self, connection: Connection, request: requests.Seek, reply: Reply) -> None:
        terms = await terms_of(self._hosted_games, request)
        if connection.present:
            self._seeks.add(connection, terms)
            reply.ok()
            self._seeks.pair(terms)

    async def _challenge(self, connection: Connection, request: requests.Challenge, reply: Reply) -> None:
        if len(request.moves) >= connection.limits.match_plies:
            raise Refused("bad_message", f"a match has at most {connection.limits.match_plies:,} plies")
        terms = await terms_of(self._hosted_games, request)
        if not connection.present:
            return
        seats = self.challenges.lay_out(connection, request, terms)
        if None in seats:
            await self.invitations.issue(connection, seats, terms, reply)
        else:
            self.challenges.issue(connection, [each for each in seats if each], terms, reply)
