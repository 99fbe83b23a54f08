"""Orders the position statistics to be made anew, if they hold a user's game.

The default key of a user's state names the class of each dataclass inside it, which changes such a position's digest.
"""

import sqlalchemy as sa
from alembic import op

revision = "plyhall_3"
down_revision = "plyhall_2"

_BUILT_IN = {"chess", "connect4", "dotsandboxes", "othello", "tictactoe"}


def upgrade() -> None:
    counted = op.get_bind().scalars(sa.text("SELECT game FROM matches WHERE counted UNION SELECT game FROM batches"))
    if {game.partition(",")[0] for game in counted} - _BUILT_IN:
        op.execute("DELETE FROM batch_matches")
        op.execute("DELETE FROM batches")
        # A batch for no game is the order to empty the statistics.
        wipe = sa.text("INSERT INTO batches (game, rules_version, written_to) VALUES ('', '', :nothing)")
        op.get_bind().execute(wipe, {"nothing": b""})
