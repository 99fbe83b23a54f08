"""A database that an earlier release wrote opens whole."""

import pytest

from plyhall.storage.location import full_text
from tests.storage.store import make_first_schema, sql
from tests.support.commands import plyhall_json

FIRST_SCHEMA_ROWS = """
INSERT INTO players VALUES ('ada', 'Ada', 'digest', NULL, 1700000000000);
INSERT INTO ladders VALUES ('cup', 'Cup', '{}', '[]', '[]', NULL, 1700000000000);
INSERT INTO matches (id, game, rules_version, time, margin_ms, rated, rulings, public, ladder_key, fixture, source,
  tags, started_at_ms, ended_at_ms, opening, scores, reason, detail, at_fault, voided) VALUES
  ('older', 'connect4', '1', '{"move_ms": 900}', 50, true, '{}', false, 'cup', 0, 'played',
   '{}', 1700000000000, 1700000009000, 1, '[1, 0]', 'resigned', 'Bo resigned', 1, false),
  ('newer', 'connect4', '1', NULL, 50, false, '{}', false, NULL, NULL, 'played',
   '{}', 1700000100000, 1700000109000, 0, '[0, 1]', 'resigned', 'Bo resigned', 0, true);
INSERT INTO seats VALUES ('older', 0, 'ada', 'Ada', false, NULL), ('older', 1, 'bo', 'Bo', true, 'v1'),
  ('newer', 0, 'bo', 'Bo', true, 'v1'), ('newer', 1, 'ada', 'Ada', false, NULL);
INSERT INTO moves VALUES ('older', 0, '4', NULL, NULL, NULL, NULL, NULL),
  ('older', 1, '5', 120, 3, 780, NULL, '{"depth": 7}'), ('newer', 0, '4', 5, 0, NULL, NULL, NULL)
"""


@pytest.fixture
def first_release(either):
    make_first_schema(either)
    for statement in FIRST_SCHEMA_ROWS.split(";"):
        sql(either, statement)
    return f"--db={full_text(either)}"


@pytest.mark.slow
def test_the_first_schema_is_upgraded_by_whichever_command_opens_it(first_release):
    newer, older = plyhall_json("matches", "--player=ada", first_release)
    assert (newer["match"], newer["voided"]) == ("newer", True)
    assert {name: older[name] for name in ("players", "versions", "ladder", "time", "moves", "started_at")} == {
        "players": ["Ada", "Bo"],
        "versions": [None, "v1"],
        "ladder": "Cup",
        "time": {"move_ms": 900},
        "moves": ["4", "5"],
        "started_at": "2023-11-14T22:13:20.000Z",
    }
    assert older["plies"][1] == {"think_ms": 120, "lag_ms": 3, "clock_ms": 780, "comment": None, "info": {"depth": 7}}
    (explored,) = plyhall_json("explore", "connect4", "--position=4", first_release)
    assert (explored["games"], explored["wins"], explored["moves"][0]["move"]) == (1, [1, 0], "5")
