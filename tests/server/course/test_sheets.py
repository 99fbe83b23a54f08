import pytest

from plyhall.server.course.sheets import graded_version


@pytest.mark.parametrize(("matches", "place"), [(1, 2), (0, 1)])
def test_the_current_version_is_graded_once_it_has_played(matches, place):
    versions = [{"current": False, "games": 2}, {"current": False, "games": 4}, {"current": True, "games": matches}]
    assert graded_version(versions) is versions[place]
