"""Gives each submission the name under which it plays, which is how it comes to be graded as somebody's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ...ladder.grades import assign_bots
from ...protocol.names import LONGEST_NAME, is_name_character, is_reserved, loose_key, name_key
from ...records.submissions.matching import Roster, find_members
from ...server.player_names import fit_name
from ..errors import WrongUsage
from .class_folder import Submission


def read_assignments(texts: Sequence[str], submissions: Sequence[Submission], roster: Roster) -> dict[str, str]:
    """Read each `--assign SUBMISSION=NAME` into a member's name by a submission's label. Raises `WrongUsage`."""
    assigned: dict[str, str] = {}
    for text in texts:
        label, is_pair, name = (part.strip() for part in text.rpartition("="))
        if not is_pair or not name:
            raise WrongUsage('--assign takes a submission and a name, as in --assign "lovelaceada_1001=Ada Lovelace"')
        meant = [each.label for each in submissions if name_key(label) in map(name_key, _called(each))]
        if len(meant) != 1:
            raise WrongUsage(f"--assign: {len(meant) or 'no'} submissions that can play are called {label}")
        name = _fitted(name)
        members = [each for each in roster if name_key(each) == name_key(name)] if roster else [name]
        if not members:
            raise WrongUsage(f"--assign: nobody on the roster is named {name}")
        if meant[0] in assigned or members[0] in assigned.values():
            raise WrongUsage(f"--assign: {label} or {name} is given twice")
        assigned[meant[0]] = members[0]
    return assigned


def _called(submission: Submission) -> list[str]:
    return [submission.label, submission.author.number if submission.author else submission.path.name]


def name_submissions(
    submissions: Sequence[Submission], roster: Roster, assigned: Mapping[str, str]
) -> tuple[list[str], list[str]]:
    """Return a name for each, and whatever the organiser should look into before play."""
    authors = [each.author for each in submissions if each.author and each.label not in assigned]
    found = find_members(authors, {name: cells for name, cells in roster.items() if name not in assigned.values()})
    known = {str(author): each.member for author, each in found.items()} | dict(assigned)
    names = [known.get(each.label) or _own_name(each) for each in submissions]

    remarks = [
        f"{author} plays as {each.member}, going by its number alone."
        for author, each in found.items()
        if not each.by_name
    ]
    alike = Counter(map(loose_key, names))
    remarks += [
        f"{each.path.name if each.author is None else each.label} has the name of another submission; "
        "remove one, or the wrong one may be graded"
        for each, name in zip(submissions, names, strict=True)
        if alike[loose_key(name)] > 1
    ]
    rows = assign_bots(list(roster), dict.fromkeys(names), name_key, loose_key)
    if roster and (
        strays := [each.label for each, name in zip(submissions, names, strict=True) if (None, name) in rows]
    ):
        remarks.append(f'These match nobody on the roster: {", ".join(strays)}. Give --assign "{strays[0]}=NAME".')
    if authors and (absent := [member for member, bot in rows if member and bot is None]):
        remarks.append(f"These have no bot: {', '.join(absent)}.")
    return names, remarks


def _own_name(submission: Submission) -> str:
    """One from a download keeps its number, so that it cannot be graded as a namesake's."""
    if submission.author is None or not submission.author.name:
        return _fitted(submission.label)
    ending = f"_{submission.author.number}"
    return _fitted(submission.author.name)[: LONGEST_NAME - len(ending)] + ending


def _fitted(text: str) -> str:
    """Make a name of a file's or a folder's, whatever that is called."""
    with suppress(ValueError):
        return fit_name(text)  # as the roster does, so that the two agree
    name = "".join(each if is_name_character(each) else "_" for each in text).strip()[:LONGEST_NAME].strip() or "_"
    if is_reserved(name) or not (name[0].isalnum() or name[0] in "_-."):
        return f"_{name}"[:LONGEST_NAME].strip()
    return name
