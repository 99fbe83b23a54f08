"""The file beside a database by which commands find its server. Only its owner can read it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ..storage.location import Location, beside
from ..storage.private import write_private


@dataclass(frozen=True)
class Card:
    """It outlives the server, so that the admin token does. Only the lock says whether `url` still answers."""

    url: str | None
    admin_token: str
    temporary: bool = False

    @classmethod
    def read(cls, database: Location) -> Card | None:
        try:
            fields = json.loads(card_path(database).read_bytes())
            return cls(fields["url"], fields["admin_token"], fields["temporary"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def write(self, database: Location) -> None:
        write_private(card_path(database), json.dumps(asdict(self)))


def card_path(database: Location) -> Path:
    return beside(database, ".server")
