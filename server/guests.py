"""Gives what a guest has to the name that the guest takes."""

import asyncio

from ..storage.rows import Account
from ..storage.write.journal import Journal
from .dispatch import Dispatch
from .net.connection import Identity


class Guests:
    def __init__(self, journal: Journal, dispatch: Dispatch) -> None:
        self._journal = journal
        self._dispatch = dispatch
        self._lock = asyncio.Lock()  # two guests could otherwise each hold a match that the other waits for

    async def give_name(self, guest: Account, account: Account) -> None:
        """Store the account. Raises `Refused`.

        The guest's matches and tournaments pass to it in the same commit, and stand still until that is done.
        """
        dispatch, old, new = self._dispatch, Identity(guest.key), Identity(account.key)
        async with self._lock:
            dispatch.lobby.withdraw_offers(old)
            async with (
                dispatch.tournaments.renaming(old, new, account.name) as tournaments,
                dispatch.registry.renaming(old, new, account.name),
            ):
                await self._journal.add_player_for_guest(account, guest, tournaments)
        dispatch.leaderboards.forget()
