"""The tables. A change here needs a migration in migrations/versions/, and a new `REVISION`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    false,
    text,
)

REVISION = "plyhall_3"

# Named constraints can be altered later; SQLite's unnamed ones cannot.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

Json = JSON(none_as_null=True)

# Matches that the position statistics have yet to count, or to stop counting. Ending or voiding one thus queues it.
BEHIND = "reason IS NOT NULL AND counted = voided"

# An import with no date is given a `started_at_ms` below this, so that it keeps its place in its file's order.
UNDATED_MS = -(1 << 59)


def _partial(name: str, where: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


# One row. Each server raises the epoch when it takes the lock, and checks it in every commit. It numbers its
# commits, so that after a broken connection it can tell whether the last one went through.
epochs = Table(
    "epochs",
    metadata,
    Column("epoch", BigInteger, nullable=False),
    Column("commits", BigInteger, nullable=False, server_default="0"),
)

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
    Column("counted", Boolean, nullable=False, server_default=false()),  # in the position statistics
    Column("fingerprint", LargeBinary),  # only an imported match has one
    Column("imported_ladder", Text),  # the ladder that an imported record names, which is not one of ours
    Column("imported_ladder_key", Text),
    Index(None, "started_at_ms", "id"),
    Index("ix_matches_game", "game", "started_at_ms", "id"),
    _partial("ix_matches_ladder_key", "ladder_key IS NOT NULL", "ladder_key", "started_at_ms", "id"),
    _partial("ix_matches_fingerprint", "fingerprint IS NOT NULL", "fingerprint"),
    _partial("ix_matches_imported", "imported_ladder_key IS NOT NULL", "imported_ladder_key", "started_at_ms", "id"),
    _partial("ix_matches_behind", BEHIND, "game", "rules_version", "started_at_ms"),
    # Starting a server reads only this small index, however large the archive.
    _partial("ix_matches_running", "reason IS NULL", "id"),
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
    Column("player_key", Text, nullable=False),  # no foreign key: a ladder's entrant needs no account
    Column("name", Text, nullable=False),
    Column("bot", Boolean, nullable=False),
    Column("version", Text),
    Column("started_at_ms", BigInteger, nullable=False, server_default="0"),  # the match's, for the index
    Index(None, "player_key", "started_at_ms", "match_id"),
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

# The position statistics. A row counts the matches that reached a position by one order of moves, went on with
# one move, and ended one way. A position is a digest from games/digests.py.
visits = Table(
    "visits",
    metadata,
    Column("position", LargeBinary, primary_key=True),
    Column("route", LargeBinary, primary_key=True),  # a digest of the moves that led there; empty on a return
    Column("move", Text, primary_key=True),  # empty where the match ended
    Column("outcome", SmallInteger, primary_key=True, autoincrement=False),  # the winning seat, or a negative code
    Column("matches", Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The matches whose visits are being written, and how far that has got. See statistics/counting.py.
batches = Table(
    "batches",
    metadata,
    Column("game", Text, primary_key=True),
    Column("rules_version", Text, primary_key=True),
    Column("written_to", LargeBinary, nullable=False),
)

batch_matches = Table(
    "batch_matches",
    metadata,
    Column("game", Text, primary_key=True),
    Column("rules_version", Text, primary_key=True),
    Column("match_id", Text, primary_key=True),
    Column("change", SmallInteger, nullable=False),  # 1 to count it, -1 to stop
    sqlite_with_rowid=False,
)

# The book: the best trusted search of each position.
findings = Table(
    "findings",
    metadata,
    Column("position", LargeBinary, primary_key=True),
    Column("evaluation", Text, primary_key=True),  # the version of the code that found it
    Column("depth", Integer, nullable=False),
    Column("bound", Text, nullable=False),
    Column("score", Double, nullable=False),
    Column("move", Text, nullable=False),
    Column("win_in", Integer),
    Column("margin", BigInteger),
    Column("proved", Boolean, nullable=False),
    Column("pv", Json, nullable=False),
    Column("branches", Text, nullable=False),  # the top of the search's tree; only bots read it
)

reviews = Table(
    "reviews",
    metadata,
    Column("match_id", Text, ForeignKey("matches.id"), primary_key=True),
    Column("evaluation", Text, nullable=False),
    Column("plies", Json, nullable=False),
)
