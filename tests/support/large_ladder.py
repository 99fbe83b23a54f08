"""A round robin too large to play in a test, written straight into a database."""

from itertools import combinations

from plyhall.storage import schema
from plyhall.storage.database import open_writer

TIME = {"move_ms": 60_000}


def plan_of(count):
    """The fields of `open_ladder` for one pair between each two of `count` remote entrants."""
    entrants = [{"name": f"bot{number}"} for number in range(count)]
    plan = {"name": "big", "game": "connect4", "time": TIME, "margin_ms": 50, "seed": 1, "pairs": 1}
    return plan | {"entrants": entrants, "openings": [{"start": None, "moves": ["4"]}]}


def store_ladder(database, count, fixed=0):
    """The ladder of `plan_of`, played to its end. The entrant with the lower number has won every match."""
    plan = plan_of(count)
    settings = {name: plan[name] for name in ("game", "time", "margin_ms", "seed", "pairs")}
    settings |= {"sprt": None, "win_score": None, "most_plies": None, "public": False, "conditions": {}}
    entrants = [
        {"name": f"bot{number}", "version": "1", "fixed": number >= count - fixed, "local": False, "current": True}
        for number in range(count)
    ]
    ladder = {"key": "big", "name": "big", "settings": settings, "entrants": entrants, "openings": plan["openings"]}
    seatings = [players for group in combinations(range(count), 2) for players in (group, group[::-1])]
    fixtures = [
        {"ladder_key": "big", "number": number, "pair": number // 2, "players": players, "opening": 0}
        for number, players in enumerate(seatings)
    ]
    match = {"game": "connect4", "rules_version": "1", "margin_ms": 50, "rated": True, "rulings": {}, "public": False}
    match |= {"ladder_key": "big", "source": "played", "tags": {}, "started_at_ms": 1, "opening": 0, "voided": False}
    match |= {"reason": "resigned", "detail": "", "line": "", "counted": True}
    matches = [
        match | {"id": f"m{number}", "fixture": number, "scores": [int(a < b), int(b < a)]}
        for number, (a, b) in enumerate(seatings)
    ]
    with open_writer(database) as writer:
        writer.connection.execute(schema.ladders.insert(), ladder | {"created_at_ms": 1})
        writer.connection.execute(schema.fixtures.insert(), fixtures)
        writer.connection.execute(schema.matches.insert(), matches)
        writer.connection.commit()
