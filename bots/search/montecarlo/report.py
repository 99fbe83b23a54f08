"""What a Monte Carlo search has found: the figures for each move, and the move to play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....games.contract import best_rival
from ....games.fast.position import Position
from ....games.fast.vector import Roll, VectorPosition
from ..deepening import SHOWN_WIN, Bound, Report
from ..multiplayer.deepening import int_if_whole
from .search import MonteCarlo
from .tree import BANNED, OPEN, ROOT

_LEAST_VISITS = 4  # of a move that is shown in the best line, after the first
_DIGITS = 4


@dataclass(frozen=True)
class Candidate:
    """One move of the root. Its averages are None if this search has made no simulation of it."""

    move: str
    visits: int  # with those that earlier searches made
    win_rate: float | None  # the mover's points, as a ladder counts them; None too where the seats have no rivals
    score: float | None  # the mover's utility
    proved: bool = False  # if so, those two are the result of best play


@dataclass(frozen=True)
class MonteCarloReport(Report):
    """Unless it is proved, the score is the mean utility of the simulations that began with the move."""

    win_rate: float | None = None
    simulations: int = 0
    candidates: tuple[Candidate, ...] = ()  # the best first

    def info(self) -> dict[str, float | str | None]:
        return {name: value for name, value in super().info().items() if name != "candidates"}


def ranking(search: MonteCarlo) -> list[int]:
    """The root's children, the best first. An open move is as good as it has been visited often."""
    tree, is_duel = search.tree, search.results.is_duel
    means, distances, visits = tree.means, tree.distances, tree.visits
    children = tree.children(ROOT)
    ranked = [each for each in children if distances[each] == OPEN]
    ranked.sort(key=lambda each: (visits[each], search.selection.value(each)), reverse=True)
    solved = [each for each in children if distances[each] >= 0]
    solved.sort(key=lambda each: (-means[each], distances[each] * (-1 if means[each] < 0 else 1)))

    def comes_first(node: int) -> bool:
        if is_duel and means[node]:
            return means[node] > 0
        return not ranked or search.is_decided or means[node] >= means[ranked[0]]

    ahead = sum(map(comes_first, solved))
    order = [*solved[:ahead], *ranked, *solved[ahead:], *(each for each in children if distances[each] == BANNED)]
    if (record := search.line.record_line()) and not search.is_decided:
        order.sort(key=lambda each: tree.moves[each] != record[0])
    return order


def report_of(search: MonteCarlo, ms: float, *, choice: int = -1, is_last: bool = True) -> MonteCarloReport:
    """`choice` is a child of the root to put first, whatever its rank. Only a last report lists every move."""
    position, tree = search.position, search.tree
    order = _outcomes(search) if search.is_roll else ranking(search)
    if choice >= 0:
        order.insert(0, order.pop(order.index(choice)))
    line, is_known = _best_line(search, order[0])
    values = _utilities_after(position, line) if is_known else _mean_utilities(search, order)
    values = [int_if_whole(each) for each in values]
    candidates = () if search.is_roll else tuple(_candidate(search, each) for each in (order if is_last else order[:1]))
    report = MonteCarloReport(
        move=position.move_text(line[0]),
        score=values[search.seat],
        win_in=None,
        margin=None,
        proved=False,
        depth=len(line),
        nodes=search.nodes,
        ms=round(ms, 3),
        pv=tuple(map(position.move_text, line)),
        table_probes=0,
        table_hits=0,
        table_cutoffs=0,
        table_fill=round(tree.size / tree.capacity, 6),
        values=() if search.results.is_opposed else tuple(values),
        expected=position.has_chance,
        win_rate=candidates[0].win_rate if candidates else _win_rate(search, _sums(search, order)),
        simulations=search.simulations,
        candidates=candidates,
    )
    if tree.distances[order[0]] < 0:
        return report
    if search.results.is_duel:
        return _proved_in_duel(report, search) if search.is_decided or report.score > 0 else report
    # Outside a duel, a banned move may yet be better than one that is solved.
    if not search.is_decided or tree.distances[order[-1]] == BANNED:
        return report
    sign = 0 if position.has_chance else _sign(report.score - best_rival(values, search.seat))
    return replace(report, proved=True, win_in=sign * len(line) or None)


def _proved_in_duel(report: MonteCarloReport, search: MonteCarlo) -> MonteCarloReport:
    """Score it as alpha-beta would. The first proof that is found need not be of the quickest win, or the biggest."""
    sign, plies = _sign(report.score), len(report.pv)
    if not sign:
        return replace(report, proved=True)
    bound: Bound | None = None if search.is_decided and plies == 1 else "lower" if sign > 0 else "upper"
    report = replace(report, proved=True, bound=bound)
    if search.position.by_margin:
        margin, plies = round(report.score), search.position.plies_left()
        return replace(report, score=sign * SHOWN_WIN + margin, win_in=sign * plies, margin=margin)
    return replace(report, score=sign * (SHOWN_WIN - plies), win_in=sign * plies)


def _best_line(search: MonteCarlo, node: int) -> tuple[list[int], bool]:
    """The line that begins with this child of the root, and whether it can be played to the end as it stands."""
    record = search.line.record_line()
    if record and record[0] == search.tree.moves[node] and not search.is_decided:
        return record, True
    return _line_from(search, node), search.tree.distances[node] >= 0


def _outcomes(search: MonteCarlo) -> list[int]:
    """The root's children where a roll is due, with the likeliest first."""
    assert isinstance(search.position, VectorPosition)
    search.position.find_roll(roll := Roll())
    likeliest = roll.outcomes.moves[max(range(roll.outcomes.count), key=lambda index: roll.probabilities[index])]
    return sorted(search.tree.children(ROOT), key=lambda each: search.tree.moves[each] != likeliest)


def _line_from(search: MonteCarlo, node: int) -> list[int]:
    """Its move, and then its proof, or else the most visited moves after it."""
    tree = search.tree
    line = [tree.moves[node]]
    while children := tree.children(node):
        if tree.distances[node] >= 0:
            node = tree.best_solved(node)
        elif tree.visits[node := max(children, key=tree.visits.__getitem__)] < _LEAST_VISITS:
            break
        line.append(tree.moves[node])
    return line


def _candidate(search: MonteCarlo, node: int) -> Candidate:
    tree = search.tree
    move, visits = search.position.move_text(tree.moves[node]), tree.visits[node]
    if tree.distances[node] < 0:
        tally = search.tally_of(node)
        score = _rounded(tally[2 + search.seat] / tally[0]) if tally[0] else None
        return Candidate(move, visits, _win_rate(search, tally), score)
    score = lead = tree.means[node]
    if not search.results.is_opposed:
        lead -= best_rival(_utilities_after(search.position, _line_from(search, node)), search.seat)
    return Candidate(move, visits, (1 + _sign(lead)) / 2 if _has_rivals(search) else None, int_if_whole(score), True)


def _sums(search: MonteCarlo, nodes: Sequence[int]) -> list[float]:
    return [sum(column) for column in zip(*map(search.tally_of, nodes), strict=True)]


def _mean_utilities(search: MonteCarlo, order: Sequence[int]) -> list[float]:
    count, _, *utilities = _sums(search, order if search.is_roll else order[:1])
    return [_rounded(each / max(count, 1)) for each in utilities]


def _win_rate(search: MonteCarlo, tally: Sequence[float]) -> float | None:
    return round(tally[1] / tally[0], _DIGITS) if tally[0] and search.ended and _has_rivals(search) else None


def _has_rivals(search: MonteCarlo) -> bool:
    return search.position.players > 1 and not search.results.is_shared


def _utilities_after(position: Position, line: Sequence[int]) -> list[float]:
    for move in line:
        position.push(move)
    utilities = [position.utility(seat) for seat in range(position.players)]
    for _ in line:
        position.pop()
    return utilities


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _rounded(number: float) -> float:
    """To a few decimal places, or as many digits if it is small."""
    return round(number, _DIGITS) if abs(number) >= 0.1 else float(f"{number:.{_DIGITS}g}")
