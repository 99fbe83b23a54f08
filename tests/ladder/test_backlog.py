from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.ladder.backlog import Backlog
from plyhall.ladder.schedule import Entrant, Schedule

some = st.sets(st.integers(0, 4))


@settings(max_examples=100)
@given(st.integers(1, 3), st.sets(st.integers(0, 9)), some, some, some)
def test_the_backlog_agrees_with_going_through_the_schedule(seats, played, present, busy, awaited):
    schedule, backlog = Schedule(seats, [Entrant(name, "1") for name in "abcde"]), Backlog()
    schedule.fill(2)
    for fixture in schedule.fixtures:
        backlog.add(fixture)
    for number in played:
        backlog.discard(schedule.fixtures[number])
    left = [each for each in schedule.fixtures if each.number not in played and present.issuperset(each.players)]
    assert backlog.count(present) == len(left)

    def take(fixtures, free):
        """Each fixture that is given occupies its players."""
        taken = []
        for fixture in fixtures(free):
            taken.append(fixture.number)
            free -= set(fixture.players)
        return taken

    def by_backlog(free):
        return (schedule.fixtures[number] for number in backlog.numbers(present, free, awaited))

    def by_scanning(free):
        return (each for each in left if free.issuperset(each.players) or awaited.intersection(each.players))

    assert take(by_backlog, present - busy) == take(by_scanning, present - busy)
