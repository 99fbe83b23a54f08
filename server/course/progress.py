"""Works out what a student's page shows of their matches: ratings over time, opponents, and losses first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from ...ladder.history import Result, rating_history
from ...ladder.standings import compare
from ...protocol.maps import Opponent, PlayedMatch, RatingPoint
from ...storage.background import give_way
from ...storage.read.courses import EntrantsMatch

Ratings = Mapping[tuple[str, str | None], float]  # by name and version

_POINTS = 200  # of the line of ratings, over all versions
_LISTED_MATCHES = 100


def version_in(match: EntrantsMatch) -> str | None:
    return match.seats[match.seat].version


def rating_points(matches: Sequence[EntrantsMatch], ratings: Ratings) -> list[RatingPoint]:
    """Each version has a line of its own, since each is rated apart."""
    if not ratings:
        return []
    by_version: defaultdict[str | None, list[EntrantsMatch]] = defaultdict(list)
    for match in matches:
        by_version[version_in(match)].append(match)
    points, mean_elo, most = [], fmean(ratings.values()), max(2, _POINTS // max(1, len(by_version)))
    for version, played in by_version.items():
        for count, elo in rating_history([_results(each, ratings) for each in played], mean_elo, most):
            give_way()
            at_ms = played[count - 1].ended_at_ms
            points.append(RatingPoint(at_ms=at_ms, version=version, games=count, elo=round(elo, 1)))
    return sorted(points, key=lambda each: each["at_ms"])


def _results(match: EntrantsMatch, ratings: Ratings) -> Iterator[Result]:
    for name, version, place in _meetings(match):
        if (name, version) in ratings:
            yield ratings[name, version], (1, 0.5, 0)[place]


def _meetings(match: EntrantsMatch) -> Iterator[tuple[str, str | None, int]]:
    """Yield each opponent's name and version, with the place of the result in (wins, draws, losses)."""
    for seat, other in enumerate(match.seats):
        if seat != match.seat:
            yield other.name, other.version, compare(match.scores[match.seat], match.scores[seat])


def opponents(matches: Sequence[EntrantsMatch]) -> list[Opponent]:
    """The hardest comes first."""
    counts: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for match in matches:
        for name, _, place in _meetings(match):
            counts[name][place] += 1
    ranked = sorted(counts.items(), key=lambda each: ((each[1][0] - each[1][2]) / sum(each[1]), each[0]))
    return [Opponent(name=name, wins=wins, draws=draws, losses=losses) for name, (wins, draws, losses) in ranked]


def losses_first(matches: Sequence[EntrantsMatch]) -> list[PlayedMatch]:
    """Forfeits come before other losses, and within each kind the newest comes first."""
    ranked = sorted(matches, key=lambda each: (each.scores[each.seat], each.at_fault != each.seat, -each.ended_at_ms))
    return [
        PlayedMatch(
            match=each.id,
            at_ms=each.ended_at_ms,
            opponents=[name for name, _, _ in _meetings(each)],
            score=each.scores[each.seat],
            reason=each.reason,
            detail=each.detail,
            at_fault=each.at_fault == each.seat,
        )
        for each in ranked[:_LISTED_MATCHES]
    ]
