"""A tournament's stored form. It holds no result of any match, so it cannot disagree with them."""

from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import Connection

from ...ladder.tournament.rounds import pairings_of
from ...ladder.tournament.state import Tournament
from ...protocol.errors import Refused
from ...storage.read import tournaments
from ...storage.rows import Document

_JSON = TypeAdapter(Tournament)
_FROM_MATCHES = {"rounds": {"__all__": {"pairings": {"__all__": {"match", "match_scores", "aborts", "voided"}}}}}


def document_of(tournament: Tournament) -> Document:
    document: Document = _JSON.dump_python(tournament, mode="json", exclude=_FROM_MATCHES)
    return document


def read_tournament(connection: Connection, tournament_id: str) -> Tournament:
    """Read a whole tournament, with its results. Raises `Refused` if there is none."""
    if (stored := tournaments.tournament(connection, tournament_id)) is None:
        raise Refused("not_found", "there is no such tournament")
    tournament = _JSON.validate_python(stored.document)
    pairings = list(pairings_of(tournament.rounds))
    voided = {}
    for number, match, is_over, scores, is_void in tournaments.played(connection, tournament_id):
        pairing = pairings[number]
        if is_void:
            voided[number] = match
        else:
            pairings[number] = pairing.with_result(match, scores) if is_over else replace(pairing, match=match)
    rounds = (
        replace(each, pairings=tuple(pairings[old.number] for old in each.pairings)) for each in tournament.rounds
    )
    tournament = replace(tournament, rounds=tuple(rounds))
    for number, match in voided.items():
        if pairings[number].is_waiting:  # nothing has replaced it
            tournament = tournament.void(replace(pairings[number], match=match))
    return tournament


def read_unfinished(connection: Connection) -> list[tuple[str, int, Tournament]]:
    """The id, the time of opening and the whole of each, the oldest first."""
    stored = reversed(tournaments.newest(connection, finished=False))
    return [(each.id, each.opened_at_ms, read_tournament(connection, each.id)) for each in stored]


def read_finished(connection: Connection, limit: int) -> dict[str, Tournament]:
    """The newest, by id, without their results."""
    return {each.id: _JSON.validate_python(each.document) for each in tournaments.newest(connection, True, limit)}
