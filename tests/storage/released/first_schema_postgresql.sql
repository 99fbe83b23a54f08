-- An empty database of the schema plyhall_1. Never edit it.
CREATE TABLE alembic_version (
    version_num VARCHAR(32) NOT NULL,
    CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE epochs (
    epoch BIGINT NOT NULL
);
CREATE TABLE players (
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    token_digest TEXT NOT NULL,
    roster JSON,
    created_at_ms BIGINT NOT NULL,
    CONSTRAINT pk_players PRIMARY KEY (key)
);
CREATE INDEX ix_players_token_digest ON players (token_digest);
CREATE TABLE ladders (
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    settings JSON NOT NULL,
    entrants JSON NOT NULL,
    openings JSON NOT NULL,
    anchor JSON,
    created_at_ms BIGINT NOT NULL,
    CONSTRAINT pk_ladders PRIMARY KEY (key)
);
CREATE TABLE fixtures (
    ladder_key TEXT NOT NULL,
    number INTEGER NOT NULL,
    pair INTEGER NOT NULL,
    players JSON NOT NULL,
    opening INTEGER NOT NULL,
    CONSTRAINT pk_fixtures PRIMARY KEY (ladder_key, number),
    CONSTRAINT fk_fixtures_ladder_key FOREIGN KEY(ladder_key) REFERENCES ladders (key)
);
CREATE TABLE matches (
    id TEXT NOT NULL,
    game TEXT NOT NULL,
    rules_version TEXT NOT NULL,
    time JSON,
    margin_ms BIGINT NOT NULL,
    rated BOOLEAN NOT NULL,
    rulings JSON NOT NULL,
    public BOOLEAN NOT NULL,
    ladder_key TEXT,
    fixture INTEGER,
    seed BIGINT,
    source TEXT NOT NULL,
    tags JSON NOT NULL,
    started_at_ms BIGINT NOT NULL,
    ended_at_ms BIGINT,
    start TEXT,
    opening INTEGER NOT NULL,
    scores JSON,
    utilities JSON,
    reason TEXT,
    detail TEXT,
    at_fault INTEGER,
    line TEXT,
    log TEXT,
    voided BOOLEAN NOT NULL,
    CONSTRAINT pk_matches PRIMARY KEY (id),
    CONSTRAINT fk_matches_ladder_key FOREIGN KEY(ladder_key) REFERENCES ladders (key)
);
CREATE INDEX ix_matches_started_at_ms ON matches (started_at_ms, id);
CREATE INDEX ix_matches_ladder_key ON matches (ladder_key, started_at_ms, id);
CREATE INDEX ix_matches_running ON matches (id) WHERE reason IS NULL;
CREATE TABLE invitations (
    id TEXT NOT NULL,
    terms JSON NOT NULL,
    seats JSON NOT NULL,
    match_id TEXT,
    expires_at_ms BIGINT NOT NULL,
    CONSTRAINT pk_invitations PRIMARY KEY (id),
    CONSTRAINT fk_invitations_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
);
CREATE INDEX ix_invitations_expires_at_ms ON invitations (expires_at_ms);
CREATE TABLE seats (
    match_id TEXT NOT NULL,
    seat INTEGER NOT NULL,
    player_key TEXT NOT NULL,
    name TEXT NOT NULL,
    bot BOOLEAN NOT NULL,
    version TEXT,
    CONSTRAINT pk_seats PRIMARY KEY (match_id, seat),
    CONSTRAINT fk_seats_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
);
CREATE INDEX ix_seats_player_key ON seats (player_key);
CREATE TABLE moves (
    match_id TEXT NOT NULL,
    ply INTEGER NOT NULL,
    move TEXT NOT NULL,
    think_ms BIGINT,
    lag_ms INTEGER,
    clock_ms BIGINT,
    comment TEXT,
    info JSON,
    CONSTRAINT pk_moves PRIMARY KEY (match_id, ply),
    CONSTRAINT fk_moves_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
);
INSERT INTO epochs VALUES (0);
INSERT INTO alembic_version VALUES ('plyhall_1')
