"""Takes submissions in: decides who may hand in and when, and stores every version."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...ladder.plan import Intake, Plan
from ...ladder.schedule import Entrant, read_entrants
from ...protocol import events, requests
from ...protocol.constants import WHOLE_BUNDLE
from ...protocol.errors import Refused
from ...protocol.maps import SubmittedVersion
from ...protocol.names import name_key
from ...records.submissions.bundles import digest_of
from ...storage.background import in_background
from ...storage.rows import StoredLadder, StoredSubmission
from ...storage.write.journal import wall_ms
from ..files.bundles import Bundles, make_bundle
from ..ladders.context import Context
from ..ladders.open_request import require_room_for
from ..ladders.service import Ladders
from ..ladders.stored import plan_in, require_ladder, settings_in
from ..net.connection import Connection
from ..workers.pool import NO_WORKER
from .authors import author_meant
from .checks import Checks

_MOST_UNCHECKED = 3  # of one author's at a time


def described(stored: StoredSubmission) -> SubmittedVersion:
    return SubmittedVersion(
        name=stored.author,
        number=stored.number,
        at_ms=stored.at_ms,
        size=stored.size,
        by_organiser=stored.by_organiser,
        status=stored.status,
        version=stored.version,
        fault=stored.fault,
    )


def playing(ladder: StoredLadder, submissions: Sequence[StoredSubmission]) -> dict[str, StoredSubmission]:
    """Find the submission that is in the ladder, for the key of each author who has one."""
    current = {(name_key(each.name), each.files) for each in read_entrants(ladder.entrants) if each.current}
    accepted = (each for each in submissions if each.status == "accepted")
    return {each.author_key: each for each in accepted if (each.author_key, each.files) in current}


class HandingIn:
    """An organiser may hand in for anyone by name, and is then held to no deadline or limit."""

    def __init__(self, context: Context, ladders: Ladders, bundles: Bundles, checks: Checks) -> None:
        self._archive, self._journal, self._jobs = context.archive, context.services.journal, context.jobs
        self._limits = context.services.limits
        self._ladders = ladders
        self._bundles = bundles
        self._checks = checks
        self._numbering = asyncio.Lock()

    def refusal(
        self, ladder: StoredLadder, author: str, earlier: Sequence[StoredSubmission], now_ms: int
    ) -> str | None:
        """Say why an author may not hand in now, if so. A bot that failed its check does not count towards the day."""
        if (plan := plan_in(ladder)) is None or plan.intake is None:
            return f"{ladder.name} takes no submissions"
        if sum(each.status == "checking" for each in earlier) >= _MOST_UNCHECKED:
            return f"{_MOST_UNCHECKED} of your submissions are still being checked; wait for those"
        if len(earlier) >= self._limits.player_versions:
            return f"an author may hand in {self._limits.player_versions:,} versions to one ladder"
        counted = (each.at_ms for each in earlier if each.status != "failed" and not each.by_organiser)
        return plan.intake.refusal(name_key(author), now_ms, counted)

    async def require_welcome(self, sender: Connection, ladder_name: str | None) -> None:
        """Refuse an upload at its start if it would be refused at its end."""
        if sender.admin:
            return
        if ladder_name is None:
            raise Refused("unauthorized", "an upload needs the `ladder` to which it is handed in")
        ladder = require_ladder(await self._archive.ladder(name_key(ladder_name)))
        author = await author_meant(self._archive, sender, ladder, None)
        earlier = await self._archive.submissions_to(name_key(ladder.name), name_key(author))
        if why := self.refusal(ladder, author, earlier, wall_ms()):
            raise Refused("unauthorized", why)

    async def submit(
        self, sender: Connection, request: requests.Submit, files: Mapping[str, bytes], at_ms: int
    ) -> StoredSubmission:
        """Store a submission, and begin its check. The same files as last time are the same one. Raises `Refused`."""
        ladder = require_ladder(await self._archive.ladder(key := name_key(request.ladder)))
        _require_intake(plan_in(ladder), ladder.name)
        await self._ladders.game_of(ladder)
        author = await author_meant(self._archive, sender, ladder, request.name)
        require_room_for(Entrant(author, ""), settings_in(ladder), read_entrants(ladder.entrants))
        bundle = await make_bundle(files)
        digest = await in_background(digest_of, bundle)
        async with self._numbering:
            earlier = await self._archive.submissions_to(key, name_key(author))
            if earlier and earlier[-1].files == digest and earlier[-1].status != "failed":
                return earlier[-1]
            number, by_organiser = len(earlier) + 1, sender.admin and request.name is not None
            new = StoredSubmission(
                key, name_key(author), number, author, digest, len(bundle), at_ms, by_organiser, "checking"
            )
            if not by_organiser and (why := self.refusal(ladder, author, earlier, at_ms) or self._excess(new, earlier)):
                raise Refused("unauthorized", why)
            await self._bundles.store(bundle)
            await self._journal.add_submissions([new])
        self._checks.begin(new)
        return new

    def _excess(self, new: StoredSubmission, earlier: Sequence[StoredSubmission]) -> str | None:
        most_mib = self._limits.player_stored_mib
        if sum({each.files: each.size for each in (*earlier, new)}.values()) > most_mib << 20:
            return f"an author's versions may hold {most_mib:,} MiB together; hand in a smaller one"
        return None

    async def find(self, asker: Connection, request: requests.Submission | requests.Source) -> StoredSubmission:
        ladder = require_ladder(await self._archive.ladder(key := name_key(request.ladder)))
        author = await author_meant(self._archive, asker, ladder, request.name)
        if (stored := await self._archive.submission(key, name_key(author), request.number)) is None:
            raise Refused("not_found", f"{author} has no submission number {request.number} in {ladder.name}")
        return stored

    async def report(self, stored: StoredSubmission) -> events.Submission:
        plan, trouble = plan_in(require_ladder(await self._archive.ladder(stored.ladder_key))), None
        if stored.status == "checking" and not self._jobs.has_workers:
            trouble = NO_WORKER
        elif stored.status == "accepted" and plan is not None and plan.status == "paused":
            trouble = "the ladder is paused"
        return events.Submission(submission=described(stored), log=stored.log, trouble=trouble)

    async def record_entered(self, ladder_name: str, origins: Sequence[StoredSubmission] = ()) -> None:
        """Count each bot that the organiser entered for a student as their submission, or as one of these again."""
        ladder = require_ladder(await self._archive.ladder(key := name_key(ladder_name)))
        known = {(each.author_key, each.files): each for each in origins}
        async with self._numbering:
            earlier = await self._archive.submissions_to(key)
            counts, recorded = {each.author_key: each.number for each in earlier}, playing(ladder, earlier)
            added = []
            for each in read_entrants(ladder.entrants):
                author, files = name_key(each.name), each.files
                is_students = (each.bot or "").partition(",")[0] == WHOLE_BUNDLE and not (each.fixed or each.submitted)
                if files is not None and each.current and is_students and author not in recorded:
                    size = (await self._bundles.part(files)).size
                    new = StoredSubmission(key, author, 0, each.name, files, size, wall_ms(), True, "accepted")
                    new, number = known.get((author, files), new), counts.get(author, 0) + 1
                    added.append(replace(new, ladder_key=key, number=number, version=each.version))
            await self._journal.add_submissions(added)

    async def set_deadline(self, asker: Connection, request: requests.SetDeadline) -> None:
        ladder = require_ladder(await self._archive.ladder(name_key(request.ladder)))
        author = request.name and await author_meant(self._archive, asker, ladder, request.name)
        if author is not None and not await self._is_known(author, ladder):
            raise Refused("not_found", f"nobody named {request.name} is on the roster or in {ladder.name}")

        def change(plan: Plan) -> Plan:
            intake = _require_intake(plan, ladder.name)
            if author is None:
                return replace(plan, intake=replace(intake, deadline_ms=request.deadline_ms))
            return replace(plan, intake=intake.with_extension(name_key(author), request.deadline_ms))

        await self._ladders.revise(ladder.name, change)

    async def _is_known(self, author: str, ladder: StoredLadder) -> bool:
        is_entrant = any(each["name"] == author for each in ladder.entrants)
        return is_entrant or await self._archive.account(name_key(author)) is not None


def _require_intake(plan: Plan | None, name: str) -> Intake:
    if plan is None or plan.intake is None:
        raise Refused("bad_message", f"{name} takes no submissions; its organiser did not give --detach --submissions")
    return plan.intake
