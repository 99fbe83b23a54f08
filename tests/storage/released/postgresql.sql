-- What the first public version, with the schema plyhall_2, stored in PostgreSQL. Never edit it.
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.batch_matches (
    game text NOT NULL,
    rules_version text NOT NULL,
    match_id text NOT NULL,
    change smallint NOT NULL
);
CREATE TABLE public.batches (
    game text NOT NULL,
    rules_version text NOT NULL,
    written_to bytea NOT NULL
);
CREATE TABLE public.epochs (
    epoch bigint NOT NULL,
    commits bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.findings (
    "position" bytea NOT NULL,
    evaluation text NOT NULL,
    depth integer NOT NULL,
    bound text NOT NULL,
    score double precision NOT NULL,
    move text NOT NULL,
    win_in integer,
    margin bigint,
    proved boolean NOT NULL,
    pv json NOT NULL,
    branches text NOT NULL
);
CREATE TABLE public.fixtures (
    ladder_key text NOT NULL,
    number integer NOT NULL,
    pair integer NOT NULL,
    players json NOT NULL,
    opening integer NOT NULL
);
CREATE TABLE public.invitations (
    id text NOT NULL,
    terms json NOT NULL,
    seats json NOT NULL,
    match_id text,
    expires_at_ms bigint NOT NULL
);
CREATE TABLE public.ladders (
    key text NOT NULL,
    name text NOT NULL,
    settings json NOT NULL,
    entrants json NOT NULL,
    openings json NOT NULL,
    anchor json,
    created_at_ms bigint NOT NULL
);
CREATE TABLE public.matches (
    id text NOT NULL,
    game text NOT NULL,
    rules_version text NOT NULL,
    "time" json,
    margin_ms bigint NOT NULL,
    rated boolean NOT NULL,
    rulings json NOT NULL,
    public boolean NOT NULL,
    ladder_key text,
    fixture integer,
    seed bigint,
    source text NOT NULL,
    tags json NOT NULL,
    started_at_ms bigint NOT NULL,
    ended_at_ms bigint,
    start text,
    opening integer NOT NULL,
    scores json,
    utilities json,
    reason text,
    detail text,
    at_fault integer,
    line text,
    log text,
    voided boolean NOT NULL,
    counted boolean DEFAULT false NOT NULL,
    fingerprint bytea,
    imported_ladder text,
    imported_ladder_key text
);
CREATE TABLE public.moves (
    match_id text NOT NULL,
    ply integer NOT NULL,
    move text NOT NULL,
    think_ms bigint,
    lag_ms integer,
    clock_ms bigint,
    comment text,
    info json
);
CREATE TABLE public.players (
    key text NOT NULL,
    name text NOT NULL,
    token_digest text NOT NULL,
    roster json,
    created_at_ms bigint NOT NULL
);
CREATE TABLE public.reviews (
    match_id text NOT NULL,
    evaluation text NOT NULL,
    plies json NOT NULL
);
CREATE TABLE public.seats (
    match_id text NOT NULL,
    seat integer NOT NULL,
    player_key text NOT NULL,
    name text NOT NULL,
    bot boolean NOT NULL,
    version text,
    started_at_ms bigint DEFAULT '0'::bigint NOT NULL
);
CREATE TABLE public.visits (
    "position" bytea NOT NULL,
    route bytea NOT NULL,
    move text NOT NULL,
    outcome smallint NOT NULL,
    matches integer NOT NULL
);
INSERT INTO public.alembic_version VALUES
	('plyhall_2');
INSERT INTO public.epochs VALUES
	(1, 49);
INSERT INTO public.findings VALUES
	('\x26b3e34903490e3509a15a6d61d9dd6e', 'first', 12, 'exact', 5, '3', NULL, NULL, false, '["3"]', '');
INSERT INTO public.fixtures VALUES
	('cup', 0, 0, '[0, 1]', 0),
	('cup', 1, 0, '[1, 0]', 0);
INSERT INTO public.invitations VALUES
	('9ejwdjfq5a6ua6xc7ztm', '{"game": "othello", "time": null, "rated": false, "start": null, "opening": [], "by": "Ada", "owner": "ada", "reserved": ["ada", null]}', '[{"player_key": "ada", "name": "Ada", "bot": false, "version": null}, null]', NULL, 1798640773392);
INSERT INTO public.ladders VALUES
	('cup', 'cup', '{"game": "tictactoe", "margin_ms": 50, "time": {"move_ms": 500}, "seed": 1, "pairs": 1, "sprt": null, "win_score": null, "most_plies": null, "public": false, "conditions": {"memory": "unset", "require": "unset"}}', '[{"name": "keen", "version": "search-0.1.0", "fixed": false, "local": true, "current": true}, {"name": "wild", "version": "random-0.1.0", "fixed": false, "local": true, "current": true}]', '[{"start": null, "moves": ["a3"]}]', NULL, 1798554384381);
INSERT INTO public.matches VALUES
	('agw3zyv732', 'connect4', '1', NULL, 50, false, '{"win_score": null, "most_plies": null, "forgive_absence": false}', false, NULL, NULL, NULL, 'played', '{}', 1798554373301, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, NULL, NULL, NULL),
	('ckq5akbdt9', 'armoury', '0e4b4271031f', NULL, 50, false, '{"win_score": null, "most_plies": null, "forgive_absence": false}', false, NULL, NULL, NULL, 'played', '{}', 1798554373217, 1798554373269, NULL, 0, '[1, 0]', '[1, -1]', 'rules', 'Player 1 wins', NULL, 'd3de0b53ec2f5f83', NULL, false, true, NULL, NULL, NULL),
	('2ms4x3dz2n', 'tictactoe', '1', '{"move_ms": 60000}', 50, true, '{"win_score": null, "most_plies": null, "forgive_absence": false}', false, NULL, NULL, NULL, 'played', '{}', 1798554373001, 1798554373172, NULL, 0, '[1, 0]', '[1, -1]', 'rules', 'X wins: three in a row', NULL, '22e3a60cda0f1ec5', NULL, false, true, NULL, NULL, NULL),
	('z2xg8u7xyu2c', 'chess', '1', NULL, 0, false, '{}', false, NULL, NULL, NULL, 'import', '{"White": "Dee", "Black": "Eve", "Date": "2020.01.02", "Result": "0-1"}', 1577923200000, NULL, NULL, 0, '[0, 1]', '[-1, 1]', 'rules', 'Black wins: checkmate', NULL, NULL, NULL, false, true, '\xceae6453f7c53420d2960ba440352bc5', NULL, NULL),
	('bh3bwu78gv', 'tictactoe', '1', '{"move_ms": 500}', 50, true, '{"win_score": null, "most_plies": null, "forgive_absence": false}', false, 'cup', 0, 1, 'played', '{}', 1798554388408, 1798554388521, NULL, 1, '[1, 0]', '[1, -1]', 'rules', 'X wins: three in a row', NULL, 'fe7a094b4d83f116', NULL, false, true, NULL, NULL, NULL),
	('28tzey9x8g', 'tictactoe', '1', '{"move_ms": 500}', 50, true, '{"win_score": null, "most_plies": null, "forgive_absence": false}', false, 'cup', 1, 1, 'played', '{}', 1798554388588, 1798554388693, NULL, 1, '[0, 1]', '[-1, 1]', 'rules', 'O wins: three in a row', NULL, '428cd60600f4e747', NULL, false, true, NULL, NULL, NULL),
	('8t5xsveu8y', 'tictactoe', '1', NULL, 50, false, '{"win_score": null, "most_plies": null, "forgive_absence": false}', false, NULL, NULL, NULL, 'played', '{}', 1798554395514, 1798554395550, NULL, 0, '[0, 1]', NULL, 'resigned', 'Fay resigned', 0, 'e4a6a0577479b2b4', NULL, false, true, NULL, NULL, NULL);
INSERT INTO public.moves VALUES
	('2ms4x3dz2n', 0, 'a1', 10, 0, 60000, NULL, NULL),
	('2ms4x3dz2n', 1, 'b1', 1, 0, 60000, NULL, NULL),
	('2ms4x3dz2n', 2, 'a2', 0, 1, 60000, NULL, NULL),
	('2ms4x3dz2n', 3, 'b2', 0, 1, 60000, NULL, NULL),
	('2ms4x3dz2n', 4, 'a3', 0, 1, 60000, NULL, NULL),
	('ckq5akbdt9', 0, '2', 1, 0, NULL, NULL, NULL),
	('ckq5akbdt9', 1, '1', 1, 0, NULL, NULL, NULL),
	('agw3zyv732', 0, '4', 2, 0, NULL, NULL, NULL),
	('agw3zyv732', 1, '4', 12, 0, NULL, NULL, NULL),
	('agw3zyv732', 2, '3', 7, 0, NULL, NULL, NULL),
	('z2xg8u7xyu2c', 0, 'f2f3', NULL, NULL, NULL, NULL, NULL),
	('z2xg8u7xyu2c', 1, 'e7e5', NULL, NULL, NULL, NULL, NULL),
	('z2xg8u7xyu2c', 2, 'g2g4', NULL, NULL, NULL, NULL, NULL),
	('z2xg8u7xyu2c', 3, 'd8h4', NULL, NULL, NULL, NULL, NULL),
	('bh3bwu78gv', 0, 'a3', NULL, NULL, NULL, NULL, NULL),
	('bh3bwu78gv', 1, 'c3', 17, 5, 483, NULL, NULL),
	('bh3bwu78gv', 2, 'a1', 9, 7, 491, NULL, '{"score": 99995, "win_in": 5, "margin": null, "proved": true, "depth": 5, "nodes": 394, "table_probes": 180, "table_hits": 101, "table_cutoffs": 29, "table_fill": 7.5e-05}'),
	('bh3bwu78gv', 3, 'b2', 2, 5, 498, NULL, NULL),
	('bh3bwu78gv', 4, 'a2', 6, 7, 494, NULL, '{"score": 99999, "win_in": 1, "margin": null, "proved": true, "depth": 1, "nodes": 6, "table_probes": 1, "table_hits": 1, "table_cutoffs": 0, "table_fill": 7.5e-05}'),
	('28tzey9x8g', 0, 'a3', NULL, NULL, NULL, NULL, NULL),
	('28tzey9x8g', 1, 'b2', 0, 7, 500, NULL, '{"score": 0, "win_in": null, "margin": null, "proved": true, "depth": 8, "nodes": 2047, "table_probes": 1292, "table_hits": 918, "table_cutoffs": 400, "table_fill": 0.000357}'),
	('28tzey9x8g', 2, 'c2', 1, 5, 499, NULL, NULL),
	('28tzey9x8g', 3, 'c3', 0, 4, 500, NULL, '{"score": 0, "win_in": null, "margin": null, "proved": true, "depth": 6, "nodes": 304, "table_probes": 206, "table_hits": 173, "table_cutoffs": 81, "table_fill": 0.000388}'),
	('28tzey9x8g', 4, 'b1', 2, 5, 498, NULL, NULL),
	('28tzey9x8g', 5, 'a1', 0, 7, 500, NULL, '{"score": 99999, "win_in": 1, "margin": null, "proved": true, "depth": 1, "nodes": 6, "table_probes": 1, "table_hits": 1, "table_cutoffs": 0, "table_fill": 0.000388}');
INSERT INTO public.players VALUES
	('ada', 'Ada', '7d63da1e7a0d910ccb9de61289a2d107bfdf766e8ead30dfbd66a14d1c89e2fc', NULL, 1798554372910),
	('bo', 'Bo', '3cd8fb3605edb7aea681d83304befa2ee518ed4e60d1544202dc5cc3ee0904b6', NULL, 1798554372967),
	('guest-ae88gv9', 'guest-ae88gv9', '55f5431ecaf4a3c64ebdb86646a9473059b77677feb3a7ad1ae7e9fc62843b6e', NULL, 1798554379603),
	('cy', 'Cy', '2e18001efd3b8889407c0faa47d5d876bf28cfe141232bec33c1103a53c22cb3', '{"group": "7b"}', 1798554379655),
	('fay', 'Fay', '4030880ae5ad70d00ed6527bb44f1f59046567525313b65b311d2dbafef9d98b', NULL, 1798554394640),
	('random', 'random', 'ff1180626e0b13d0babee6446e2b4ef0eaee7bc602b07b04687699e09d3ff7ae', NULL, 1798554395484);
INSERT INTO public.reviews VALUES
	('2ms4x3dz2n', 'first', '[{"seat": 0, "depth": 9, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 1, "depth": 8, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 0, "depth": 7, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 1, "depth": 6, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 0, "depth": 5, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}]');
INSERT INTO public.seats VALUES
	('2ms4x3dz2n', 0, 'ada', 'Ada', false, NULL, 1798554373001),
	('2ms4x3dz2n', 1, 'bo', 'Bo', false, NULL, 1798554373001),
	('ckq5akbdt9', 0, 'ada', 'Ada', false, NULL, 1798554373217),
	('ckq5akbdt9', 1, 'bo', 'Bo', false, NULL, 1798554373217),
	('agw3zyv732', 0, 'bo', 'Bo', false, NULL, 1798554373301),
	('agw3zyv732', 1, 'ada', 'Ada', false, NULL, 1798554373301),
	('z2xg8u7xyu2c', 0, 'dee', 'Dee', false, NULL, 1577923200000),
	('z2xg8u7xyu2c', 1, 'eve', 'Eve', false, NULL, 1577923200000),
	('bh3bwu78gv', 0, 'keen', 'keen', true, 'search-0.1.0', 1798554388408),
	('bh3bwu78gv', 1, 'wild', 'wild', true, 'random-0.1.0', 1798554388408),
	('28tzey9x8g', 0, 'wild', 'wild', true, 'random-0.1.0', 1798554388588),
	('28tzey9x8g', 1, 'keen', 'keen', true, 'search-0.1.0', 1798554388588),
	('8t5xsveu8y', 0, 'fay', 'Fay', false, NULL, 1798554395514),
	('8t5xsveu8y', 1, 'random', 'random', true, 'random-0.1.0', 1798554395514);
INSERT INTO public.visits VALUES
	('\x078a8945465925f3cdea901747300daa', '\x0416c6c551c6ac00', '1', 0, 1),
	('\x4cd2cb788802aeafa900fce2b086c4eb', '\xb048b0b8d1058466', '', 0, 1),
	('\xfa1e0b85fa9add6146e123e7938d0b9d', '\x94f6d9cdd1ea8248', '2', 0, 1),
	('\x32204c4f02721dfcc89077151a0f4c09', '\xa0abd77e0e34e4b0', '', 0, 1),
	('\x5fbc1f830866b7ea0cbd737f337fc252', '\x7785614c325a5485', 'a2', 0, 1),
	('\x777eb07194e9b500a766137193b0e7b1', '\x6a3cb0984654e46e', 'b2', 0, 1),
	('\x96835e3cd8efc753c209798a466a5fc7', '\xb4a7590612e67726', 'a3', 0, 1),
	('\xc494da69b3d9abd9c8f1569464e11e4c', '\x4d14accdf890b2c0', 'b1', 0, 1),
	('\xfb909d4b95debdb511a085177d8c61d1', '\x94f6d9cdd1ea8248', 'a1', 0, 1),
	('\x067b5665d8b219378d1560c8549955f6', '\xf4d54475cba024af', 'e7e5', 1, 1),
	('\x0771a260ce00907334ae5392c15125bd', '\x19927f697276416b', 'd8h4', 1, 1),
	('\x17accf3da4b6673b201b046742e2baaf', '\xa9258d4f0a2fad49', 'g2g4', 1, 1),
	('\x33a77d890109e24a3a931e8e72d967e0', '\x94f6d9cdd1ea8248', 'f2f3', 1, 1),
	('\xe1a4e73673421e8ef06bd5dd614afa32', '\x8f82a2b5e497f13d', '', 1, 1),
	('\x36b7f2bcfbb78863ee881e55e9c15da8', '\x2f00b9132402a72b', 'a1', 0, 1),
	('\x3aaed8242c4a3c3959ec52f7e52686b6', '\x1f245e6aa9dc9cb1', 'c2', 1, 1),
	('\x565451fd3528a638b32566b15abfffda', '\xb7aaaf0d4910fe17', '', 1, 1),
	('\x6d29e6f8cfb4246b04c4ede59d501015', '\x90cc7cdc42c53084', '', 0, 1),
	('\x8a8ce502911340a1303256b2b1e7d4cc', '\x6e3bfe9b5a14fdc6', 'a1', 1, 1),
	('\x8bb65a27a1722d6cbc75edd740257f5b', '\x3cc0af778a9ac9f2', 'b2', 0, 1),
	('\xccd791d12134169d4e99fa95aba86d4a', '\x5883fdffa60dd5df', 'a2', 0, 1),
	('\xd9ce091071f223090dccda900e40c708', '\x85d40b696df2921d', 'c3', 1, 1),
	('\xee750fa5dcf36c96f9ab98aa585d47c0', '\x5d91b69d1319110a', 'b1', 1, 1),
	('\xfb909d4b95debdb511a085177d8c61d1', '\x94f6d9cdd1ea8248', 'a3', 0, 1),
	('\xfb909d4b95debdb511a085177d8c61d1', '\x94f6d9cdd1ea8248', 'a3', 1, 1),
	('\xfc02436fbf1d5e9fb0dcb3c61c3b44cd', '\xba53da49fbe5ac50', 'c3', 0, 1),
	('\xfc02436fbf1d5e9fb0dcb3c61c3b44cd', '\xba53da49fbe5ac50', 'b2', 1, 1),
	('\xfb909d4b95debdb511a085177d8c61d1', '\x94f6d9cdd1ea8248', '', 1, 1);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkey PRIMARY KEY (version_num);
ALTER TABLE ONLY public.batch_matches
    ADD CONSTRAINT pk_batch_matches PRIMARY KEY (game, rules_version, match_id);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT pk_batches PRIMARY KEY (game, rules_version);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT pk_findings PRIMARY KEY ("position", evaluation);
ALTER TABLE ONLY public.fixtures
    ADD CONSTRAINT pk_fixtures PRIMARY KEY (ladder_key, number);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT pk_invitations PRIMARY KEY (id);
ALTER TABLE ONLY public.ladders
    ADD CONSTRAINT pk_ladders PRIMARY KEY (key);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT pk_matches PRIMARY KEY (id);
ALTER TABLE ONLY public.moves
    ADD CONSTRAINT pk_moves PRIMARY KEY (match_id, ply);
ALTER TABLE ONLY public.players
    ADD CONSTRAINT pk_players PRIMARY KEY (key);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT pk_reviews PRIMARY KEY (match_id);
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT pk_seats PRIMARY KEY (match_id, seat);
ALTER TABLE ONLY public.visits
    ADD CONSTRAINT pk_visits PRIMARY KEY ("position", route, move, outcome);
CREATE INDEX ix_invitations_expires_at_ms ON public.invitations USING btree (expires_at_ms);
CREATE INDEX ix_matches_behind ON public.matches USING btree (game, rules_version, started_at_ms) WHERE ((reason IS NOT NULL) AND (counted = voided));
CREATE INDEX ix_matches_fingerprint ON public.matches USING btree (fingerprint) WHERE (fingerprint IS NOT NULL);
CREATE INDEX ix_matches_game ON public.matches USING btree (game, started_at_ms, id);
CREATE INDEX ix_matches_imported ON public.matches USING btree (imported_ladder_key, started_at_ms, id) WHERE (imported_ladder_key IS NOT NULL);
CREATE INDEX ix_matches_ladder_key ON public.matches USING btree (ladder_key, started_at_ms, id) WHERE (ladder_key IS NOT NULL);
CREATE INDEX ix_matches_running ON public.matches USING btree (id) WHERE (reason IS NULL);
CREATE INDEX ix_matches_started_at_ms ON public.matches USING btree (started_at_ms, id);
CREATE INDEX ix_players_token_digest ON public.players USING btree (token_digest);
CREATE INDEX ix_seats_player_key ON public.seats USING btree (player_key, started_at_ms, match_id);
ALTER TABLE ONLY public.fixtures
    ADD CONSTRAINT fk_fixtures_ladder_key FOREIGN KEY (ladder_key) REFERENCES public.ladders(key);
ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT fk_invitations_match_id FOREIGN KEY (match_id) REFERENCES public.matches(id);
ALTER TABLE ONLY public.matches
    ADD CONSTRAINT fk_matches_ladder_key FOREIGN KEY (ladder_key) REFERENCES public.ladders(key);
ALTER TABLE ONLY public.moves
    ADD CONSTRAINT fk_moves_match_id FOREIGN KEY (match_id) REFERENCES public.matches(id);
ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT fk_reviews_match_id FOREIGN KEY (match_id) REFERENCES public.matches(id);
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT fk_seats_match_id FOREIGN KEY (match_id) REFERENCES public.matches(id);
