"""What the commands say and do on a system that cannot confine a bot."""

from functools import cache
from pathlib import Path

from ..bots.spec import BotSpec
from ..processes.sandbox import why_unavailable
from .errors import Failure
from .terminal.output import note


def note_if_unconfined(spec: BotSpec) -> None:
    if spec.path is not None and not spec.trust and (why := why_unavailable()):
        _note_once(f"{spec.name} runs with all your rights, since {why}. Add ,trust=on to it to hide this notice.")


def require_confinement(folder: Path) -> None:
    """Refuse a folder of other people's bots if they could not be confined."""
    if why := why_unavailable():
        raise Failure(
            f"the bots in {folder} cannot be confined, since {why}. Run the ladder on a recent Linux, which may be "
            f"a virtual machine. Or, if you have read them all, put ,trust=on after the folder's name"
        )


_note_once = cache(note)
