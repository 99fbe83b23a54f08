"""Enters a tournament, plays each of its rounds at the terminal, and shows the standings between them."""

from contextlib import suppress
from typing import NoReturn

from ...games import Game, UnknownGame, load_game
from ...protocol import Client, Refused, events, maps, requests
from ..connect.server import require_game
from ..connect.source import Source
from ..connect.tournaments import connect_to_lasting_server
from ..errors import Failure
from ..terminal.output import note
from ..terminal.tournament_tables import print_tournament
from .screen import MatchScreen


async def play_tournament(source: Source, tournament: str, rules: Game | None) -> None:
    async with connect_to_lasting_server(source) as client:
        report = await client.request(requests.Tournament(tournament=tournament), events.Tournament)
        game = _game_of(report, rules)
        require_game(client, game)
        await client.request(requests.JoinTournament(tournament=tournament))
        note(f"You have entered as {client.welcome.name}. Stay here, and each of your matches will begin by itself.")
        visit = _Visit(client, tournament, game)
        try:
            await visit.run()
        finally:
            if not visit.has_finished:
                leave = source.command_line("tournament", "leave", tournament)
                note(f"\nThe same command takes you back. To withdraw: {leave}")


def _game_of(report: events.Tournament, rules: Game | None) -> Game:
    name = report.game.partition(",")[0]
    if rules is not None and rules.name != name:
        raise Failure(f"this tournament's game is {name}, not {rules.name}")
    try:
        return load_game(report.game)
    except UnknownGame:
        raise Failure(f"to play {name}, you need a copy of its rules: --game {name}.py") from None


class _Visit:
    def __init__(self, client: Client, tournament: str, game: Game) -> None:
        self.has_finished = False
        self._client = client
        self._tournament = tournament
        self._game = game
        self._shown: object = None  # the stage at which the standings were last printed

    async def run(self) -> None:
        """Return when the tournament has finished, or the player has left a match."""
        while not self.has_finished:
            match await anext(self._client):
                case events.Welcome():
                    await self._catch_up()
                case events.Tournament() as report:
                    self._show(report)
                case events.State(reason=None) as state if state.tournament == self._tournament:
                    screen = MatchScreen(self._client, self._game, state, "Your next match has begun.", _no_undo)
                    await screen.run()
                    if screen.was_left:
                        return
                    await self._catch_up()

    async def _catch_up(self) -> None:
        """Ask for whatever news was lost with the link, or went to a match's screen."""
        request = requests.Tournament(tournament=self._tournament, follow=True)
        self._show(report := await self._client.request(request, events.Tournament))
        for pairing in self._own_undecided(report):
            if pairing["match"] is not None:
                with suppress(Refused):  # it is only just being stored, and its state will follow
                    await self._client.request(requests.Watch(match=pairing["match"]))

    def _own_undecided(self, report: events.Tournament) -> list[maps.TournamentPairing]:
        pairings = (pairing for each in report.rounds[-1:] for pairing in each["pairings"])
        return [each for each in pairings if each["scores"] is None and self._client.welcome.name in each["players"]]

    def _show(self, report: events.Tournament) -> None:
        self.has_finished = report.status == "finished"
        is_out = all(each["withdrawn"] for each in report.standings if each["name"] == self._client.welcome.name)
        stage = (report.status, report.trouble, [each["points"] for each in report.standings])
        if stage != self._shown and (self.has_finished or not self._own_undecided(report)):
            self._shown = stage
            print()
            print_tournament(report)
        if is_out and not self.has_finished and not self._own_undecided(report):
            raise Failure("you are no longer in this tournament")


async def _no_undo(_match: events.State, _plies: int) -> NoReturn:
    raise Failure("no move of a tournament can be taken back")
