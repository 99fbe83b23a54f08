"""Answers the requests about a class."""

from typing import assert_never

from ...protocol import events, requests
from ...protocol.errors import Refused
from ...protocol.names import name_key
from ...storage.background import in_background
from ...storage.write.journal import wall_ms
from ..files.bundles import Bundles, make_bundle
from ..files.games import UploadedGames
from ..files.uploads import Uploads
from ..ladders.context import Context
from ..ladders.service import Ladders
from ..ladders.stored import plan_in, read_state, require_ladder
from ..net.connection import Connection
from ..workers.pool import NO_WORKER
from . import class_list, progress
from .authors import author_meant
from .checks import Checks
from .final_round import final_round_of
from .handing_in import HandingIn, described, playing
from .sheets import grade_sheet
from .sources import Downloads, authors_of, source_of


class Course:
    def __init__(self, context: Context, ladders: Ladders, bundles: Bundles, games: UploadedGames) -> None:
        self._checks = Checks(context, ladders)
        self.downloads = Downloads(context.archive, bundles)
        self._context = context
        self._archive = context.archive
        self._ladders = ladders
        self._bundles = bundles
        self._games = games
        self._uploads = Uploads()
        self._handing_in = HandingIn(context, ladders, bundles, self._checks)

    async def recover(self) -> None:
        """Go on with the checks and the ladders that were waiting for a server, or for one that has their game."""
        await self._checks.recover()
        await self._ladders.recover()

    async def answer(self, asker: Connection, request: requests.CourseRequest) -> events.Event:
        """Raises `Refused`."""
        match request:
            case requests.Upload():
                if request.offset == 0:
                    await self._handing_in.require_welcome(asker, request.ladder)
                self._uploads.add(asker, request)
                return events.Ok()
            case requests.Submit() | requests.StoreFiles() | requests.AddGame():
                at_ms = wall_ms()  # a deadline is met by arriving, however long the queue is
                async with self._bundles.in_memory:
                    return await self._take_files(asker, request, await self._uploads.take(asker, request), at_ms)
            case requests.Submission():
                return await self._handing_in.report(await self._handing_in.find(asker, request))
            case requests.Source():
                stored = await self._handing_in.find(asker, request)
                async with self._bundles.in_memory:
                    return await in_background(source_of, await self._bundles.files(stored.files), request.path)
            case requests.Progress():
                return await self._progress(asker, request)
            case requests.Submissions():
                ladder = require_ladder(await self._archive.ladder(key := name_key(request.ladder)))
                roster = [each.name for each in await self._archive.roster()]
                return await in_background(authors_of, ladder, roster, await self._archive.submissions_to(key))
            case requests.SetDeadline():
                await self._handing_in.set_deadline(asker, request)
                return events.Ok()
            case requests.FinalRound():
                return await self._final_round(asker, request)
            case requests.Grades():
                report, members = await self._ladders.report(request.ladder), await self._context.accounts.enrol([], [])
                handed_in = await self._archive.submissions_to(name_key(request.ladder))
                unchecked = [each.author for each in handed_in if each.status == "checking"]
                return await in_background(lambda: grade_sheet(report.whole(), members, unchecked))
            case requests.Download():
                return await self.downloads.part(asker, request)
            case _:
                assert_never(request)

    async def _take_files(
        self,
        sender: Connection,
        request: requests.Submit | requests.StoreFiles | requests.AddGame,
        files: dict[str, bytes],
        at_ms: int,
    ) -> events.Event:
        if isinstance(request, requests.Submit):
            return await self._handing_in.report(await self._handing_in.submit(sender, request, files, at_ms))
        bundle = await make_bundle(files)
        if isinstance(request, requests.StoreFiles):
            return events.StoredFiles(files=await self._bundles.store(bundle))
        game = await self._games.add(bundle, request.path, request.options, await self._ladders.games_in_use())
        self._context.services.tasks.start(self.recover())
        return events.GameAdded(game=game.id)

    async def import_roster(self, sender: Connection, request: requests.ImportRoster) -> events.Roster:
        data = (await self._uploads.take(sender, request))[request.files[0].path]
        return await class_list.import_roster(self._context.accounts, request, data)

    async def open_detached(self, organiser: Connection, request: requests.OpenLadder) -> events.Event:
        """A bot that comes with no version, as from a browser, is first tried on a worker, which finds that."""
        entrants = [await self._with_version(each, request) for each in request.entrants]
        answer = await self._ladders.open(organiser, request.model_copy(update={"entrants": entrants}))
        if not request.dry_run:
            await self._handing_in.record_entered(request.name)
        return answer

    async def _with_version(self, entrant: requests.Entrant, request: requests.OpenLadder) -> requests.Entrant:
        if entrant.files is not None:
            await self._bundles.part(entrant.files)  # which must be there
        if entrant.bot is None or entrant.version is not None:
            return entrant
        if not self._context.jobs.has_workers:
            raise Refused("busy", f"{entrant.name} cannot be tried, since {NO_WORKER}")
        game = await self._games.program_of(await in_background(self._context.hosted_games.find, request.game))
        bot = events.Program(text=entrant.bot, files=entrant.files)
        report = await self._checks.try_bot(game, bot, entrant.time or request.time)
        if report.fault is not None:
            raise Refused("bad_message", f"{entrant.name} fails its check: {report.fault}\n{report.log or ''}".rstrip())
        return entrant.model_copy(update={"version": report.version or ""})

    async def _final_round(self, organiser: Connection, request: requests.FinalRound) -> events.Event:
        handed_in = await self._archive.submissions_to(name_key(request.ladder))
        if any(each.status == "checking" for each in handed_in):
            raise Refused("busy", "some submissions are still being checked; try again when they have been")
        if await self._archive.ladder(name_key(request.name)) is not None:
            raise Refused("bad_message", f"there is a ladder named {request.name} already; choose another name")
        await self._ladders.game_of(require_ladder(await self._archive.ladder(name_key(request.ladder))))
        state = await self._archive.read(read_state, request.ladder)
        answer = await self._ladders.open(organiser, await in_background(final_round_of, state, request))
        await self._handing_in.record_entered(request.name, [each for each in handed_in if each.status == "accepted"])
        return answer

    async def _progress(self, asker: Connection, request: requests.Progress) -> events.Progress:
        ladder = require_ladder(await self._archive.ladder(ladder_key := name_key(request.ladder)))
        key = name_key(author := await author_meant(self._archive, asker, ladder, request.name))
        handed_in = await self._archive.submissions_to(ladder_key, key)
        matches, report = await self._archive.matches_of(ladder_key, key), await self._ladders.report(ladder.name)

        def put_together() -> events.Progress:
            plan, current, rows = plan_in(ladder), playing(ladder, handed_in).get(key), report.versions_of(key)
            version = request.version or next((row["version"] for row in rows if row["current"]), None)
            chosen = [each for each in matches if progress.version_in(each) == version]
            return events.Progress(
                name=author,
                submissions=list(map(described, handed_in)),
                playing=current.number if current else None,
                deadline_ms=plan.intake.deadline_of(key) if plan and plan.intake else None,
                refusal=self._handing_in.refusal(ladder, author, handed_in, wall_ms()),
                standings=rows,
                ratings=progress.rating_points(matches, report.elo_by_version()),
                version=version,
                opponents=progress.opponents(chosen),
                matches=progress.losses_first(chosen),
            )

        return await in_background(put_together)
