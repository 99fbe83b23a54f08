"""Tells a tournament in the protocol's terms."""

from collections.abc import Container

from ...ladder.tournament.ranking import standings
from ...ladder.tournament.state import Tournament
from ...protocol import events, maps
from ...protocol.timecontrol import read_time


def report(
    tournament_id: str, tournament: Tournament, here: Container[int] = (), trouble: str | None = None
) -> events.Tournament:
    """Its cost grows with the tournament, so make it in the background."""
    settings, time = tournament.settings, read_time(tournament.settings.time)
    assert time is not None
    return events.Tournament(
        tournament=tournament_id,
        name=settings.name,
        by=settings.by,
        system=settings.system,
        game=settings.game,
        time=time,
        rated=settings.rated,
        wait_s=settings.wait_s,
        pause_s=settings.pause_s,
        status=tournament.status,
        planned_rounds=tournament.planned_rounds,
        standings=_standings(tournament, here),
        rounds=_rounds(tournament),
        trouble=trouble,
    )


def _standings(tournament: Tournament, here: Container[int]) -> list[maps.TournamentStanding]:
    return [
        {
            "rank": row.rank,
            "name": tournament.players[row.player].name,
            "bot": tournament.players[row.player].bot,
            "withdrawn": tournament.players[row.player].withdrawn,
            "here": row.player in here,
            "points": row.points,
            "buchholz": row.buchholz,
            "sonneborn_berger": row.sonneborn_berger,
            "wins": row.played.wins,
            "draws": row.played.draws,
            "losses": row.played.losses,
        }
        for row in standings(tournament)
    ]


def _rounds(tournament: Tournament) -> list[maps.TournamentRound]:
    names = [each.name for each in tournament.players]
    return [
        {
            "pairings": [
                {
                    "players": [names[player] for player in pairing.players],
                    "match": pairing.match,
                    "scores": None if pairing.scores is None else list(pairing.scores),
                    "absent": list(pairing.absent),
                    "voided": pairing.voided,
                }
                for pairing in each.pairings
            ],
            "bye": None if each.bye is None else names[each.bye],
        }
        for each in tournament.rounds
    ]


def listed(tournament_id: str, tournament: Tournament) -> maps.ListedTournament:
    settings = tournament.settings
    return {
        "tournament": tournament_id,
        "name": settings.name,
        "system": settings.system,
        "game": settings.game,
        "time": settings.time,
        "rated": settings.rated,
        "status": tournament.status,
        "players": len(tournament.players),
    }
