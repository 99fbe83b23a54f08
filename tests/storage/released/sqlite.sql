-- What the first public version, with the schema plyhall_2, stored in SQLite. Never edit it.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('plyhall_2');
CREATE TABLE batch_matches (
	game TEXT NOT NULL, 
	rules_version TEXT NOT NULL, 
	match_id TEXT NOT NULL, 
	change SMALLINT NOT NULL, 
	CONSTRAINT pk_batch_matches PRIMARY KEY (game, rules_version, match_id)
)
 WITHOUT ROWID

;
CREATE TABLE batches (
	game TEXT NOT NULL, 
	rules_version TEXT NOT NULL, 
	written_to BLOB NOT NULL, 
	CONSTRAINT pk_batches PRIMARY KEY (game, rules_version)
);
CREATE TABLE epochs (
	epoch BIGINT NOT NULL, 
	commits BIGINT DEFAULT '0' NOT NULL
);
INSERT INTO "epochs" VALUES(1,48);
CREATE TABLE findings (
	position BLOB NOT NULL, 
	evaluation TEXT NOT NULL, 
	depth INTEGER NOT NULL, 
	bound TEXT NOT NULL, 
	score DOUBLE NOT NULL, 
	move TEXT NOT NULL, 
	win_in INTEGER, 
	margin BIGINT, 
	proved BOOLEAN NOT NULL, 
	pv JSON NOT NULL, 
	branches TEXT NOT NULL, 
	CONSTRAINT pk_findings PRIMARY KEY (position, evaluation)
);
INSERT INTO "findings" VALUES(X'26B3E34903490E3509A15A6D61D9DD6E','first',12,'exact',5.0,'3',NULL,NULL,0,'["3"]','');
CREATE TABLE fixtures (
	ladder_key TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	pair INTEGER NOT NULL, 
	players JSON NOT NULL, 
	opening INTEGER NOT NULL, 
	CONSTRAINT pk_fixtures PRIMARY KEY (ladder_key, number), 
	CONSTRAINT fk_fixtures_ladder_key FOREIGN KEY(ladder_key) REFERENCES ladders ("key")
);
INSERT INTO "fixtures" VALUES('cup',0,0,'[0, 1]',0);
INSERT INTO "fixtures" VALUES('cup',1,0,'[1, 0]',0);
CREATE TABLE invitations (
	id TEXT NOT NULL, 
	terms JSON NOT NULL, 
	seats JSON NOT NULL, 
	match_id TEXT, 
	expires_at_ms BIGINT NOT NULL, 
	CONSTRAINT pk_invitations PRIMARY KEY (id), 
	CONSTRAINT fk_invitations_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
);
INSERT INTO "invitations" VALUES('cusvb4db9anh9kbf7rmq','{"game": "othello", "time": null, "rated": false, "start": null, "opening": [], "by": "Ada", "owner": "ada", "reserved": ["ada", null]}','[{"player_key": "ada", "name": "Ada", "bot": false, "version": null}, null]',NULL,1798640742837);
CREATE TABLE ladders (
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	settings JSON NOT NULL, 
	entrants JSON NOT NULL, 
	openings JSON NOT NULL, 
	anchor JSON, 
	created_at_ms BIGINT NOT NULL, 
	CONSTRAINT pk_ladders PRIMARY KEY ("key")
);
INSERT INTO "ladders" VALUES('cup','cup','{"game": "tictactoe", "margin_ms": 50, "time": {"move_ms": 500}, "seed": 1, "pairs": 1, "sprt": null, "win_score": null, "most_plies": null, "public": false, "conditions": {"memory": "unset", "require": "unset"}}','[{"name": "keen", "version": "search-0.1.0", "fixed": false, "local": true, "current": true}, {"name": "wild", "version": "random-0.1.0", "fixed": false, "local": true, "current": true}]','[{"start": null, "moves": ["a3"]}]',NULL,1798554353067);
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
	counted BOOLEAN DEFAULT 0 NOT NULL, 
	fingerprint BLOB, 
	imported_ladder TEXT, 
	imported_ladder_key TEXT, 
	CONSTRAINT pk_matches PRIMARY KEY (id), 
	CONSTRAINT fk_matches_ladder_key FOREIGN KEY(ladder_key) REFERENCES ladders ("key")
);
INSERT INTO "matches" VALUES('wjag9peanb','tictactoe','1','{"move_ms": 60000}',50,1,'{"win_score": null, "most_plies": null, "forgive_absence": false}',0,NULL,NULL,NULL,'played','{}',1798554342608,1798554342708,NULL,0,'[1, 0]','[1, -1]','rules','X wins: three in a row',NULL,'22e3a60cda0f1ec5',NULL,0,1,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('hvakhdmupe','armoury','0e4b4271031f',NULL,50,0,'{"win_score": null, "most_plies": null, "forgive_absence": false}',0,NULL,NULL,NULL,'played','{}',1798554342736,1798554342764,NULL,0,'[1, 0]','[1, -1]','rules','Player 1 wins',NULL,'d3de0b53ec2f5f83',NULL,0,1,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('9csuvsd88p','connect4','1',NULL,50,0,'{"win_score": null, "most_plies": null, "forgive_absence": false}',0,NULL,NULL,NULL,'played','{}',1798554342785,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('z2xg8u7xyu2c','chess','1',NULL,0,0,'{}',0,NULL,NULL,NULL,'import','{"White": "Dee", "Black": "Eve", "Date": "2020.01.02", "Result": "0-1"}',1577923200000,NULL,NULL,0,'[0, 1]','[-1, 1]','rules','Black wins: checkmate',NULL,NULL,NULL,0,1,X'CEAE6453F7C53420D2960BA440352BC5',NULL,NULL);
INSERT INTO "matches" VALUES('3p354c9ehb','tictactoe','1','{"move_ms": 500}',50,1,'{"win_score": null, "most_plies": null, "forgive_absence": false}',0,'cup',0,1,'played','{}',1798554357919,1798554357975,NULL,1,'[1, 0]','[1, -1]','rules','X wins: three in a row',NULL,'750182710b0be92e',NULL,0,1,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('ftwbt9ptbx','tictactoe','1','{"move_ms": 500}',50,1,'{"win_score": null, "most_plies": null, "forgive_absence": false}',0,'cup',1,1,'played','{}',1798554357998,1798554358052,NULL,1,'[0, 1]','[-1, 1]','rules','O wins: three in a row',NULL,'9c45545c9639a16d',NULL,0,1,NULL,NULL,NULL);
INSERT INTO "matches" VALUES('pwmj3rn2c2','tictactoe','1',NULL,50,0,'{"win_score": null, "most_plies": null, "forgive_absence": false}',0,NULL,NULL,NULL,'played','{}',1798554362965,1798554363052,NULL,0,'[0, 1]',NULL,'resigned','Fay resigned',0,'e4a6a0577479b2b4',NULL,0,1,NULL,NULL,NULL);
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
)
 WITHOUT ROWID

;
INSERT INTO "moves" VALUES('3p354c9ehb',0,'a3',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('3p354c9ehb',1,'a1',10,2,490,NULL,NULL);
INSERT INTO "moves" VALUES('3p354c9ehb',2,'c3',0,9,500,NULL,'{"score": 99995, "win_in": 5, "margin": null, "proved": true, "depth": 5, "nodes": 376, "table_probes": 177, "table_hits": 102, "table_cutoffs": 33, "table_fill": 7.2e-05}');
INSERT INTO "moves" VALUES('3p354c9ehb',3,'b2',3,2,497,NULL,NULL);
INSERT INTO "moves" VALUES('3p354c9ehb',4,'b3',0,6,500,NULL,'{"score": 99999, "win_in": 1, "margin": null, "proved": true, "depth": 1, "nodes": 6, "table_probes": 1, "table_hits": 1, "table_cutoffs": 0, "table_fill": 7.2e-05}');
INSERT INTO "moves" VALUES('9csuvsd88p',0,'4',1,0,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('9csuvsd88p',1,'4',1,0,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('9csuvsd88p',2,'3',6,0,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('ftwbt9ptbx',0,'a3',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('ftwbt9ptbx',1,'b2',0,6,500,NULL,'{"score": 0, "win_in": null, "margin": null, "proved": true, "depth": 8, "nodes": 2047, "table_probes": 1292, "table_hits": 918, "table_cutoffs": 400, "table_fill": 0.000357}');
INSERT INTO "moves" VALUES('ftwbt9ptbx',2,'a1',4,2,496,NULL,NULL);
INSERT INTO "moves" VALUES('ftwbt9ptbx',3,'a2',0,8,500,NULL,'{"score": 0, "win_in": null, "margin": null, "proved": true, "depth": 2, "nodes": 14, "table_probes": 8, "table_hits": 8, "table_cutoffs": 6, "table_fill": 0.000357}');
INSERT INTO "moves" VALUES('ftwbt9ptbx',4,'c1',2,2,498,NULL,NULL);
INSERT INTO "moves" VALUES('ftwbt9ptbx',5,'c2',0,6,500,NULL,'{"score": 99999, "win_in": 1, "margin": null, "proved": true, "depth": 1, "nodes": 5, "table_probes": 1, "table_hits": 1, "table_cutoffs": 0, "table_fill": 0.000357}');
INSERT INTO "moves" VALUES('hvakhdmupe',0,'2',2,0,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('hvakhdmupe',1,'1',0,0,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('wjag9peanb',0,'a1',10,0,60000,NULL,NULL);
INSERT INTO "moves" VALUES('wjag9peanb',1,'b1',1,0,60000,NULL,NULL);
INSERT INTO "moves" VALUES('wjag9peanb',2,'a2',0,1,60000,NULL,NULL);
INSERT INTO "moves" VALUES('wjag9peanb',3,'b2',0,1,60000,NULL,NULL);
INSERT INTO "moves" VALUES('wjag9peanb',4,'a3',0,0,60000,NULL,NULL);
INSERT INTO "moves" VALUES('z2xg8u7xyu2c',0,'f2f3',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('z2xg8u7xyu2c',1,'e7e5',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('z2xg8u7xyu2c',2,'g2g4',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "moves" VALUES('z2xg8u7xyu2c',3,'d8h4',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE players (
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	token_digest TEXT NOT NULL, 
	roster JSON, 
	created_at_ms BIGINT NOT NULL, 
	CONSTRAINT pk_players PRIMARY KEY ("key")
);
INSERT INTO "players" VALUES('ada','Ada','7d63da1e7a0d910ccb9de61289a2d107bfdf766e8ead30dfbd66a14d1c89e2fc',NULL,1798554342514);
INSERT INTO "players" VALUES('bo','Bo','3cd8fb3605edb7aea681d83304befa2ee518ed4e60d1544202dc5cc3ee0904b6',NULL,1798554342575);
INSERT INTO "players" VALUES('guest-32uzjca','guest-32uzjca','b99d706b7e6b0afc80df18de665da421cb75d455ce2847f34ee71adbbdb76792',NULL,1798554346616);
INSERT INTO "players" VALUES('cy','Cy','89c37fb6c8b05c6234f5d2f7fed4721706422fe8fda08ffab4a558f92cd7d005','{"group": "7b"}',1798554346679);
INSERT INTO "players" VALUES('fay','Fay','e236cd1d91a7dd7427dcf88c252759c97ecaae9859617062a15e133709568e26',NULL,1798554362256);
INSERT INTO "players" VALUES('random','random','52bb5793759cb51bb44d4b6238fcf9150ffebd04141c171ebdd47609a3b4bada',NULL,1798554362903);
CREATE TABLE reviews (
	match_id TEXT NOT NULL, 
	evaluation TEXT NOT NULL, 
	plies JSON NOT NULL, 
	CONSTRAINT pk_reviews PRIMARY KEY (match_id), 
	CONSTRAINT fk_reviews_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
);
INSERT INTO "reviews" VALUES('wjag9peanb','first','[{"seat": 0, "depth": 9, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 1, "depth": 8, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 0, "depth": 7, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 1, "depth": 6, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}, {"seat": 0, "depth": 5, "played": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "best": {"score": 0.0, "win_in": null, "margin": null, "proved": false}, "pv": ["c3"], "written": ["c3"], "verdict": null, "note": ""}]');
CREATE TABLE seats (
	match_id TEXT NOT NULL, 
	seat INTEGER NOT NULL, 
	player_key TEXT NOT NULL, 
	name TEXT NOT NULL, 
	bot BOOLEAN NOT NULL, 
	version TEXT, 
	started_at_ms BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_seats PRIMARY KEY (match_id, seat), 
	CONSTRAINT fk_seats_match_id FOREIGN KEY(match_id) REFERENCES matches (id)
)
 WITHOUT ROWID

;
INSERT INTO "seats" VALUES('3p354c9ehb',0,'keen','keen',1,'search-0.1.0',1798554357919);
INSERT INTO "seats" VALUES('3p354c9ehb',1,'wild','wild',1,'random-0.1.0',1798554357919);
INSERT INTO "seats" VALUES('9csuvsd88p',0,'bo','Bo',0,NULL,1798554342785);
INSERT INTO "seats" VALUES('9csuvsd88p',1,'ada','Ada',0,NULL,1798554342785);
INSERT INTO "seats" VALUES('ftwbt9ptbx',0,'wild','wild',1,'random-0.1.0',1798554357998);
INSERT INTO "seats" VALUES('ftwbt9ptbx',1,'keen','keen',1,'search-0.1.0',1798554357998);
INSERT INTO "seats" VALUES('hvakhdmupe',0,'ada','Ada',0,NULL,1798554342736);
INSERT INTO "seats" VALUES('hvakhdmupe',1,'bo','Bo',0,NULL,1798554342736);
INSERT INTO "seats" VALUES('pwmj3rn2c2',0,'fay','Fay',0,NULL,1798554362965);
INSERT INTO "seats" VALUES('pwmj3rn2c2',1,'random','random',1,'random-0.1.0',1798554362965);
INSERT INTO "seats" VALUES('wjag9peanb',0,'ada','Ada',0,NULL,1798554342608);
INSERT INTO "seats" VALUES('wjag9peanb',1,'bo','Bo',0,NULL,1798554342608);
INSERT INTO "seats" VALUES('z2xg8u7xyu2c',0,'dee','Dee',0,NULL,1577923200000);
INSERT INTO "seats" VALUES('z2xg8u7xyu2c',1,'eve','Eve',0,NULL,1577923200000);
CREATE TABLE visits (
	position BLOB NOT NULL, 
	route BLOB NOT NULL, 
	move TEXT NOT NULL, 
	outcome SMALLINT NOT NULL, 
	matches INTEGER NOT NULL, 
	CONSTRAINT pk_visits PRIMARY KEY (position, route, move, outcome)
)
 WITHOUT ROWID

;
INSERT INTO "visits" VALUES(X'067B5665D8B219378D1560C8549955F6',X'F4D54475CBA024AF','e7e5',1,1);
INSERT INTO "visits" VALUES(X'0771A260CE00907334AE5392C15125BD',X'19927F697276416B','d8h4',1,1);
INSERT INTO "visits" VALUES(X'078A8945465925F3CDEA901747300DAA',X'0416C6C551C6AC00','1',0,1);
INSERT INTO "visits" VALUES(X'17ACCF3DA4B6673B201B046742E2BAAF',X'A9258D4F0A2FAD49','g2g4',1,1);
INSERT INTO "visits" VALUES(X'25E808F013B604EC70A860585E46A641',X'ACCBAEC239BDDE87','c1',1,1);
INSERT INTO "visits" VALUES(X'32204C4F02721DFCC89077151A0F4C09',X'A0ABD77E0E34E4B0','',0,1);
INSERT INTO "visits" VALUES(X'33A77D890109E24A3A931E8E72D967E0',X'94F6D9CDD1EA8248','f2f3',1,1);
INSERT INTO "visits" VALUES(X'3AAED8242C4A3C3959EC52F7E52686B6',X'1F245E6AA9DC9CB1','a1',1,1);
INSERT INTO "visits" VALUES(X'3D7A525A2036BDE90B0B82D0FEEB317D',X'BBD2DF68CA1BC647','',0,1);
INSERT INTO "visits" VALUES(X'4C5D21ED3A31CFAAD1BC59EA9F475942',X'686BAC6B5BBA1896','c2',1,1);
INSERT INTO "visits" VALUES(X'4CD2CB788802AEAFA900FCE2B086C4EB',X'B048B0B8D1058466','',0,1);
INSERT INTO "visits" VALUES(X'5FBC1F830866B7EA0CBD737F337FC252',X'7785614C325A5485','a2',0,1);
INSERT INTO "visits" VALUES(X'777EB07194E9B500A766137193B0E7B1',X'6A3CB0984654E46E','b2',0,1);
INSERT INTO "visits" VALUES(X'830218E8602E8FBFBE4B5E5E3AF510F1',X'1FC752F8CA405190','b3',0,1);
INSERT INTO "visits" VALUES(X'85388622881E0C2F3731DEEE7DB00F2C',X'6640080238784F2E','a2',1,1);
INSERT INTO "visits" VALUES(X'8CB8363695A084134A99A26C83AFC9F4',X'14F7C0CFC99E248F','b2',0,1);
INSERT INTO "visits" VALUES(X'96835E3CD8EFC753C209798A466A5FC7',X'B4A7590612E67726','a3',0,1);
INSERT INTO "visits" VALUES(X'ADC657C2D55D059A115A276EE8F85818',X'85C97799CCD6890B','c3',0,1);
INSERT INTO "visits" VALUES(X'C494DA69B3D9ABD9C8F1569464E11E4C',X'4D14ACCDF890B2C0','b1',0,1);
INSERT INTO "visits" VALUES(X'E1A4E73673421E8EF06BD5DD614AFA32',X'8F82A2B5E497F13D','',1,1);
INSERT INTO "visits" VALUES(X'EBE97F17C08897C998BF3AD9F7C29552',X'716C228A6C054CE5','',1,1);
INSERT INTO "visits" VALUES(X'FA1E0B85FA9ADD6146E123E7938D0B9D',X'94F6D9CDD1EA8248','2',0,1);
INSERT INTO "visits" VALUES(X'FB909D4B95DEBDB511A085177D8C61D1',X'94F6D9CDD1EA8248','',1,1);
INSERT INTO "visits" VALUES(X'FB909D4B95DEBDB511A085177D8C61D1',X'94F6D9CDD1EA8248','a1',0,1);
INSERT INTO "visits" VALUES(X'FB909D4B95DEBDB511A085177D8C61D1',X'94F6D9CDD1EA8248','a3',0,1);
INSERT INTO "visits" VALUES(X'FB909D4B95DEBDB511A085177D8C61D1',X'94F6D9CDD1EA8248','a3',1,1);
INSERT INTO "visits" VALUES(X'FC02436FBF1D5E9FB0DCB3C61C3B44CD',X'BA53DA49FBE5AC50','a1',0,1);
INSERT INTO "visits" VALUES(X'FC02436FBF1D5E9FB0DCB3C61C3B44CD',X'BA53DA49FBE5AC50','b2',1,1);
CREATE INDEX ix_players_token_digest ON players (token_digest);
CREATE INDEX ix_matches_imported ON matches (imported_ladder_key, started_at_ms, id) WHERE imported_ladder_key IS NOT NULL;
CREATE INDEX ix_matches_game ON matches (game, started_at_ms, id);
CREATE INDEX ix_matches_behind ON matches (game, rules_version, started_at_ms) WHERE reason IS NOT NULL AND counted = voided;
CREATE INDEX ix_matches_running ON matches (id) WHERE reason IS NULL;
CREATE INDEX ix_matches_ladder_key ON matches (ladder_key, started_at_ms, id) WHERE ladder_key IS NOT NULL;
CREATE INDEX ix_matches_started_at_ms ON matches (started_at_ms, id);
CREATE INDEX ix_matches_fingerprint ON matches (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX ix_invitations_expires_at_ms ON invitations (expires_at_ms);
CREATE INDEX ix_seats_player_key ON seats (player_key, started_at_ms, match_id);
COMMIT;
