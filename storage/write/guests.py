"""The statements that give a guest's matches to the name that the guest has taken."""

from sqlalchemy import Executable, Text, bindparam, exists, func, select

from ..rows import Account
from ..schema import matches, seats
from .bulk import Row

_IS_GUESTS = seats.c.player_key == bindparam("guest_key")
_PLAYED_HERE = matches.c.fingerprint.is_(None)  # an imported match's player of the same name is someone else
_NEW_NAME = bindparam("new_name", type_=Text)

# In this order, since the first finds the matches by their seats. A `detail` names a player who resigned or left.
HAND_OVER: list[Executable] = [
    matches.update()
    .where(matches.c.id.in_(select(seats.c.match_id).where(_IS_GUESTS)), _PLAYED_HERE)
    .values(detail=func.replace(matches.c.detail, bindparam("guest_name", type_=Text), _NEW_NAME)),
    seats.update()
    .where(_IS_GUESTS, exists().where(matches.c.id == seats.c.match_id, _PLAYED_HERE))
    .values(player_key=bindparam("new_key"), name=_NEW_NAME),
]


def names(guest: Account, account: Account) -> Row:
    return {"guest_key": guest.key, "guest_name": guest.name, "new_key": account.key, "new_name": account.name}
