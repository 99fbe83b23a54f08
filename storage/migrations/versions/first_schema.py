"""Players, ladders, invitations and matches."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Integer, PrimaryKeyConstraint, Text, text

revision = "plyhall_1"
down_revision = None


def upgrade() -> None:
    epochs = op.create_table("epochs", Column("epoch", BigInteger, nullable=False))
    op.bulk_insert(epochs, [{"epoch": 0}])
    op.create_table(
        "players",
        Column("key", Text),
        Column("name", Text, nullable=False),
        Column("token_digest", Text, nullable=False),
        Column("roster", JSON),
        Column("created_at_ms", BigInteger, nullable=False),
        PrimaryKeyConstraint("key", name="pk_players"),
    )
    op.create_index("ix_players_token_digest", "players", ["token_digest"])
    op.create_table(
        "ladders",
        Column("key", Text),
        Column("name", Text, nullable=False),
        Column("settings", JSON, nullable=False),
        Column("entrants", JSON, nullable=False),
        Column("openings", JSON, nullable=False),
        Column("anchor", JSON),
        Column("created_at_ms", BigInteger, nullable=False),
        PrimaryKeyConstraint("key", name="pk_ladders"),
    )
    op.create_table(
        "fixtures",
        Column("ladder_key", Text, ForeignKey("ladders.key", name="fk_fixtures_ladder_key")),
        Column("number", Integer),
        Column("pair", Integer, nullable=False),
        Column("players", JSON, nullable=False),
        Column("opening", Integer, nullable=False),
        PrimaryKeyConstraint("ladder_key", "number", name="pk_fixtures"),
    )
    op.create_table(
        "matches",
        Column("id", Text),
        Column("game", Text, nullable=False),
        Column("rules_version", Text, nullable=False),
        Column("time", JSON),
        Column("margin_ms", BigInteger, nullable=False),
        Column("rated", Boolean, nullable=False),
        Column("rulings", JSON, nullable=False),
        Column("public", Boolean, nullable=False),
        Column("ladder_key", Text, ForeignKey("ladders.key", name="fk_matches_ladder_key")),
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
        PrimaryKeyConstraint("id", name="pk_matches"),
    )
    op.create_index("ix_matches_started_at_ms", "matches", ["started_at_ms", "id"])
    op.create_index("ix_matches_ladder_key", "matches", ["ladder_key", "started_at_ms", "id"])
    running = text("reason IS NULL")
    op.create_index("ix_matches_running", "matches", ["id"], sqlite_where=running, postgresql_where=running)
    op.create_table(
        "invitations",
        Column("id", Text),
        Column("terms", JSON, nullable=False),
        Column("seats", JSON, nullable=False),
        Column("match_id", Text, ForeignKey("matches.id", name="fk_invitations_match_id")),
        Column("expires_at_ms", BigInteger, nullable=False),
        PrimaryKeyConstraint("id", name="pk_invitations"),
    )
    op.create_index("ix_invitations_expires_at_ms", "invitations", ["expires_at_ms"])
    op.create_table(
        "seats",
        Column("match_id", Text, ForeignKey("matches.id", name="fk_seats_match_id")),
        Column("seat", Integer),
        Column("player_key", Text, nullable=False),
        Column("name", Text, nullable=False),
        Column("bot", Boolean, nullable=False),
        Column("version", Text),
        PrimaryKeyConstraint("match_id", "seat", name="pk_seats"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_seats_player_key", "seats", ["player_key"])
    op.create_table(
        "moves",
        Column("match_id", Text, ForeignKey("matches.id", name="fk_moves_match_id")),
        Column("ply", Integer),
        Column("move", Text, nullable=False),
        Column("think_ms", BigInteger),
        Column("lag_ms", Integer),
        Column("clock_ms", BigInteger),
        Column("comment", Text),
        Column("info", JSON),
        PrimaryKeyConstraint("match_id", "ply", name="pk_moves"),
        sqlite_with_rowid=False,
    )
