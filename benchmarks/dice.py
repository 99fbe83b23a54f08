"""The strength of the search in the example games with chance: Ur against random play, and 2048."""

import argparse
from collections import Counter
from pathlib import Path

from plyhall.bots.selfplay.runner import play_matches
from plyhall.bots.spec import parse_bot
from plyhall.games import add_game

EXAMPLES = Path(__file__).parent.parent / "examples"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", choices=["ur", "2048"])
parser.add_argument("--matches", type=int, default=10)
parser.add_argument("--ms", type=int, default=100)
parser.add_argument("--bot", default="search")
arguments = parser.parse_args()
game = add_game(f"{EXAMPLES / arguments.game}.py")
bots = [parse_bot(arguments.bot), *[parse_bot("random")] * (game.seats - 1)]
played = play_matches(game, bots, ms=arguments.ms, matches=arguments.matches, most_plies=100_000)
results = Counter(each.utilities[each.fixture.seating.index(0)] for each in played)
for utility, count in sorted(results.items(), reverse=True):
    print(f"utility {utility}: {count} of {arguments.matches} matches")
