"""Runs another plyhall command as a child, and tells the user when it fails."""

from collections.abc import Callable, Sequence
from functools import partial

from ... import cli
from ...processes.child import ChildProcess, python_command
from ...processes.supervisor import Exit, Supervisor
from ..errors import Failure
from ..terminal.output import note

_GOODBYE_S = 3
_LONGEST_DELAY_S = 30


class SupervisedCommand:
    """A child command. It must pass its `Parent` to `event_loop.run`, and call `say_ready` once it has started."""

    def __init__(self, label: str, arguments: Sequence[str], secrets: dict[str, str]) -> None:
        """The `secrets` go in its environment, since any user can read a command line."""
        self._label = label
        start = partial(ChildProcess.start, python_command(cli.__name__, *arguments), variables=secrets)
        self._supervisor = Supervisor(start, _GOODBYE_S)

    @property
    def trouble(self) -> str | None:
        if not self._supervisor.is_ready:
            return "the process is being started"
        return "the process does not answer" if self._supervisor.is_late else None

    async def run_once(self, on_ready: Callable[[str], object]) -> None:
        """Return when it exits or has to be killed. Raises `Failure` if it never became ready."""
        ended = await self._supervisor.run_once(on_ready)
        if not ended.was_ready:
            raise Failure(self._explain(ended))

    async def keep_running(self, on_ready: Callable[[str], object], failures_allowed: int) -> None:
        """Run until cancelled. Raises `Failure` if it fails over `failures_allowed` times before it is first ready."""
        failures, has_started = 0, False

        def on_exit(ended: Exit) -> None:
            nonlocal failures, has_started
            failures, has_started = failures + 1, has_started or ended.was_ready
            if failures > failures_allowed and not has_started:
                raise Failure(self._explain(ended))
            note(f"Starting {self._label} again: {self._explain(ended)}")

        await self._supervisor.keep_running(on_ready, on_exit, _LONGEST_DELAY_S)

    def _explain(self, ended: Exit) -> str:
        fate = f"its process {ended.fate}"
        complaint = ended.complaint.removeprefix("plyhall: ").removeprefix("the bot failed: ")
        return fate if ended.was_ready else f"{self._label} did not start: {complaint or fate}"
