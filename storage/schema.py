"""The tables. A change here needs a migration in migrations/versions/, and a new `REVISION`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

REVISION = "plyhall_1"

# Named constraints can be altered later; SQLite's unnamed ones cannot.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

Json = JSON(none_as_null=True)

# One row. Each server raises the number when it takes the lock, and checks it in every commit.
epochs = Table("epochs", metadata, Column("epoch", BigInteger, nullable=False))

# A `key` is a name with its letter case folded. Times named `*_at_ms` count from the Unix epoch.
players = Table(
    "players",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("token_digest", Text, nullable=False, index=True),
    Column("roster", Json),  # the other columns of its row, for a member of the roster
    Column("created_at_ms", BigInteger, nullable=False),
)

ladders = Table(
    "ladders",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("settings", Json, nullable=False),
    Column("entrants", Json, nullable=False),
    Column("openings", Json, nullable=False),
    Column("anchor", Json),
    Column("created_at_ms", BigInteger, nullable=False),
)

fixtures = Table(
    "fixtures",
    metadata,
    Column("ladder_key", Text, ForeignKey("ladders.key"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("pair", Integer, nullable=False),
    Column("players", Json, nullable=False),
    Column("opening", Integer, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("rules_version", Text, nullable=False),
    Column("time", Json),
    Column("margin_ms", BigInteger, nullable=False),
    Column("rated", Boolean, nullable=False),
    Column("rulings", Json, nullable=False),  # how a ladder ends a match early
    Column("public", Boolean, nullable=False),  # whether the bots' reports may be shown while it runs
    Column("ladder_key", Text, ForeignKey("ladders.key")),
    Column("fixture", Integer),
    Column("seed", BigInteger),
    Column("source", Text, nullable=False),
    Column("tags", Json, nullable=False),
    Column("started_at_ms", BigInteger, nullable=False),
    Column("ended_at_ms", BigInteger),
    Column("start", Text),
    Column("opening", Integer, nullable=False),
    Column("scores", Json),
    Column("utilities", Json),
    Column("reason", Text),
    Column("detail", Text),
    Column("at_fault", Integer),
    Column("line", Text),  # a digest of the moves, once it has ended
    Column("log", Text),  # what a forfeiting bot last printed; never part of the record
    Column("voided", Boolean, nullable=False),
    Index(None, "started_at_ms", "id"),
    Index(None, "ladder_key", "started_at_ms", "id"),
    # Starting a server reads only this small index, however large the archive.
    Index("ix_matches_running", "id", sqlite_where=text("reason IS NULL"), postgresql_where=text("reason IS NULL")),
)

invitations = Table(
    "invitations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("terms", Json, nullable=False),
    Column("seats", Json, nullable=False),
    Column("match_id", Text, ForeignKey("matches.id")),  # once every seat is taken
    Column("expires_at_ms", BigInteger, nullable=False, index=True),
)

seats = Table(
    "seats",
    metadata,
    Column("match_id", Text, ForeignKey("matches.id"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("player_key", Text, nullable=False, index=True),  # no foreign key: a ladder's entrant needs no account
    Column("name", Text, nullable=False),
    Column("bot", Boolean, nullable=False),
    Column("version", Text),
    sqlite_with_rowid=False,
)

moves = Table(
    "moves",
    metadata,
    Column("match_id", Text, ForeignKey("matches.id"), primary_key=True),
    Column("ply", Integer, primary_key=True),
    Column("move", Text, nullable=False),
    Column("think_ms", BigInteger),
    Column("lag_ms", Integer),
    Column("clock_ms", BigInteger),
    Column("comment", Text),
    Column("info", Json),
    sqlite_with_rowid=False,
)
