"""Puts a report into words and rows, which the terminal and the page both show."""

import math
from collections import Counter
from dataclasses import dataclass, field

from .estimates import Estimate
from .plan import STEP
from .report import FirstMove, Report

_FEW_MATCHES = 30
_SHOWN_AT_EACH_END = 5  # of the first moves
_VERBS = {"win": "win", "draw": "draw", "loss": "lose"}


@dataclass(frozen=True)
class Row:
    label: str
    estimate: Estimate | None
    remark: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    finding: str
    rows: list[Row] = field(default_factory=list)
    measure: str = ""  # what the rows' figures are
    even: float | None = None  # what they would be if nothing mattered


def introduction(report: Report) -> str:
    bot = f"{report.bot}, with learned weights," if report.weights else report.bot
    text = f"The bot {bot} played {_matches(report.matches)} against itself, at {report.nodes:,} nodes a move."
    more = report.all_matches - report.matches
    topics = "first moves and deeper thought" if report.first_moves else "deeper thought"
    return f"{text} Another {more:,} tested {topics}." if more else text


def figure(report: Report, value: float) -> str:
    return f"{value:.0%}" if report.has_rivals else _number(value)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def interval(report: Report, estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "unknown"
    if report.is_repeatable:
        return "exact"
    return f"{figure(report, estimate.low)} to {figure(report, estimate.high)}"


def seats(report: Report) -> Section:
    if not report.has_rivals:
        utility = report.seats[0].utility
        finding = f"The game has no rivals. The bot's mean utility was {_with_interval(report, utility)}."
        return Section("Result", finding, [Row(report.bot, utility, _matches(report.matches))], "Utility")
    is_shared = any(seat.shared_wins for seat in report.seats)
    rows = [
        Row(seat.name, seat.wins, f"{wins:,} won" + (f", {seat.shared_wins:,} shared" if is_shared else ""))
        for seat, wins in zip(report.seats, report.wins, strict=True)
    ]
    rows.append(Row("No sole winner" if is_shared else "Draws", report.draw_share, _matches(report.draws)))
    return Section("Seats", " ".join(_about_seats(report)), rows, "Share")


def _about_seats(report: Report) -> list[str]:
    sentences = []
    if report.proof is not None and report.first_seat is not None:
        winner = report.seats[report.first_seat if report.proof == "win" else 1 - report.first_seat].name
        result = "the game is a draw" if report.proof == "draw" else f"{winner} wins"
        sentences.append(f"The search proves that {result} with best play.")
    even = f"{1 / len(report.seats):.0%}"
    for seat in report.seats:
        if seat.is_favoured or (seat.is_handicapped and len(report.seats) > 2):
            verdict = "an advantage" if seat.is_favoured else "a disadvantage"
            points = _with_interval(report, seat.points)
            sentences.append(f"{seat.name} has {verdict}, with {points} of the points, where {even} would be even.")
    if not sentences:
        ahead = max(report.seats, key=lambda seat: seat.points.mean)
        points = _with_interval(report, ahead.points)
        sentences.append(f"No advantage is established for any seat. {ahead.name} took {points} of the points.")
    if report.has_margins:
        utilities = ", ".join(f"{_number(seat.utility.mean)} for {seat.name}" for seat in report.seats)
        sentences.append(f"The mean utility was {utilities}.")
    return sentences


def length(report: Report) -> Section:
    shortest, longest = min(report.lengths), max(report.lengths)
    if shortest == longest:
        return Section("Length", f"Every match lasted {longest:,} {'ply' if longest == 1 else 'plies'}.")
    return Section(
        "Length",
        f"A match lasted {report.mean_plies:,.1f} plies on average. "
        f"The median was {report.median_plies:,.0f}, the shortest {shortest:,} and the longest {longest:,}.",
    )


def branching(report: Report) -> Section:
    finding = f"A seat had {report.mean_branching:,.1f} legal moves on average, and at most {report.most_branching:,}."
    return Section("Branching", finding)


def first_moves(report: Report) -> Section:
    if report.first_seat is None:
        return Section("First moves", "The first choice depends on a roll or a seed, so its moves are not compared.")
    tried = [each for each in report.first_moves if each.score or each.proof]
    name, count = report.seats[report.first_seat].name, len(report.first_moves)
    finding = f"{name} has {count:,} first moves" + (
        f", and there was time for {len(tried):,}." if len(tried) < count else "."
    )
    proofs = Counter(each.proof for each in report.first_moves)
    if None not in proofs:
        parts = [f"{number:,} of them will {_VERBS[proof]}" for proof, number in proofs.items() if proof]
        finding += f" The search proves that {', and '.join(parts)}."
    elif report.first_moves_differ:
        finding += f" They differ: {tried[0].text} did best, and {tried[-1].text} worst."
    elif not report.is_repeatable:
        finding += " These matches cannot tell them apart, so the order below may be luck."
    rows = list(map(_row_of_move, tried))
    if (hidden := len(rows) - 2 * _SHOWN_AT_EACH_END) > 2:
        rows[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END] = [Row(f"{hidden:,} more", None)]
    if report.has_rivals:
        return Section("First moves", finding, rows, "Points", 1 / len(report.seats))
    return Section("First moves", finding, rows, "Utility")


def _row_of_move(move: FirstMove) -> Row:
    proof = f", proved to {_VERBS[move.proof]}" if move.proof else ""
    return Row(move.text, move.score, _matches(move.matches) + proof)


def deeper_thought(report: Report) -> Section:
    score, even = report.deeper_thought, 1 / len(report.seats) if report.has_rivals else 0
    if score is None:
        return Section("Deeper thought", "There was no time to measure what it is worth.")
    if not report.has_rivals:
        gain = f"gains {_with_interval(report, score)} in utility"
    elif len(report.seats) == 2 and 0 < score.mean < 1:
        elo = 400 * math.log10(score.mean / (1 - score.mean))
        gain = f"takes {_with_interval(report, score)} of the points, which is about {round(elo, -1) or 0:+.0f} Elo"
    else:
        gain = f"takes {_with_interval(report, score)} of the points, where {even:.0%} would be even"
    verdict = "It pays." if score.is_above(even) else "These matches do not show that it pays."
    rows = [
        Row(f"{each.nodes:,} against {each.against_nodes:,}", each.score, _matches(each.matches))
        for each in report.duels
    ]
    finding = f"{verdict} A bot with {STEP} times the nodes {gain}."
    return Section("Deeper thought", finding, rows, "Points" if report.has_rivals else "Gain", even)


def cautions(report: Report) -> list[str]:
    """What a reader must know before trusting the figures."""
    sentences = []
    if report.is_repeatable:
        sentences.append("The game has neither luck nor rivals, so the bot plays the same match every time.")
    elif report.independent_matches < 0.9 * report.matches:
        sentences.append(
            f"Some matches repeated others, so the intervals count the {report.matches:,} "
            f"as only {report.independent_matches:,.0f}."
        )
    if report.independent_matches < _FEW_MATCHES and not (report.proof or report.is_repeatable):
        advice = "" if report.matches >= _FEW_MATCHES else " Give a longer --time."
        sentences.append(f"There are too few different matches to judge the game by.{advice}")
    if report.random_plies:
        sentences.append(
            f"The first {report.random_plies} choices of a match were partly random, so that the matches differ. "
            "That can hide some of a seat's advantage, unless the bot can prove it."
        )
    if report.cut_short:
        sentences.append(
            f"{_matches(report.cut_short)} reached {max(report.lengths):,} plies with no end, and gave every seat 0. "
            "Raise --most-plies, or give the game a rule that ends it, such as `repetition = 3`."
        )
    if report.is_shallow:
        sentences.append(f"At {report.nodes:,} nodes a move the bot plays weakly.")
    if not report.native:
        sentences.append("The rules ran in Python, which is slow. `plyhall check` says whether they can be translated.")
    sentences.append("The figures describe this bot. Stronger players may find something that it missed.")
    return sentences


def _with_interval(report: Report, estimate: Estimate) -> str:
    is_shown = estimate.low is not None and not report.is_repeatable
    return figure(report, estimate.mean) + (f" ({interval(report, estimate)})" if is_shown else "")


def _matches(count: int) -> str:
    return f"{count:,} {'match' if count == 1 else 'matches'}"
