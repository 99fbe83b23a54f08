"""Finds the members whom an earlier run enrolled under another reading of the same bytes."""

from collections.abc import Mapping, Sequence

from ..misreadings import recodings
from .reading import ClassMember, NameRule


def misread_names(
    members: Sequence[ClassMember],
    enrolled: Mapping[str, str | None],
    rule: NameRule,
    given: str | None,
    guess: str | None,
) -> dict[str, str]:
    """Find the right name for each wrong one that is `enrolled`, which has them as they were written, if that is known.

    The members were read in the encoding `given`, or else in the `guess`. Raises `ValueError` if that looks wrong.
    """
    unlisted = enrolled.keys() - {member.name for member in members}
    found = {}
    for member in members:
        for recode in recodings(member.written, given, [guess] if guess else []):
            try:
                name = rule.fit(recode(member.written))
            except ValueError:
                continue
            # René loses its last letter where that is read as a sign, but Ren may well be somebody else.
            if name not in unlisted or (name.isascii() and enrolled[name] != recode(member.written)):
                continue
            if recode.garbles:
                found[name] = member.name
            elif member.name not in enrolled:
                raise ValueError(
                    f'the roster has "{name}" for what reads as "{member.name}" in {guess}; '
                    f"give --encoding {recode.read_as} if the first is right, or --encoding {guess} if the second is"
                )
    return found
