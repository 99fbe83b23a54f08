"""Plays the built-in search against another engine in a real ladder, each opening from both seats.

    python benchmarks/duel.py othello "gtp:gtp-rhino -l 3" --openings othello/xot-small.txt --untimed
    python benchmarks/duel.py chess uci:glaurung,option.Threads=1,option.Ponder=false,option.OwnBook=false \\
        --openings chess/8moves_v3_500.epd --win-score 700
    python benchmarks/duel.py dotsandboxes examples/box_bot.py

A match that the opponent forfeits is left out of the score, and one that the search forfeits is a loss.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from suites import suite_lines

from plyhall.games import load_game
from plyhall.ladder.elo import pair_stats
from plyhall.records.match import FORFEITS, MatchRecord

PLYHALL = [sys.executable, "-m", "plyhall.cli"]
OURS, THEIRS = "plyhall", "opponent"


def play(arguments: argparse.Namespace, folder: Path) -> list[MatchRecord]:
    db = f"--db={folder / 'duel.db'}"
    terms = [f"--pairs={arguments.games // 2}", f"--move-time={arguments.ms}ms", "--concurrency=1", "--seed=1"]
    if arguments.untimed:
        terms.append("--time-margin=60s")  # the search still keeps to the limit, as the report shows
    if arguments.win_score:
        terms.append(f"--win-score={arguments.win_score}")
    if arguments.openings:
        book = folder / Path(arguments.openings).name
        book.write_text("\n".join(suite_lines(arguments.openings)))
        terms.append(f"--openings={book}")
    bots = [f"--bot={arguments.bot},name={OURS}", f"--bot={arguments.opponent},name={THEIRS}"]
    if failure := subprocess.call([*PLYHALL, "ladder", arguments.game, *bots, *terms, db], stdout=subprocess.DEVNULL):
        sys.exit(failure)
    lines = subprocess.check_output([*PLYHALL, "matches", "--json", db]).splitlines()
    return [MatchRecord.model_validate(json.loads(line)) for line in reversed(lines)]


def culprit(match: MatchRecord) -> str | None:
    return match.players[match.at_fault] if match.reason in FORFEITS and match.at_fault is not None else None


def score_lines(matches: list[MatchRecord]) -> list[str]:
    by_opening = defaultdict(list)
    for match in matches:
        if match.scores and culprit(match) != THEIRS:
            by_opening[match.start, *match.moves[: match.opening]].append(match.scores[match.players.index(OURS)])
    points = [each for scores in by_opening.values() for each in scores]
    if not points:
        return ["no match counts"]
    tally = f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost"
    lines = [f"score {mean(points):.1%} in {len(points)} matches: {tally}"]
    pairs = Counter(round(2 * sum(scores)) for scores in by_opening.values() if len(scores) == 2)
    stats = pair_stats([pairs[half_points] for half_points in range(5)])
    if stats.elo_error is not None:
        lines.append(f"Elo {stats.elo:+.0f} ± {stats.elo_error:.0f}, from {pairs.total()} whole pairs")
    elif stats.elo_at_least is not None:
        lines.append(f"Elo at least {stats.elo_at_least:+.0f}, from {pairs.total()} whole pairs")
    return lines


def conduct_line(matches: list[MatchRecord], name: str, limit_ms: int) -> str:
    """A player's forfeits, and the times of its moves by the server's clock."""
    forfeits = Counter(match.reason for match in matches if culprit(match) == name)
    times = []
    for match in matches:
        state = load_game(match.game).start(match.start)
        for move, ply in zip(match.moves, match.plies, strict=True):
            if match.players[state.turn] == name and ply.think_ms is not None:
                times.append(ply.think_ms)
            state = state.play(move)
    reasons = "".join(f", {count} {reason}" for reason, count in forfeits.items())
    late = sum(ms > limit_ms for ms in times)
    pace = f"mean {mean(times or [0]):.0f} ms, longest {max(times, default=0)} ms, {late} over {limit_ms} ms"
    return f"{name}: {forfeits.total()} forfeits{reasons}; {len(times)} moves, {pace}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Play the search against another engine.")
    parser.add_argument("game")
    parser.add_argument("opponent", help="a bot, as `plyhall ladder` names it")
    parser.add_argument("--bot", default="search", help="our side")
    parser.add_argument("--games", type=int, default=200, help="an even number of matches")
    parser.add_argument("--ms", type=int, default=100, help="the time for each move")
    parser.add_argument("--openings", help="a file among the public suites; otherwise the ladder makes its own")
    parser.add_argument("--untimed", action="store_true", help="for an opponent that cannot be told the time")
    parser.add_argument("--win-score", type=int, help="end a match once both sides agree on such a lead")
    arguments = parser.parse_args()
    if arguments.games < 2 or arguments.games % 2:
        parser.error("--games must be even, since each opening is played from both seats")
    with tempfile.TemporaryDirectory() as folder:
        matches = play(arguments, Path(folder))
    print(f"{arguments.game}: {arguments.bot} against {arguments.opponent}, {arguments.ms} ms a move")
    print(*score_lines(matches), *(conduct_line(matches, name, arguments.ms) for name in (OURS, THEIRS)), sep="\n")


if __name__ == "__main__":
    main()
