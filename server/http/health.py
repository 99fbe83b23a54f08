"""Whether the server can do all of its work."""

import asyncio
from collections.abc import Callable

from ...storage.errors import StorageError
from ...storage.read.archive import Archive

_ANSWER_S = 3


class Health:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._parts: list[tuple[str, Callable[[], str | None]]] = []

    def watch(self, failing: str, cause: Callable[[], str | None]) -> None:
        """`failing` says what does not work while `cause` returns a reason."""
        self._parts.append((failing, cause))

    async def trouble(self) -> str | None:
        """Return what is wrong just now, or None if all is well. It answers within a few seconds, and never raises."""
        if troubles := [f"{failing}: {why}" for failing, cause in self._parts if (why := cause())]:
            return "; ".join(troubles)
        try:
            async with asyncio.timeout(_ANSWER_S):
                await self._archive.check()
        except TimeoutError:
            return f"the database has not answered in {_ANSWER_S} s"
        except StorageError as error:
            return str(error)
        return None
