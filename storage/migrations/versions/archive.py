"""Position statistics, stored searches, reviews and imports. Every finished match is left queued for counting."""

import sqlalchemy as sa
from alembic import op

revision = "plyhall_2"
down_revision = "plyhall_1"


def upgrade() -> None:
    op.add_column("epochs", sa.Column("commits", sa.BigInteger, nullable=False, server_default="0"))
    _widen_matches()
    _add_statistics()
    op.create_table(
        "findings",
        sa.Column("position", sa.LargeBinary, primary_key=True),
        sa.Column("evaluation", sa.Text, primary_key=True),
        sa.Column("depth", sa.Integer, nullable=False),
        sa.Column("bound", sa.Text, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("move", sa.Text, nullable=False),
        sa.Column("win_in", sa.Integer),
        sa.Column("margin", sa.BigInteger),
        sa.Column("proved", sa.Boolean, nullable=False),
        sa.Column("pv", sa.JSON, nullable=False),
        sa.Column("branches", sa.Text, nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
        sa.Column("evaluation", sa.Text, nullable=False),
        sa.Column("plies", sa.JSON, nullable=False),
    )


def _widen_matches() -> None:
    op.add_column("matches", sa.Column("counted", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("matches", sa.Column("fingerprint", sa.LargeBinary))
    op.add_column("matches", sa.Column("imported_ladder", sa.Text))
    op.add_column("matches", sa.Column("imported_ladder_key", sa.Text))
    op.create_index("ix_matches_game", "matches", ["game", "started_at_ms", "id"])
    op.drop_index("ix_matches_ladder_key", "matches")
    for name, where, columns in (
        ("ladder_key", "ladder_key IS NOT NULL", ["ladder_key", "started_at_ms", "id"]),
        ("fingerprint", "fingerprint IS NOT NULL", ["fingerprint"]),
        ("imported", "imported_ladder_key IS NOT NULL", ["imported_ladder_key", "started_at_ms", "id"]),
        ("behind", "reason IS NOT NULL AND counted = voided", ["game", "rules_version", "started_at_ms"]),
    ):
        op.create_index(
            f"ix_matches_{name}", "matches", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where)
        )

    op.add_column("seats", sa.Column("started_at_ms", sa.BigInteger, nullable=False, server_default="0"))
    op.execute("UPDATE seats SET started_at_ms = (SELECT started_at_ms FROM matches WHERE id = match_id)")
    op.drop_index("ix_seats_player_key", "seats")
    op.create_index("ix_seats_player_key", "seats", ["player_key", "started_at_ms", "match_id"])


def _add_statistics() -> None:
    op.create_table(
        "visits",
        sa.Column("position", sa.LargeBinary, primary_key=True),
        sa.Column("route", sa.LargeBinary, primary_key=True),
        sa.Column("move", sa.Text, primary_key=True),
        sa.Column("outcome", sa.SmallInteger, autoincrement=False, primary_key=True),
        sa.Column("matches", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "batches",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("rules_version", sa.Text, primary_key=True),
        sa.Column("written_to", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "batch_matches",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("rules_version", sa.Text, primary_key=True),
        sa.Column("match_id", sa.Text, primary_key=True),
        sa.Column("change", sa.SmallInteger, nullable=False),
        sqlite_with_rowid=False,
    )
