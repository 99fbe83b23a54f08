"""Ladders that the server runs on workers, with their games, their submissions and what those print."""

import sqlalchemy as sa
from alembic import op

revision = "plyhall_5"
down_revision = "plyhall_4"


def upgrade() -> None:
    op.add_column("ladders", sa.Column("plan", sa.JSON))
    op.add_column("seats", sa.Column("worker", sa.Text))
    op.create_table(
        "prints",
        sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id", name="fk_prints_match_id")),
        sa.Column("ply", sa.Integer),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("match_id", "ply", name="pk_prints"),
    )
    op.create_table(
        "bundles",
        sa.Column("digest", sa.Text),
        sa.Column("start", sa.BigInteger, autoincrement=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("digest", "start", name="pk_bundles"),
    )
    op.create_table(
        "games",
        sa.Column("key", sa.Text),
        sa.Column("files", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_games"),
    )
    op.create_table(
        "submissions",
        sa.Column("ladder_key", sa.Text, sa.ForeignKey("ladders.key", name="fk_submissions_ladder_key")),
        sa.Column("author_key", sa.Text),
        sa.Column("number", sa.Integer),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("files", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
        sa.Column("by_organiser", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("version", sa.Text),
        sa.Column("fault", sa.Text),
        sa.Column("log", sa.Text),
        sa.PrimaryKeyConstraint("ladder_key", "author_key", "number", name="pk_submissions"),
    )
