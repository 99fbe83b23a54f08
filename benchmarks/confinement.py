"""What confinement costs a bot: how much later it is ready, and how fast it searches.

    python benchmarks/confinement.py [ROUNDS]

Each of ROUNDS (11) rounds measures a confined bot and then a trusted one, or the other way round. It shows the medians.
Run it on an idle machine.
"""

import asyncio
import multiprocessing
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.spec import BadBot, parse_bot
from plyhall.bots.turn import Turn
from plyhall.games import load_game
from plyhall.processes.sandbox import why_unavailable

EVALUATES = "def evaluate(state, seat):\n    return len(state.moves()) * (1 if state.turn == seat else -1)\n"


async def start_and_search(bot: str, game: str | None) -> float:
    """The milliseconds until it is ready, or with a game, its thousands of nodes a second."""
    pool = ThinkerPool(parse_bot(bot))
    started_s = time.perf_counter()
    async with pool:
        if game is None:
            return 1000 * (time.perf_counter() - started_s)
        turn = Turn("match", game, None, [], list(load_game(game).start().moves()), 0)
        started_s = time.perf_counter()
        answer = await pool.think("match", lambda _: turn)
        return answer.info["nodes"] / (time.perf_counter() - started_s) / 1000


def start_ms(bot: str) -> float:
    return asyncio.run(start_and_search(bot, None))


def first_start_ms(bot: str) -> float:
    """A host's first start also tries the kernel and compiles the filter."""
    with multiprocessing.get_context("spawn").Pool(1) as fresh_host:
        return fresh_host.apply(start_ms, [bot])


def speed_at(game: str) -> Callable[[str], float]:
    return lambda bot: asyncio.run(start_and_search(bot, game))


def compare(label: str, measure: Callable[[str], float], bot: str, rounds: int) -> None:
    figures: dict[str, list[float]] = {"off": [], "on": []}
    for number in range(rounds):
        for trust in sorted(figures, reverse=number % 2 == 1):
            figures[trust].append(measure(f"{bot},trust={trust}"))
    confined, trusted = map(statistics.median, figures.values())
    print(
        f"{label:<36}{confined:>9.1f}{trusted:>9.1f}{confined - trusted:>+11.1f}{confined / trusted:>7.2f}", flush=True
    )


def main() -> None:
    if why := why_unavailable():
        sys.exit(why)
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 11
    print(f"{'':<36}{'confined':>9}{'trusted':>9}{'difference':>11}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mine.py").write_text(EVALUATES)
        bots = {
            "a file": (f"{folder}/mine.py,nodes=200000", "othello"),
            "Stockfish": ("uci:stockfish,nodes=150000", "chess"),
        }
        for name, (bot, game) in bots.items():
            try:
                parse_bot(bot)
            except BadBot as error:
                print(f"{name} is left out: {error}")
                continue
            compare(f"{name}: a host's first start, ms", first_start_ms, bot, rounds)
            compare(f"{name}: a later start, ms", start_ms, bot, rounds)
            compare(f"{name}: 1000 nodes a second", speed_at(game), bot, rounds)


if __name__ == "__main__":
    main()
