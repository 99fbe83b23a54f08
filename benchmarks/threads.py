"""What more threads gain over one: Elo at chess in equal time, and speed in solving the hardest Connect Four set.

    python benchmarks/threads.py chess [--matches 200] [--ms 16]
    python benchmarks/threads.py connect4 [--positions 30]

Run it on a quiet machine with a core for each thread.
"""

import argparse
import sys
import time
from collections import Counter

from suites import suite_lines

from plyhall.bots import timing
from plyhall.bots.chooser import MoveChooser
from plyhall.bots.parallel import team_of
from plyhall.bots.search.solving.solver import Solver
from plyhall.bots.spec import parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import load_game
from plyhall.ladder.elo import pair_stats

CLEAR_LEAD = 700  # centipawns. A match ends once both bots have seen such a lead for so many plies
CLEAR_PLIES = 4
MOST_PLIES = 240  # after which it is drawn
SOLVE_MIB = 128


def first_seats_points(opening: str, choosers: list[MoveChooser], ms: float, reports: list[list]) -> float:
    """`reports` gets those of each seat's searches."""
    state, moves, leads = load_game("chess").start(opening), [], []
    for chooser in choosers:
        chooser.forget()
    while not state.is_over() and len(moves) < MOST_PLIES:
        turn = Turn("", "chess", opening, list(moves), list(state.moves()), state.turn).within(timing.fixed(ms))
        report = choosers[state.turn].search(state, turn)
        reports[state.turn].append(report)
        leads = [*leads[1 - CLEAR_PLIES :], -report.score if state.turn else report.score]
        if len(leads) == CLEAR_PLIES and (min(leads) >= CLEAR_LEAD or max(leads) <= -CLEAR_LEAD):
            return float(leads[0] > 0)
        moves.append(report.move)
        state = state.play(report.move)
    return (1 + state.utility(0)) / 2 if state.is_over() else 0.5


def chess(threads: int, matches: int, ms: float) -> None:
    many, one = (MoveChooser(parse_bot(f"search,threads={count}")) for count in (threads, 1))
    results, pairs, of_many, of_one = Counter(), Counter(), [], []
    for line in suite_lines("chess/8moves_v3_500.epd")[: matches // 2]:
        opening = load_game("chess").read_position(line).start
        as_white = first_seats_points(opening, [many, one], ms, [of_many, of_one])
        as_black = 1 - first_seats_points(opening, [one, many], ms, [of_one, of_many])
        results.update([as_white, as_black])
        pairs[round(2 * (as_white + as_black))] += 1
    stats = pair_stats([pairs[half_points] for half_points in range(5)])
    print(f"chess, {threads} threads against 1 at {ms:g} ms: {results[1]} won, {results[0.5]} drawn, {results[0]} lost")
    if stats.elo_error is not None:
        print(f"Elo {stats.elo:+.0f} ± {stats.elo_error:.0f}")
    for count, reports in ((threads, of_many), (1, of_one)):
        unproved = [each for each in reports if not each.proved]
        nodes, depth, spent_ms = (sum(vars(each)[name] for each in unproved) for name in ("nodes", "depth", "ms"))
        means = f"{nodes / len(unproved):,.0f} nodes, depth {depth / len(unproved):.2f}"
        print(f"threads={count}: a move has {means}, {spent_ms / len(unproved):.1f} ms")


def connect4(threads: int, positions: int) -> None:
    """The two solvers take turns, so that a change in the machine's speed falls on both."""
    game = load_game("connect4")
    solvers = {count: Solver(game.initial, SOLVE_MIB, team=team_of(count, SOLVE_MIB)) for count in (1, threads)}
    nodes, seconds = Counter(), Counter()
    for line in suite_lines("connect4/Test_L1_R3")[:positions]:
        moves, score = line.split()
        for count, solver in solvers.items():
            started_s = time.perf_counter()
            solution = solver.solve(game.read_position(moves).state)
            seconds[count] += time.perf_counter() - started_s
            nodes[count] += solution.nodes
            if solution.score != int(score):
                sys.exit(f"{moves} has the score {score}, and threads={count} found {solution.score}")
    for count in solvers:
        print(f"threads={count}: {nodes[count]:,} nodes in {seconds[count]:.1f} s")
    print(f"Test_L1_R3, the first {positions}: all right, and {seconds[1] / seconds[threads]:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure what more threads gain over one.")
    parser.add_argument("game", choices=["chess", "connect4"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--matches", type=int, default=200, help="of chess; each opening is played from both seats")
    parser.add_argument("--ms", type=float, default=16, help="for a move of chess")
    parser.add_argument("--positions", type=int, default=30, help="of Connect Four")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.matches, arguments.positions + 1) < 2:
        parser.error("it needs at least 2 threads, 2 matches and 1 position")
    if arguments.game == "chess":
        chess(arguments.threads, arguments.matches, arguments.ms)
    else:
        connect4(arguments.threads, arguments.positions)


if __name__ == "__main__":
    main()
