"""The tables. A change here needs a migration in migrations/versions/, and a new `REVISION`."""

import sqlalchemy as sa

REVISION = "plyhall_6"

# Named constraints can be altered later; SQLite's unnamed ones cannot.
_NAMES = {"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s", "ix": "ix_%(column_0_label)s"}
metadata = sa.MetaData(naming_convention=_NAMES)

Json = sa.JSON(none_as_null=True)

# Matches that the position statistics have yet to count, or to stop counting. Ending or voiding one thus queues it.
BEHIND = "reason IS NOT NULL AND counted = voided"

# An import with no date is given a `started_at_ms` below this, so that it keeps its place in its file's order.
UNDATED_MS = -(1 << 59)


def _partial(name: str, where: str, *columns: str) -> sa.Index:
    return sa.Index(name, *columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


# One row. Each server raises the epoch when it takes the lock, and checks it in every commit. It numbers its
# commits, so that after a broken connection it can tell whether the last one went through.
epochs = sa.Table(
    "epochs",
    metadata,
    sa.Column("epoch", sa.BigInteger, nullable=False),
    sa.Column("commits", sa.BigInteger, nullable=False, server_default="0"),
)

# A `key` is a name with its letter case folded. Times named `*_at_ms` count from the Unix epoch.
players = sa.Table(
    "players",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("token_digest", sa.Text, nullable=False, index=True),
    sa.Column("roster", Json),  # the other columns of its row, for a member of the roster
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
)

ladders = sa.Table(
    "ladders",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("settings", Json, nullable=False),
    sa.Column("entrants", Json, nullable=False),
    sa.Column("openings", Json, nullable=False),
    sa.Column("anchor", Json),
    sa.Column("created_at_ms", sa.BigInteger, nullable=False),
    sa.Column("secret", sa.LargeBinary),  # from it come the secrets that the matches of a pair share
    sa.Column("plan", Json),  # how the server runs it, if it is detached
)

fixtures = sa.Table(
    "fixtures",
    metadata,
    sa.Column("ladder_key", sa.Text, sa.ForeignKey("ladders.key"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("pair", sa.Integer, nullable=False),
    sa.Column("players", Json, nullable=False),
    sa.Column("opening", sa.Integer, nullable=False),
)

# A tournament's document has its settings, players and pairings. Its results are those of its matches.
tournaments = sa.Table(
    "tournaments",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("opened_at_ms", sa.BigInteger, nullable=False),
    sa.Column("finished", sa.Boolean, nullable=False),
    sa.Column("document", Json, nullable=False),
    sa.Index("ix_tournaments_finished", "finished", "opened_at_ms"),
)

matches = sa.Table(
    "matches",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("rules_version", sa.Text, nullable=False),
    sa.Column("time", Json),
    sa.Column("margin_ms", sa.BigInteger, nullable=False),
    sa.Column("rated", sa.Boolean, nullable=False),
    sa.Column("rulings", Json, nullable=False),  # how a ladder ends a match early
    sa.Column("public", sa.Boolean, nullable=False),  # whether the bots' reports may be shown while it runs
    sa.Column("ladder_key", sa.Text, sa.ForeignKey("ladders.key")),
    sa.Column("fixture", sa.Integer),  # its number in its ladder's schedule, or among its tournament's pairings
    sa.Column("seed", sa.BigInteger),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("tags", Json, nullable=False),
    sa.Column("started_at_ms", sa.BigInteger, nullable=False),
    sa.Column("ended_at_ms", sa.BigInteger),
    sa.Column("start", sa.Text),
    sa.Column("opening", sa.Integer, nullable=False),
    sa.Column("scores", Json),
    sa.Column("utilities", Json),
    sa.Column("reason", sa.Text),
    sa.Column("detail", sa.Text),
    sa.Column("at_fault", sa.Integer),
    sa.Column("line", sa.Text),  # a digest of the moves, once it has ended
    sa.Column("log", sa.Text),  # what a forfeiting bot last printed; never part of the record
    sa.Column("voided", sa.Boolean, nullable=False),
    sa.Column("counted", sa.Boolean, nullable=False, server_default=sa.false()),  # in the position statistics
    sa.Column("fingerprint", sa.LargeBinary),  # only an imported match has one
    sa.Column("imported_ladder", sa.Text),  # the ladder that an imported record names, which is not one of ours
    sa.Column("imported_ladder_key", sa.Text),
    sa.Column("secret", sa.LargeBinary),  # from which its rolls are drawn; it never leaves the server
    sa.Column("tournament", sa.Text),
    sa.Column("takebacks", sa.Integer, nullable=False, server_default="0"),
    sa.Index(None, "started_at_ms", "id"),
    sa.Index("ix_matches_game", "game", "started_at_ms", "id"),
    _partial("ix_matches_ladder_key", "ladder_key IS NOT NULL", "ladder_key", "started_at_ms", "id"),
    _partial("ix_matches_tournament", "tournament IS NOT NULL", "tournament"),
    _partial("ix_matches_fingerprint", "fingerprint IS NOT NULL", "fingerprint"),
    _partial("ix_matches_imported", "imported_ladder_key IS NOT NULL", "imported_ladder_key", "started_at_ms", "id"),
    _partial("ix_matches_behind", BEHIND, "game", "rules_version", "started_at_ms"),
    # Starting a server reads only this small index, however large the archive.
    _partial("ix_matches_running", "reason IS NULL", "id"),
)

invitations = sa.Table(
    "invitations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("terms", Json, nullable=False),
    sa.Column("seats", Json, nullable=False),
    sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id")),  # once every seat is taken
    sa.Column("expires_at_ms", sa.BigInteger, nullable=False, index=True),
)

seats = sa.Table(
    "seats",
    metadata,
    sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True),
    sa.Column("player_key", sa.Text, nullable=False),  # no foreign key: a ladder's entrant needs no account
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("bot", sa.Boolean, nullable=False),
    sa.Column("version", sa.Text),
    sa.Column("started_at_ms", sa.BigInteger, nullable=False, server_default="0"),  # the match's, for the index
    sa.Column("worker", sa.Text),  # the id of the one on which this bot ran
    sa.Index(None, "player_key", "started_at_ms", "match_id"),
    sqlite_with_rowid=False,
)

moves = sa.Table(
    "moves",
    metadata,
    sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("ply", sa.Integer, primary_key=True),
    sa.Column("move", sa.Text, nullable=False),
    sa.Column("think_ms", sa.BigInteger),
    sa.Column("lag_ms", sa.Integer),
    sa.Column("clock_ms", sa.BigInteger),
    sa.Column("comment", sa.Text),
    sa.Column("info", Json),
    sa.Column("chance", sa.Boolean, nullable=False, server_default=sa.false()),  # whether it is a roll's outcome
    sqlite_with_rowid=False,
)

# What a submitted bot printed while it chose a move. It is never part of the record.
prints = sa.Table(
    "prints",
    metadata,
    sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("ply", sa.Integer, primary_key=True),
    sa.Column("seat", sa.Integer, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
)

# The files of a game or a bot, as a zip that is named by its digest. It is cut into parts, so that no commit is large.
bundles = sa.Table(
    "bundles",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("start", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("size", sa.BigInteger, nullable=False),  # of the whole
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# The games that organisers have uploaded.
games = sa.Table(
    "games",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),  # of its name
    sa.Column("files", sa.Text, nullable=False),  # a bundle's digest
    sa.Column("path", sa.Text, nullable=False),  # of the game's file in that
    sa.Column("options", Json, nullable=False),  # each text of options with which it is hosted
)

submissions = sa.Table(
    "submissions",
    metadata,
    sa.Column("ladder_key", sa.Text, sa.ForeignKey("ladders.key"), primary_key=True),
    sa.Column("author_key", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),  # it counts the author's, from 1
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("files", sa.Text, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("at_ms", sa.BigInteger, nullable=False),
    sa.Column("by_organiser", sa.Boolean, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("version", sa.Text),
    sa.Column("fault", sa.Text),
    sa.Column("log", sa.Text),
)

# The position statistics. A row counts the matches that reached a position by one order of moves, went on with
# one move, and ended one way. A position is a digest from games/digests.py.
visits = sa.Table(
    "visits",
    metadata,
    sa.Column("position", sa.LargeBinary, primary_key=True),
    sa.Column("route", sa.LargeBinary, primary_key=True),  # a digest of the moves that led there; empty on a return
    sa.Column("move", sa.Text, primary_key=True),  # empty where the match ended
    sa.Column("outcome", sa.SmallInteger, primary_key=True, autoincrement=False),  # the winning seat, or a code
    sa.Column("matches", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

# The matches whose visits are being written, and how far that has got. See statistics/counting.py.
batches = sa.Table(
    "batches",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("rules_version", sa.Text, primary_key=True),
    sa.Column("written_to", sa.LargeBinary, nullable=False),
)

batch_matches = sa.Table(
    "batch_matches",
    metadata,
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("rules_version", sa.Text, primary_key=True),
    sa.Column("match_id", sa.Text, primary_key=True),
    sa.Column("change", sa.SmallInteger, nullable=False),  # 1 to count it, -1 to stop
    sqlite_with_rowid=False,
)

# The book: the best trusted search so far of each position, for each version of the evaluation.
findings = sa.Table(
    "findings",
    metadata,
    sa.Column("position", sa.LargeBinary, primary_key=True),
    sa.Column("evaluation", sa.Text, primary_key=True),  # the version of the code that found it
    sa.Column("depth", sa.Integer, nullable=False),
    sa.Column("bound", sa.Text, nullable=False),
    sa.Column("score", sa.Double, nullable=False),
    sa.Column("move", sa.Text, nullable=False),
    sa.Column("win_in", sa.Integer),
    sa.Column("margin", sa.BigInteger),
    sa.Column("proved", sa.Boolean, nullable=False),
    sa.Column("pv", Json, nullable=False),
    sa.Column("branches", sa.Text, nullable=False),  # the top of the search's tree; only bots read it
)
BOOK_ENTRY = [column for column in findings.c if not column.primary_key]

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("match_id", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("evaluation", sa.Text, nullable=False),
    sa.Column("plies", Json, nullable=False),
)
