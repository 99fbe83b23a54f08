"""Who is in a ladder: bots, folders of them, and the names of those that connect from elsewhere."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...bots.engines import require_start
from ...bots.learned import Learned
from ...bots.spec import BUILT_IN, BadBot, BotSpec, parse_file_options, split_options
from ...bots.turn import Forfeit
from ...bots.user.submissions import find_submissions
from ...games import Game, GameError
from ...processes.sandbox.confinement import DEFAULT_MEMORY_MIB
from ...protocol import constants, requests
from ...protocol.names import LONGEST_NAME, is_name_character, is_reserved, loose_key
from .. import options
from ..errors import Failure, WrongUsage, as_wrong_usage
from ..player_names import fit_name
from ..terminal.output import note
from ..unconfined import note_if_unconfined, require_confinement

_CLASS_OPTIONS = {"trust", "read", "cores", "threads", "ponder"}


@dataclass(frozen=True)
class BotRules:
    """What the organiser holds the local bots to."""

    memory_mib: int | None
    must_choose: bool  # whether a file must do its own search


class Entrants:
    def __init__(self, game: Game, bots: list[str], against: list[str], remote: list[str], rules: BotRules) -> None:
        classes = {text: split_options(text) for text in bots if _is_class_folder(text)}
        # Each folder, with the options that apply to all of its bots.
        self.folders = {Path(head).absolute(): settings for head, *settings in classes.values()}
        self.remote = remote
        self.specs: dict[str, BotSpec] = {}  # of the local bots, by name, as are the versions
        self.versions: dict[str, str] = {}
        self._game = game
        self._folder_rules = replace(rules, memory_mib=rules.memory_mib or DEFAULT_MEMORY_MIB)
        self._given = [self._read(text, rules) for text in bots if text not in classes]
        self._fixed = [self._read(text, replace(rules, must_choose=False)) for text in against]
        self._told: set[str] = set()
        for spec in (*self._given, *self._fixed):
            note_if_unconfined(spec)
        for folder, settings in self.folders.items():
            if not _is_trusted(folder, settings):
                require_confinement(folder)
        self.scan()

    def has_local(self) -> bool:
        return bool(self.specs or self.folders)

    def most_cores(self) -> int:
        """The most that any local bot thinks with."""
        of_classes = [parse_file_options(folder.name, settings) for folder, settings in self.folders.items()]
        return max((spec.core_limit for spec in (*self.specs.values(), *of_classes)), default=1)

    def _read(self, text: str, rules: BotRules) -> BotSpec:
        spec = options.read_bot(text, self._game)
        if rules.memory_mib is not None and spec.memory is None:
            text = f"{text.rstrip(', ')},memory={rules.memory_mib}"
        if rules.must_choose and spec.kind == "file":
            text += ",require=choose"
        return options.read_bot(text)

    def scan(self) -> bool:
        """Look at the folders and the files again. Returns whether anything has changed."""
        try:
            found = [spec for folder in self.folders for spec in self._scan_folder(folder)]
        except OSError as error:
            if self.specs:  # a file is being replaced just now
                return False
            raise WrongUsage(f"cannot read {error.filename}: {error.strerror}") from None
        # Those that were given by name come first, so that no file in a folder can take their names.
        specs = options.name_bots([*self._given, *self._fixed, *found])
        if len(specs) + len(self.remote) > constants.LADDER_ENTRANTS:
            raise WrongUsage(f"a ladder has at most {constants.LADDER_ENTRANTS} entrants")
        self._fixed_names = list(specs)[len(self._given) :][: len(self._fixed)]
        versions = {name: version for name, version in self.versions.items() if name in specs}
        for name, spec in specs.items():
            with suppress(OSError, GameError):  # it has gone since it was read, and its bot says so when it starts
                versions[name] = self._version_of(spec)
        changed = versions != self.versions
        self.specs, self.versions = specs, versions
        return changed

    def _version_of(self, spec: BotSpec) -> str:
        return Learned.read(spec, [self._game]).version(spec.version())

    def _scan_folder(self, folder: Path) -> list[BotSpec]:
        submissions, complaints = find_submissions(folder)
        alike = Counter(loose_key(_name_of(path)) for path in submissions)
        found = []
        for path in submissions:
            if alike[loose_key(_name_of(path))] > 1:
                advice = "remove one, or the wrong one may be graded"
                complaints.append(f"{path} has the name of another submission; {advice}")
            try:
                spec = self._read(_text_of(path, self.folders[folder]), self._folder_rules)
                spec.version()
            except (WrongUsage, OSError) as error:
                complaints.append(f"{path} is left out: {error}")
            else:
                found.append(replace(spec, name=_name_of(path)))
        for complaint in sorted(set(complaints) - self._told):
            note(complaint)
        self._told.update(complaints)
        return found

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
        local = [
            requests.Entrant(name=name, version=version, fixed=name in self._fixed_names)
            for name, version in self.versions.items()
        ]
        return sorted([*local, *(requests.Entrant(name=name) for name in self.remote)], key=lambda each: each.fixed)


def _is_class_folder(text: str) -> bool:
    """A folder with other options than those for a whole class, such as `name=`, is one bot."""
    head, *settings = split_options(text)
    given = {each.partition("=")[0].strip().lower() for each in settings}
    return os.path.isdir(head) and head not in BUILT_IN and given <= _CLASS_OPTIONS


def _is_trusted(folder: Path, settings: list[str]) -> bool:
    """A wrong option raises `WrongUsage` here, where each of the folder's bots would only be left out for it."""
    with as_wrong_usage(BadBot):
        return parse_file_options(folder.name, settings).trust


def _text_of(submission: Path, settings: list[str]) -> str:
    """Name a submission as a bot. Its author chose its name, and must gain nothing by that. Raises `WrongUsage`."""
    if split_options(str(submission))[0] != str(submission):
        raise WrongUsage("its name would be read as options; take the comma out")
    if submission.is_symlink() and not _is_trusted(submission.parent, settings):
        raise WrongUsage("it is a link, which could lead to anyone's files; put a copy in its place")
    return ",".join([str(submission), "neighbours=off", *settings])


def _name_of(path: Path) -> str:
    """Name a submission after its file or folder, whatever that is called."""
    text = path.name if path.is_dir() else path.stem
    with suppress(ValueError):
        return fit_name(text)  # as the roster does, so that the two agree
    name = "".join(each if is_name_character(each) else "_" for each in text).strip()[:LONGEST_NAME].strip() or "_"
    if is_reserved(name) or not (name[0].isalnum() or name[0] in "_-."):
        return f"_{name}"[:LONGEST_NAME].strip()
    return name
