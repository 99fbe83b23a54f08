"""Chooses a house bot by the player's results, and tells them which to play next."""

from contextlib import suppress

from ...bots.house import HOUSE_BOTS, nearest_skills
from ...protocol import Client, Refused, events, requests
from ...protocol.skills import SKILLS, skill_of
from ..terminal.output import note
from .plan import MatchPlan


async def fitted(client: Client, plan: MatchPlan) -> MatchPlan:
    """Someone who names no opponent, and last played one of the skills, meets the skill that is suggested."""
    is_open = plan.is_default and plan.unfinished(client.welcome.matches) is None
    if is_open and (suggestion := await _ask(client, plan)) and skill_of(suggestion.last_opponent or ""):
        return plan.against(nearest_skills(suggestion.skill, plan.game.seats - 1))
    return plan


async def suggest_next(client: Client, plan: MatchPlan) -> None:
    """Call it after a match. It says nothing unless that was against house bots."""
    opponents = plan.opponent_keys
    if opponents and HOUSE_BOTS.keys() >= {*opponents} and (suggestion := await _ask(client, plan)):
        flags = " ".join(f"--against {name}" for name in nearest_skills(suggestion.skill, len(opponents)))
        note(f"For an even match, try skill {suggestion.skill} of {SKILLS[-1]} next: {flags}")


async def _ask(client: Client, plan: MatchPlan) -> events.Suggestion | None:
    with suppress(Refused, ConnectionError):  # a match does not depend on it
        return await client.request(requests.Suggest(game=plan.game.id), events.Suggestion)
    return None
