"""What a Monte Carlo search has found: the figures for each move, and the move to play."""

from collections.abc import Sequence
from dataclasses import dataclass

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


def report_of(search: MonteCarlo, ms: float) -> MonteCarloReport:
    position, tree = search.position, search.tree
    order = _outcomes(search) if search.is_roll else ranking(search)
    best, record = order[0], [] if search.is_decided else search.line.record_line()
    line = record or _line_from(search, best)
    is_solved = tree.distances[best] >= 0 and not record
    values = _utilities_after(position, line) if is_solved or record else _mean_utilities(search, order)
    candidates = () if search.is_roll else tuple(_candidate(search, each) for each in order)
    own, rival = values[search.seat], best_rival(values, search.seat)
    is_duel = search.results.is_duel
    # Only in a duel is a banned move known to be no better than one that is solved.
    is_decided = search.is_decided and (is_duel or tree.distances[order[-1]] != BANNED)
    proved = is_solved and (is_decided or (is_duel and own > 0))
    score, win_in, margin = own if is_solved or record else _rounded(own), None, None
    bound: Bound | None = None
    if proved and own != rival and not position.has_chance:
        sign = 1 if own > rival else -1
        win_in = sign * len(line)
        if is_duel and position.by_margin:
            win_in, margin, score = sign * position.plies_left(), round(own), sign * SHOWN_WIN + own
        elif is_duel:
            score = sign * (SHOWN_WIN - len(line))
        # The first proof that is found need not be of the quickest win, nor of the biggest.
        if is_duel and not (search.is_decided and len(line) == 1):
            bound = "lower" if sign > 0 else "upper"
    return MonteCarloReport(
        move=position.move_text(line[0]),
        score=int_if_whole(score),
        win_in=win_in,
        margin=margin,
        proved=proved,
        depth=len(line),
        nodes=search.nodes,
        ms=round(ms, 3),
        pv=tuple(map(position.move_text, line)),
        table_probes=0,
        table_hits=0,
        table_cutoffs=0,
        table_fill=round(tree.size / tree.capacity, 6),
        values=() if search.results.is_opposed else tuple(int_if_whole(_rounded(each)) for each in values),
        bound=bound,
        expected=position.has_chance,
        win_rate=candidates[0].win_rate if candidates else _win_rate(search, order),
        simulations=search.simulations,
        candidates=candidates,
    )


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
        count, _, *utilities = _sums(search, [node])
        score = _rounded(utilities[search.seat] / count) if count else None
        return Candidate(move, visits, _win_rate(search, [node]), score)
    if search.results.is_duel:
        score = lead = tree.means[node]
    else:
        values = _utilities_after(search.position, _line_from(search, node))
        score, lead = values[search.seat], values[search.seat] - best_rival(values, search.seat)
    points = (1 + (lead > 0) - (lead < 0)) / 2 if _has_rivals(search) else None
    return Candidate(move, visits, points, int_if_whole(_rounded(score)), proved=True)


def _sums(search: MonteCarlo, nodes: Sequence[int]) -> list[float]:
    """The tallies of some of the root's children, added up."""
    size, first = search.tally_size, search.tree.children(ROOT).start
    return [sum(search.tallies[(node - first) * size + column] for node in nodes) for column in range(size)]


def _mean_utilities(search: MonteCarlo, order: Sequence[int]) -> list[float]:
    count, _, *utilities = _sums(search, order if search.is_roll else order[:1])
    return [each / max(count, 1) for each in utilities]


def _win_rate(search: MonteCarlo, nodes: Sequence[int]) -> float | None:
    count, points, *_ = _sums(search, nodes)
    return round(points / count, _DIGITS) if count and search.ended and _has_rivals(search) else None


def _has_rivals(search: MonteCarlo) -> bool:
    return search.position.players > 1 and not search.results.is_shared


def _utilities_after(position: Position, line: Sequence[int]) -> list[float]:
    for move in line:
        position.push(move)
    utilities = [position.utility(seat) for seat in range(position.players)]
    for _ in line:
        position.pop()
    return utilities


def _rounded(number: float) -> float:
    """To a few decimal places, or as many digits if it is small."""
    return round(number, _DIGITS) if abs(number) >= 0.1 else float(f"{number:.{_DIGITS}g}")
