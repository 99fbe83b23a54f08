"""The process that a worker starts for one job. It reads the job from a file, and puts the outcome in its place."""

from contextlib import suppress
from pathlib import Path

from ...processes.parent import Parent
from ..runtime.event_loop import run
from ..worker.jobs import Job, do


def command(file: Path) -> None:
    parent = Parent()
    with suppress(KeyboardInterrupt):
        file.write_bytes(run(do(Job.model_validate_json(file.read_bytes())), parent=parent).model_dump_json().encode())
        parent.say_ready()
