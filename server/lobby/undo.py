"""Checks a challenge that `undoes` a match. Its player has seen that match's rolls, so they must wrong nobody."""

from ...protocol import requests
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...storage.rows import StoredMatch
from ..net.connection import Connection
from ..play.terms import Terms


def secret_to_go_on_with(
    undone: StoredMatch | None, player: Connection, request: requests.Challenge, terms: Terms
) -> bytes | None:
    """Return the secret of the undone match, which is None in a game without chance. Raises `Refused`."""
    if undone is None:
        raise Refused("not_found", "`undoes`: there is no such match")
    record = undone.summary
    people = [seat for seat, each in enumerate(undone.seats) if not each.bot]
    is_own = len(people) == 1 and undone.seats[people[0]].player_key == player.identity.key and not player.bot
    if not is_own or record.rated or undone.ladder_key is not None:
        raise Refused("unauthorized", "`undoes`: a person can undo only their own unrated match against bots")
    if record.reason != "aborted":
        raise Refused("bad_message", "`undoes`: that match has not been called off; send `abort` first")
    if (terms.game.id, terms.start, request.moves) != (record.game, record.start, record.moves[: len(request.moves)]):
        raise Refused("bad_message", "`undoes`: give that match's `game` and `start`, and the first of its `moves`")
    bots = [each.player_key for each in undone.seats if each.bot]
    has_its_seat = request.seat == people[0] or not bots
    if not has_its_seat or [name and name_key(name) for name in request.opponents] != bots:
        raise Refused("bad_message", "`undoes`: give the `seat` and the `opponents` that you had in that match")
    return undone.secret
