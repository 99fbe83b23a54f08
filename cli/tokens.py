"""Tokens saved in the user's configuration folder, so that a command works a second time."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from ..protocol.names import name_key
from ..storage.private import write_private
from .output import note

# These cannot be players' names.
GUEST = "(guest)"
ADMIN = "(admin)"


class Tokens:
    """Those for one server, which may be known by several `places`: its address, and its database's path."""

    def __init__(self, places: Sequence[str]) -> None:
        self._places = [place.replace("//localhost:", "//127.0.0.1:") for place in places]
        self._folder = Path(os.environ.get("PLYHALL_CONFIG") or platformdirs.user_config_dir("plyhall"), "tokens")

    def _path(self, place: str, name: str) -> Path:
        """A file for each, so that commands that run at once never overwrite one another's."""
        digest = hashlib.sha256(f"{place}\n{name_key(name)}".encode(errors="replace")).hexdigest()
        return self._folder / f"{digest[:24]}.json"

    def get(self, name: str) -> str | None:
        for place in self._places:
            with suppress(OSError, ValueError, KeyError, TypeError):
                return str(json.loads(self._path(place, name).read_bytes())["token"])
        return None

    def get_or_make(self, name: str) -> str:
        """A new token is saved before it is used, so a name is not lost with a lost answer."""
        token = self.get(name) or secrets.token_urlsafe(24)
        self.save(name, token)
        return token

    def save(self, name: str, token: str) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            for place in self._places:
                write_private(self._path(place, name), json.dumps({"server": place, "name": name, "token": token}))
        except OSError as error:
            note(f"The token for {name} could not be saved in {self._folder}: {error.strerror}.")
