"""Players, ladders, invitations and matches."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Integer, Text, text

revision = "plyhall_1"
down_revision = None


def upgrade() -> None:
    epochs = op.create_table("epochs", Column("epoch", BigInteger, nullable=False))
    op.bulk_insert(epochs, [{"epoch": 0}])
    op.create_table(
        "players",
        Column("key", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("token_digest", Text, nullable=False, index=True),
        Column("roster", JSON),
        Column("created_at_ms", BigInteger, nullable=False),
    )
    op.create_table(
        "ladders",
        Column("key", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("settings", JSON, nullable=False),
        Column("entrants", JSON, nullable=False),
        Column("openings", JSON, nullable=False),
        Column("anchor", JSON),
        Column("created_at_ms", BigInteger, nullable=False),
    )
    op.create_table(
        "fixtures",
        Column("ladder_key", Text, ForeignKey("ladders.key"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("pair", Integer, nullable=False),
        Column("players", JSON, nullable=False),
        Column("opening", Integer, nullable=False),
    )
    op.create_table(
        "matches",
        Column("id", Text, primary_key=True),
        Column("game", Text, nullable=False),
        Column("rules_version", Text, nullable=False),
        Column("time", JSON),
        Column("margin_ms", BigInteger, nullable=False),
        Column("rated", Boolean, nullable=False),
        Column("rulings", JSON, nullable=False),
        Column("public", Boolean, nullable=False),
        Column("ladder_key", Text, ForeignKey("ladders.key")),
        Column("fixture", Integer),
        Column("seed", BigInteger),
        Column("source", Text, nullable=False),
        Column("tags", JSON, nullable=False),
        Column("started_at_ms", BigInteger, nullable=False),
        Column("ended_at_ms", BigInteger),
        Column("start", Text),
        Column("opening", Integer, nullable=False),
        Column("scores", JSON),
        Column("utilities", JSON),
        Column("reason", Text),
        Column("detail", Text),
        Column("at_fault", Integer),
        Column("line", Text),
        Column("log", Text),
        Column("voided", Boolean, nullable=False),
    )
    op.create_index("ix_matches_started_at_ms", "matches", ["started_at_ms", "id"])
    op.create_index("ix_matches_ladder_key", "matches", ["ladder_key", "started_at_ms", "id"])
    running = text("reason IS NULL")
    op.create_index("ix_matches_running", "matches", ["id"], sqlite_where=running, postgresql_where=running)
    op.create_table(
        "invitations",
        Column("id", Text, primary_key=True),
        Column("terms", JSON, nullable=False),
        Column("seats", JSON, nullable=False),
        Column("match_id", Text, ForeignKey("matches.id")),
        Column("expires_at_ms", BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "seats",
        Column("match_id", Text, ForeignKey("matches.id"), primary_key=True),
        Column("seat", Integer, primary_key=True),
        Column("player_key", Text, nullable=False, index=True),
        Column("name", Text, nullable=False),
        Column("bot", Boolean, nullable=False),
        Column("version", Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "moves",
        Column("match_id", Text, ForeignKey("matches.id"), primary_key=True),
        Column("ply", Integer, primary_key=True),
        Column("move", Text, nullable=False),
        Column("think_ms", BigInteger),
        Column("lag_ms", Integer),
        Column("clock_ms", BigInteger),
        Column("comment", Text),
        Column("info", JSON),
        sqlite_with_rowid=False,
    )
