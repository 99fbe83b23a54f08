"""Games with chance: the secrets from which rolls are drawn, and the mark of an outcome among the moves."""

import sqlalchemy as sa
from alembic import op

revision = "plyhall_4"
down_revision = "plyhall_3"


def upgrade() -> None:
    op.add_column("ladders", sa.Column("secret", sa.LargeBinary))
    op.add_column("matches", sa.Column("secret", sa.LargeBinary))
    op.add_column("moves", sa.Column("chance", sa.Boolean, nullable=False, server_default=sa.false()))
