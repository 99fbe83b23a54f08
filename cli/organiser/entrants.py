"""Who is in a ladder: bots, whole classes of them, and the names of those that connect from elsewhere."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...bots.engines import require_start
from ...bots.learned import Learned
from ...bots.portable import option_name
from ...bots.spec import BUILT_IN, BadBot, BotSpec, parse_file_options, split_options
from ...bots.turn import Forfeit
from ...bots.user.submissions import Requirement
from ...games import Game, GameError
from ...processes.sandbox.confinement import DEFAULT_MEMORY_MIB
from ...protocol import constants, requests
from ...protocol.maps import RosterMember
from ...protocol.names import loose_key
from ...protocol.timecontrol import read_time
from ...records.submissions.matching import Roster
from ...records.submissions.zips import CannotUnpack
from .. import options
from ..errors import Failure, WrongUsage, as_wrong_usage
from ..terminal.output import note, plain
from ..unconfined import note_if_unconfined, require_confinement
from .class_folder import ClassFolder, Submission
from .submission_names import name_submissions, read_assignments
from .unpacked import Unpacked, is_zip

_FOR_ONE_BOT = {"name", "dir"}  # options that make a folder one bot, and not a class


@dataclass(frozen=True)
class BotRules:
    """What the organiser holds the local bots to."""

    memory_mib: int | None
    requires: Requirement | None
    on_workers: bool = False  # whether they run there, and not on this machine

    def options_for(self, spec: BotSpec) -> list[str]:
        memory = [f"memory={self.memory_mib}"] if self.memory_mib is not None and spec.memory is None else []
        return memory + ([f"require={self.requires}"] if self.requires and spec.kind == "file" else [])

    def for_a_class(self, name: str, settings: list[str], game: Game) -> BotSpec:
        """Read the options that its bots share. A wrong one is refused here, where each bot would only fail for it."""
        rules = replace(self, memory_mib=self.memory_mib or DEFAULT_MEMORY_MIB)
        with as_wrong_usage(BadBot):
            shared = parse_file_options(name, [*settings, *rules.options_for(parse_file_options(name, settings))])
        if why := shared.unsuited(game.id):
            raise WrongUsage(why)
        return shared


@dataclass(frozen=True)
class Lineup:
    """The entrants as the command line gives them."""

    bots: list[str]
    against: list[str]
    remote: list[str]
    assignments: list[str]


class Entrants:
    def __init__(self, game: Game, lineup: Lineup, rules: BotRules, scratch: Path) -> None:
        self.remote = lineup.remote
        self.specs: dict[str, BotSpec] = {}  # of the local bots, by name, as are the versions
        self.versions: dict[str, str] = {}
        self.classes: dict[ClassFolder, BotSpec] = {}  # each with the options that apply to all of its bots
        self._game = game
        self._assignments = lineup.assignments
        self._roster: Roster = {}
        self._assigned: dict[str, str] = {}
        self._submitted: list[tuple[Submission, BotSpec]] = []
        self._told: set[str] = set()
        self._given = [self._read(text, rules) for text in lineup.bots if not _is_class(text)]
        self._fixed = [self._read(text, replace(rules, requires=None)) for text in lineup.against]
        for spec in () if rules.on_workers else (*self._given, *self._fixed):
            note_if_unconfined(spec)
        for head, *settings in map(split_options, dict.fromkeys(filter(_is_class, lineup.bots))):
            self._add_class(Path(head).absolute(), settings, rules, scratch)
        if self._assignments and not self.classes:
            raise WrongUsage("--assign is for the submissions in a folder or a zip, and --bot gives none")
        self.scan()

    def has_local(self) -> bool:
        return bool(self.specs or self.classes)

    def cores_for_a_match(self, handed_in: BotSpec | None = None) -> int:
        """The most that the local bots of one match think with at once. If any ponders, all may think together."""
        seats, shared = self._game.seats, [*self.classes.values(), *([handed_in] if handed_in else [])]
        specs = [*self.specs.values(), *shared * seats]
        limits = sorted((spec.core_limit for spec in specs), reverse=True)
        return sum(limits[: seats if any(spec.ponder for spec in specs) else 1]) or 1

    def _read(self, text: str, rules: BotRules) -> BotSpec:
        spec = options.read_bot(text, self._game)
        return options.read_bot(",".join([text.rstrip(", "), *rules.options_for(spec)]))

    def _add_class(self, path: Path, settings: list[str], rules: BotRules, scratch: Path) -> None:
        shared = rules.for_a_class(
            path.name, [*settings, "neighbours=off", f"hide={path}", f"hide={scratch}"], self._game
        )
        if not (shared.trust or rules.on_workers):
            require_confinement(path)
        self.classes[ClassFolder(path, Unpacked(scratch), shared.requires)] = shared

    def match_to(self, members: Sequence[RosterMember]) -> None:
        """From now on, name each submission from a download after its author on this roster. Raises `WrongUsage`."""
        self._roster = {each["name"]: each["columns"] for each in members}
        self._assigned = read_assignments(self._assignments, [each for each, _ in self._submitted], self._roster)
        self.scan()

    def scan(self) -> bool:
        """Look at the folders and the files again. Returns whether anything has changed."""
        try:
            self._submitted = [each for folder in self.classes for each in self._scan_class(folder)]
        except WrongUsage:
            if self.specs:  # a file is being replaced just now
                return False
            raise
        names, remarks = name_submissions([each for each, _ in self._submitted], self._roster, self._assigned)
        self._tell(remarks)
        found = [replace(spec, name=name) for (_, spec), name in zip(self._submitted, names, strict=True)]
        # Those that were given by name come first, so that no file in a folder can take their names.
        specs = options.name_bots([*self._given, *self._fixed, *found])
        if len(specs) + len(self.remote) > constants.LADDER_ENTRANTS:
            raise WrongUsage(f"a ladder has at most {constants.LADDER_ENTRANTS} entrants")
        self._fixed_names = list(specs)[len(self._given) :][: len(self._fixed)]
        versions = {name: version for name, version in self.versions.items() if name in specs}
        for name, spec in specs.items():
            with suppress(OSError, GameError):  # it has gone since it was read, and its bot says so when it starts
                versions[name] = Learned.read(spec, [self._game]).version(spec.version())
        changed = versions != self.versions
        self.specs, self.versions = specs, versions
        return changed

    def _scan_class(self, folder: ClassFolder) -> list[tuple[Submission, BotSpec]]:
        try:
            submissions, complaints = folder.scan()
        except OSError as error:
            raise WrongUsage(f"cannot read {error.filename}: {error.strerror}") from None
        except CannotUnpack as refusal:
            raise WrongUsage(f"{folder.path}: {refusal}") from None
        found = []
        for each in submissions:
            try:
                spec = options.read_bot(_text_of(each.path, self.classes[folder]), self._game)
                spec.version()
            except (WrongUsage, OSError) as error:
                complaints.append(folder.left_out(each.label if each.author else each.path.name, error))
            else:
                found.append((each, spec))
        self._tell(complaints)
        return found

    def _tell(self, remarks: list[str]) -> None:
        for remark in sorted(set(remarks) - self._told):
            note(plain(remark))
        self._told.update(remarks)

    async def require_engines(self) -> None:
        """Start each engine once, so that a faulty one is found now, and not when it is first scheduled."""
        for name, spec in self.specs.items():
            try:
                await require_start(spec)
            except Forfeit as forfeit:
                raise Failure(f"{name} did not start: {forfeit}") from None

    def add_remote(self, names: list[str]) -> None:
        """Add remote entrants, but for anyone whose bot is here already, as a file."""
        here = {loose_key(each.name) for each in self.listing()}
        self.remote = self.remote + [name for name in names if loose_key(name) not in here]

    def listing(self) -> list[requests.Entrant]:
        times = {name: read_time(spec.clock) for name, spec in self.specs.items()}
        local = [
            requests.Entrant(name=name, version=version, fixed=name in self._fixed_names, time=times.get(name))
            for name, version in self.versions.items()
        ]
        return sorted([*local, *(requests.Entrant(name=name) for name in self.remote)], key=lambda each: each.fixed)


def _is_class(text: str) -> bool:
    head, *settings = split_options(text)
    given = set(map(option_name, settings))
    return (os.path.isdir(head) or is_zip(Path(head))) and head not in BUILT_IN and given.isdisjoint(_FOR_ONE_BOT)


def _text_of(submission: Path, shared: BotSpec) -> str:
    """Name a submission as a bot. Its author chose its name, and must gain nothing by that. Raises `WrongUsage`."""
    if split_options(str(submission))[0] != str(submission):
        raise WrongUsage("its name would be read as options; take the comma out")
    if submission.is_symlink() and not shared.trust:
        raise WrongUsage("it is a link, which could lead to anyone's files; put a copy in its place")
    return f"{submission},{shared.text}"
