"""Who is in a ladder: bots, folders of them, and the names of those that connect from elsewhere."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...bots.engines import require_start
from ...bots.spec import BotSpec
from ...bots.turn import Forfeit
from ...bots.user.submissions import SUBMISSION_MEMORY_MIB, find_submissions
from ...games import Game
from ...protocol import limits, requests
from ...protocol.names import LONGEST_NAME, is_name_character, is_reserved, loose_key
from .. import options
from ..errors import Failure, WrongUsage
from ..player_names import fit_name
from ..terminal.output import note


class Entrants:
    def __init__(
        self, game: Game, bots: list[str], against: list[str], remote: list[str], memory: int | None, must_choose: bool
    ) -> None:
        self.folders = [
            Path(text).absolute() for text in bots if os.path.isdir(text) and text not in ("search", "random")
        ]
        self.remote = remote
        self.specs: dict[str, BotSpec] = {}
        self.versions: dict[str, str] = {}
        self._game = game
        self._memory = memory
        self._must_choose = must_choose
        self._given = [
            self._read(text, memory, must_choose) for text in bots if Path(text).absolute() not in self.folders
        ]
        self._fixed = [self._read(text, memory, False) for text in against]
        self._told: set[str] = set()
        self.scan()

    def _read(self, text: str, memory: int | None, must_choose: bool) -> BotSpec:
        spec = options.read_bot(text, self._game)
        if memory is not None and spec.memory is None:
            text = f"{text.rstrip(', ')},memory={memory}"
        if must_choose and spec.kind == "file":
            text += ",require=choose"
        return options.read_bot(text)

    def scan(self) -> bool:
        """Look at the folders and the files again. True if anything has changed."""
        found = []
        for folder in self.folders:
            try:
                submissions, complaints = find_submissions(folder)
            except OSError as error:
                if self.specs:  # a file is being replaced just now
                    return False
                raise WrongUsage(f"cannot read {error.filename}: {error.strerror}") from None
            alike = Counter(loose_key(_name_of(path)) for path in submissions)
            complaints += [
                f"{path} has the name of another submission; remove one, or the wrong one may be graded"
                for path in submissions
                if alike[loose_key(_name_of(path))] > 1
            ]
            for path, text in submissions.items():
                try:
                    spec = self._read(text, self._memory or SUBMISSION_MEMORY_MIB, self._must_choose)
                    spec.version()
                except (WrongUsage, OSError) as error:
                    complaints.append(f"{path} is left out: {error}")
                else:
                    found.append(replace(spec, name=_name_of(path)))
            for complaint in sorted(set(complaints) - self._told):
                note(complaint)
            self._told.update(complaints)
        # Those that were given by name come first, so that no file in a folder can take their names.
        named = list(options.name_bots([*self._given, *self._fixed, *found]).items())
        if len(named) + len(self.remote) > limits.LADDER_ENTRANTS:
            raise WrongUsage(f"a ladder has at most {limits.LADDER_ENTRANTS} entrants")
        given, fixed = len(self._given), len(self._fixed)
        self._fixed_names = {name for name, _ in named[given : given + fixed]}
        specs = dict(named[:given] + named[given + fixed :] + named[given : given + fixed])
        versions = {name: version for name, version in self.versions.items() if name in specs}
        for name, spec in specs.items():
            with suppress(OSError):  # it has gone since it was read, and its bot says so when it starts
                versions[name] = spec.version()
        changed, self.specs, self.versions = versions != self.versions, specs, versions
        return changed

    async def require_engines(self) -> None:
        """Bots are started only when they are needed, and a faulty engine or a wrong option must not wait for that."""
        for name, spec in self.specs.items():
            try:
                await require_start(spec)
            except Forfeit as forfeit:
                raise Failure(f"{name} did not start: {forfeit}") from None

    def add_remote(self, names: list[str]) -> None:
        """Leaves out anyone whose bot is here already, as a file."""
        here = set(map(loose_key, self.names()))
        self.remote = self.remote + [name for name in names if loose_key(name) not in here]

    def names(self) -> list[str]:
        return [each.name for each in self.listing()]

    def listing(self) -> list[requests.Entrant]:
        local = [
            requests.Entrant(name=name, version=version, fixed=name in self._fixed_names)
            for name, version in self.versions.items()
        ]
        return sorted([*local, *(requests.Entrant(name=name) for name in self.remote)], key=lambda each: each.fixed)


def _name_of(path: Path) -> str:
    text = path.name if path.is_dir() else path.stem
    with suppress(ValueError):
        return fit_name(text)  # as the roster does, so that the two agree
    name = "".join(each if is_name_character(each) else "_" for each in text).strip()[:LONGEST_NAME].strip() or "_"
    return (
        f"_{name}"[:LONGEST_NAME].strip()
        if is_reserved(name) or (not name[0].isalnum() and name[0] not in "_-.")
        else name
    )
