"""Turns the server's name for a game or a bot into the text that names it on this machine."""

from pathlib import Path

from ...bots.option_values import BadBot
from ...bots.portable import option_name, require_portable
from ...bots.spec import BUILT_IN, ENGINES, split_options
from ...bots.user.submissions import NO_ENTRY_POINT, Requirement, entry_point
from ...games.user.dependencies import files_in, python_files
from ...protocol.constants import WHOLE_BUNDLE
from ...records.submissions.wrapping import unwrapped

_PYTHON_MIB = 2  # They are parsed outside the sandbox, to find what they import, and that takes much memory.


def game_text(text: str, folder: Path | None) -> str:
    head, comma, options = text.partition(",")
    return text if folder is None else f"{_inside(folder, head)}{comma}{options}"


def bot_text(text: str, folder: Path | None) -> str:
    """Whatever the server says, the bot is confined, and gets no file but its own. Raises `BadBot`."""
    head, *settings = split_options(text)
    require_portable(settings)
    for index, setting in enumerate(settings):
        if option_name(setting) == "weights" and (name := setting.partition("=")[2].strip()) not in ("on", "off"):
            settings[index] = f"weights={_inside(folder, name)}"
    if head == WHOLE_BUNDLE and folder is not None:
        head, settings = _submission(folder, _required(settings)), [*settings, "neighbours=off"]
    elif head.lower() not in BUILT_IN and head.partition(":")[0].lower() not in ENGINES:
        head = str(_inside(folder, head))
    return ",".join([head, *settings])


def _inside(folder: Path | None, name: str) -> Path:
    if folder is None or not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise BadBot(f"{name} is not among the files that were sent with it")
    return folder / name


def _required(settings: list[str]) -> Requirement | None:
    return "choose" if "require=choose" in settings else "evaluate" if "require=evaluate" in settings else None


def _submission(bundle: Path, required: Requirement | None) -> str:
    """Its author chose the names of its folders, and must gain nothing by that."""
    folder = unwrapped(bundle)
    if split_options(str(folder)) != [str(folder)]:
        raise BadBot("the name of its folder would be read as options; take out the comma, or the space at its end")
    if not python_files(folder):
        raise BadBot(
            f"it has no Python file, only {', '.join(each.name for each in files_in(folder)[:5]) or 'hidden ones'}"
        )
    if sum(each.stat().st_size for each in python_files(folder)) > _PYTHON_MIB << 20:
        raise BadBot(f"its Python files hold over {_PYTHON_MIB} MiB; keep large tables in a data file, such as JSON")
    if entry_point(folder, required) is None:
        raise BadBot(f"it is not plain which of its files is the bot; {NO_ENTRY_POINT}")
    return str(folder)
