"""What a bot must be like to run on a worker, which has only the bot's own files and always confines it."""

from collections.abc import Iterable

from .option_values import BadBot

_NOT_ON_WORKERS = {
    "trust": "a worker confines every bot",
    "read": "a worker has only the bot's own files, so put a copy in its folder",
    "dir": "a worker has only the bot's own files, so give the folder itself, with a name=",
}


def option_name(setting: str) -> str:
    return setting.partition("=")[0].strip().lower()


def require_portable(settings: Iterable[str]) -> None:
    """Raise `BadBot` if one of a bot's options could not hold on a worker."""
    for name in map(option_name, settings):
        if name in _NOT_ON_WORKERS:
            raise BadBot(f"a detached ladder's bot cannot have {name}=, since {_NOT_ON_WORKERS[name]}")
