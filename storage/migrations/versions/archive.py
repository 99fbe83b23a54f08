"""Position statistics, stored searches, reviews and imports. Every finished match is left queued for counting."""

from alembic import op
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    SmallInteger,
    Text,
    false,
    text,
)

revision = "plyhall_2"
down_revision = "plyhall_1"


def upgrade() -> None:
    op.add_column("epochs", Column("commits", BigInteger, nullable=False, server_default="0"))
    _widen_matches()
    _add_statistics()
    op.create_table(
        "findings",
        Column("position", LargeBinary),
        Column("evaluation", Text),
        Column("depth", Integer, nullable=False),
        Column("bound", Text, nullable=False),
        Column("score", Double, nullable=False),
        Column("move", Text, nullable=False),
        Column("win_in", Integer),
        Column("margin", BigInteger),
        Column("proved", Boolean, nullable=False),
        Column("pv", JSON, nullable=False),
        Column("branches", Text, nullable=False),
        PrimaryKeyConstraint("position", "evaluation", name="pk_findings"),
    )
    op.create_table(
        "reviews",
        Column("match_id", Text, ForeignKey("matches.id", name="fk_reviews_match_id")),
        Column("evaluation", Text, nullable=False),
        Column("plies", JSON, nullable=False),
        PrimaryKeyConstraint("match_id", name="pk_reviews"),
    )


def _widen_matches() -> None:
    op.add_column("matches", Column("counted", Boolean, nullable=False, server_default=false()))
    op.add_column("matches", Column("fingerprint", LargeBinary))
    op.add_column("matches", Column("imported_ladder", Text))
    op.add_column("matches", Column("imported_ladder_key", Text))
    op.create_index("ix_matches_game", "matches", ["game", "started_at_ms", "id"])
    op.drop_index("ix_matches_ladder_key", "matches")
    for name, where, columns in (
        ("ladder_key", "ladder_key IS NOT NULL", ["ladder_key", "started_at_ms", "id"]),
        ("fingerprint", "fingerprint IS NOT NULL", ["fingerprint"]),
        ("imported", "imported_ladder_key IS NOT NULL", ["imported_ladder_key", "started_at_ms", "id"]),
        ("behind", "reason IS NOT NULL AND counted = voided", ["game", "rules_version", "started_at_ms"]),
    ):
        op.create_index(
            f"ix_matches_{name}", "matches", columns, sqlite_where=text(where), postgresql_where=text(where)
        )

    op.add_column("seats", Column("started_at_ms", BigInteger, nullable=False, server_default="0"))
    op.execute("UPDATE seats SET started_at_ms = (SELECT started_at_ms FROM matches WHERE id = match_id)")
    op.drop_index("ix_seats_player_key", "seats")
    op.create_index("ix_seats_player_key", "seats", ["player_key", "started_at_ms", "match_id"])


def _add_statistics() -> None:
    op.create_table(
        "visits",
        Column("position", LargeBinary),
        Column("route", LargeBinary),
        Column("move", Text),
        Column("outcome", SmallInteger, autoincrement=False),
        Column("matches", Integer, nullable=False),
        PrimaryKeyConstraint("position", "route", "move", "outcome", name="pk_visits"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "batches",
        Column("game", Text),
        Column("rules_version", Text),
        Column("written_to", LargeBinary, nullable=False),
        PrimaryKeyConstraint("game", "rules_version", name="pk_batches"),
    )
    op.create_table(
        "batch_matches",
        Column("game", Text),
        Column("rules_version", Text),
        Column("match_id", Text),
        Column("change", SmallInteger, nullable=False),
        PrimaryKeyConstraint("game", "rules_version", "match_id", name="pk_batch_matches"),
        sqlite_with_rowid=False,
    )
