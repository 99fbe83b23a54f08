"""Tokens saved in the user's configuration folder, so that a command works a second time."""

import hashlib
import json
import secrets
from pathlib import Path

from ...processes.secrets import config_folder
from ...protocol.names import name_key
from ...storage.private_files import write_private
from ..terminal.output import note

# These cannot be players' names.
GUEST = "(guest)"
ADMIN = "(admin)"
_DATABASE = "(database)"


class Tokens:
    """The tokens for one server. A server on this machine is known by its database, whatever its address is today."""

    def __init__(self, place: str) -> None:
        """`place` is a server's URL, or a server file's `token_place`."""
        self._folder = config_folder() / "tokens"
        self._place = self._address = place.replace("//localhost:", "//127.0.0.1:")
        self._place = self.get(_DATABASE) or self._place

    def belong_to(self, database: str) -> None:
        """Record that this address stands for a database, under which its tokens are then saved."""
        self._place = self._address
        self.save(_DATABASE, database)
        self._place = database

    def _path(self, name: str) -> Path:
        """Each name has its own file, so that commands that run at once never overwrite one another's."""
        digest = hashlib.sha256(f"{self._place}\n{name_key(name)}".encode(errors="replace")).hexdigest()
        return self._folder / f"{digest[:24]}.json"

    def get(self, name: str) -> str | None:
        try:
            return str(json.loads(self._path(name).read_bytes())["token"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def get_or_make(self, name: str) -> str:
        """A new token is saved before it is used, so a name is not lost with a lost answer."""
        token = self.get(name) or secrets.token_urlsafe(24)
        self.save(name, token)
        return token

    def save(self, name: str, token: str) -> None:
        if token == self.get(name):
            return
        try:
            write_private(self._path(name), json.dumps({"server": self._place, "name": name, "token": token}))
        except OSError as error:
            note(f"The token for {name} could not be saved in {self._folder}: {error.strerror}.")
