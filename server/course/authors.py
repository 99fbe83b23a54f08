"""Decides whose a ladder's bot is, and so who may replace it, read its source and see its prints.

Anyone can register a name on an open server. So a bot that the organiser entered belongs only to a member of the
roster, and a name that is not on it owns only what it has handed in itself.
"""

from ...ladder.grades import assign_bots
from ...ladder.schedule import Entrant, read_entrants
from ...protocol.errors import Refused
from ...protocol.names import is_reserved, loose_key, name_key
from ...records.playing import Seat
from ...storage.background import in_background
from ...storage.read.archive import Archive
from ...storage.rows import StoredLadder
from ..net.connection import Connection


async def author_meant(archive: Archive, asker: Connection, ladder: StoredLadder, name: str | None) -> str:
    """Return the name under which the asker's bot plays, or for an organiser, that of `name`. Raises `Refused`."""
    if name is not None and not asker.admin and name_key(name) != asker.identity.key:
        raise Refused("unauthorized", "only an organiser may act for someone else")
    if is_reserved(name := name or asker.name):
        raise Refused("unauthorized", "a guest has no bot in a ladder; sign in with your name first")
    roster = {each.key: each.name for each in await archive.roster()}
    entrants = [each for each in read_entrants(ladder.entrants) if each.current]
    if (key := name_key(name)) in roster:
        return await in_background(_members_bot, roster[key], list(roster.values()), entrants)
    known = next((each.name for each in entrants if name_key(each.name) == key), None)
    if asker.admin:
        return known or name
    if roster:
        raise Refused("unauthorized", f"{name} is not on the roster; sign in with the link that you were given")
    if not await _has_only_own(archive, name_key(ladder.name), key, or_none=known is None):
        raise Refused("unauthorized", f"the organiser of {ladder.name} has entered a bot of that name")
    return name


def _members_bot(member: str, roster: list[str], entrants: list[Entrant]) -> str:
    """It is the bot on which they are graded, which may be named after them only loosely."""
    alike = loose_key(member)
    bots = [each.name for each in entrants if loose_key(each.name) == alike and not each.fixed]
    members = [each for each in roster if loose_key(each) == alike]
    return dict(assign_bots(members, bots, name_key, loose_key))[member] or member


async def wrote(archive: Archive, asker: Connection, seat: Seat, ladder_key: str | None) -> bool:
    """Whether the asker is the author of the bot in this seat of a stored match."""
    key = asker.identity.key
    if asker.identity.ladder_key is not None:
        return (key, asker.identity.ladder_key) == (seat.player_key, ladder_key)
    ladder = await archive.ladder(ladder_key) if ladder_key else None
    if ladder is None or not any(each["local"] and each["name"] == seat.name for each in ladder.entrants):
        return key == seat.player_key
    roster, alike = await archive.roster(), loose_key(seat.name)
    members = await in_background(lambda: [each.key for each in roster if loose_key(each.name) == alike])
    if members:
        return key in members and (key == seat.player_key or len(members) == 1)
    return key == seat.player_key and await _has_only_own(archive, name_key(ladder.name), key, or_none=False)


async def _has_only_own(archive: Archive, ladder_key: str, key: str, or_none: bool) -> bool:
    stored = await archive.submissions_to(ladder_key, key)
    return not any(each.by_organiser for each in stored) if stored else or_none
