"""Finds the members whom an earlier run enrolled under another reading of the same bytes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...records.misreadings import Recoding, recodings
from ..errors import WrongUsage
from ..player_names import fit_name
from .roster import AS_WRITTEN, Member


def misread_names(
    members: Sequence[Member], roster: Sequence[dict[str, Any]], given: str | None, guess: str | None
) -> dict[str, str]:
    """The right name for each wrong one on the `roster`. Raises `WrongUsage` if the `guess` is the wrong reading."""
    listed = {member.name for member in members}
    written = {each["name"]: each["columns"].get(AS_WRITTEN) for each in roster}
    found = {}
    for member in members:
        for name, recode in _other_names(member, given, guess):
            # René loses its last letter where that is read as a sign, but Ren may well be somebody else.
            if name in listed or name not in written or (name.isascii() and written[name] != recode(member.written)):
                continue
            if recode.garbles:
                found[name] = member.name
            elif member.name not in written:
                raise WrongUsage(
                    f'the roster has "{name}" for what reads as "{member.name}" in {guess}; '
                    f"give --encoding {recode.read_as} if the first is right, or --encoding {guess} if the second is"
                )
    return found


def _other_names(member: Member, given: str | None, guess: str | None) -> Iterator[tuple[str, Recoding]]:
    for recode in recodings(member.written, given, [guess] if guess else []):
        try:
            yield fit_name(recode(member.written)), recode
        except ValueError:
            continue
