from plyhall.storage.database import begin_snapshot, open_reader
from plyhall.storage.read import ladders as stored_ladders
from tests.support.large_ladder import store_ladder


def test_a_schedule_and_its_results_are_read_whole_though_they_come_in_parts(either):
    store_ladder(either, 24)
    with open_reader(either) as engine, engine.connect() as connection:
        begin_snapshot(connection)
        schedule = list(stored_ladders.schedule(connection, "big"))
        endings = dict(stored_ladders.endings(connection, "big"))
    assert (len(schedule), len(endings)) == (552, 552)
    assert (schedule[-1], endings[551].result.scores) == ((551, 275, (23, 22), 0), [0, 1])
