"""Swiss and round-robin tournaments, and the count of a match's takebacks."""

import sqlalchemy as sa
from alembic import op

revision = "plyhall_6"
down_revision = "plyhall_5"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Text),
        sa.Column("opened_at_ms", sa.BigInteger, nullable=False),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.Column("document", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_tournaments"),
    )
    op.create_index("ix_tournaments_finished", "tournaments", ["finished", "opened_at_ms"])
    op.add_column("matches", sa.Column("tournament", sa.Text))
    op.add_column("matches", sa.Column("takebacks", sa.Integer, nullable=False, server_default="0"))
    where = sa.text("tournament IS NOT NULL")
    op.create_index("ix_matches_tournament", "matches", ["tournament"], sqlite_where=where, postgresql_where=where)
