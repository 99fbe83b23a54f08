"""Suggests the skill that a player should meet next. It is worked out from the stored matches, and never stored."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

import sqlalchemy

from ...protocol import events
from ...protocol.names import HOUSE_PREFIX
from ...protocol.skills import SKILLS, skill_of
from ...storage.read import listing
from ...storage.rows import StoredMatch

FIRST_SKILL = 6
_STEPS = (1, 2, 4)  # after one win or loss, after two in a row, and after more
_LATEST_MATCHES = 30  # of the player's in the game, among which those against house bots are looked for
# Only roughly, since it differs from game to game.
_SKILL_OF_LEVEL = {f"{HOUSE_PREFIX}{level}": skill for level, skill in enumerate((4, 8, 13, 19, SKILLS[-1]), 1)}


class Result(NamedTuple):
    skill: int  # the mean of the opponents'
    score: float  # 1 for a win, ½ for a draw and 0 for a loss
    opponent: str = ""  # the first of them


def next_skill(results: Sequence[Result]) -> int:
    """Go up from the last opponent after a win, and down after a loss. `results` has the latest first."""
    if not results:
        return FIRST_SKILL
    last = results[0]
    streak = len(list(takewhile(lambda each: each.score == last.score, results[: len(_STEPS)])))
    direction = (last.score > 0.5) - (last.score < 0.5)
    return max(SKILLS[0], min(last.skill + direction * _STEPS[streak - 1], SKILLS[-1]))


def suggest(database: sqlalchemy.Connection, player_key: str, game_id: str) -> events.Suggestion:
    results = []
    for match_id in listing.find(database, listing.Filter(game_id, player_key), None, _LATEST_MATCHES):
        if (stored := listing.outline(database, match_id)) and (result := _result(stored, player_key)):
            results.append(result)
        if len(results) == len(_STEPS):
            break
    return events.Suggestion(skill=next_skill(results), last_opponent=results[0].opponent if results else None)


def _result(stored: StoredMatch, player_key: str) -> Result | None:
    """A match counts if it was played here, to a result, against nobody but house bots."""
    record, keys = stored.summary, [seat.player_key for seat in stored.seats]
    if record.scores is None or record.voided or stored.imported or stored.ladder_key:
        return None
    opponents = [key for key in keys if key != player_key]
    skills = [skill for key in opponents if (skill := skill_of(key) or _SKILL_OF_LEVEL.get(key))]
    if not skills or len(skills) < len(opponents):
        return None
    return Result(round(fmean(skills)), record.scores[keys.index(player_key)], opponents[0])
