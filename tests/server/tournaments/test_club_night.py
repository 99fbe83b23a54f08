"""A whole Swiss on a server in a process of its own, which is killed in the middle of a round."""

import asyncio
import signal

from tests.support.tournaments import finished, open_tournament, report_when
from tests.support.wire import Wire, play

NAMES = "ABCDEFGHI"
SIGNS = {(1, 0): ">", (0.5, 0.5): "=", (0, 1): "<"}
# I enters during round 1, and C withdraws during round 3. A lone letter has the bye.
ROUNDS = ["A>E F<B C>G H<D", "B=A D=C E=F G=H I", "A<D C=B I<E F=G H", "D<B H<A E>G I>F"]
# Worked out on paper, round by round. C's opponents count C as 2½, since the round after a withdrawal is a draw to
# them. A bye or a missed round is against a dummy with the player's own points.
STANDINGS = [
    (1, "B", 3, 1 + 2.5 + 2.5 + 2.5, 1 + 1.25 + 1.25 + 2.5),
    (2, "A", 2.5, 2.5 + 3 + 2.5 + 1.5, 2.5 + 1.5 + 0 + 1.5),
    (3, "D", 2.5, 1.5 + 2.5 + 2.5 + 3, 1.5 + 1.25 + 2.5 + 0),
    (4, "E", 2.5, 2.5 + 1 + 2 + 1, 0 + 0.5 + 2 + 1),
    (5, "C", 2, 1 + 2.5 + 3 + 2, 1 + 1.25 + 1.5 + 0),
    (6, "I", 2, 2 + 2 + 2.5 + 1, 0 + 2 + 0 + 1),
    (7, "H", 1.5, 2.5 + 1 + 1.5 + 2.5, 0 + 0.5 + 1.5 + 0),
    (8, "F", 1, 3 + 2.5 + 1 + 2, 0 + 1.25 + 0.5 + 0),
    (9, "G", 1, 2.5 + 1.5 + 1 + 2.5, 0 + 0.75 + 0.5 + 0),
]


async def sign_in(url, names):
    """Every other player is a bot."""
    return {name: await Wire.join(url, name, bot=NAMES.index(name) % 2 == 1) for name in names}


async def begin_round(wires, cup, number):
    """Waits for its matches, and plays two moves in each."""
    report = await report_when(wires["A"], cup, lambda report: len(report["rounds"]) == number)
    matches = {}
    for pairing in report["rounds"][-1]["pairings"]:
        first, second = (wires[name] for name in pairing["players"])
        match = (await first.expect("state", tournament=cup, players=pairing["players"]))["match"]
        await play(match, [first, second], "44")
        matches[match] = pairing["players"]
    return matches


async def decide(wires, match, players):
    """Neighbours in the alphabet draw. Otherwise the earlier wins, unless the two are three apart."""
    earlier, later = sorted(players)
    gap = ord(later) - ord(earlier)
    for name in players if gap == 1 else [earlier if gap == 3 else later]:
        assert (await wires[name].ask("draw" if gap == 1 else "resign", match=match, ply=2))["type"] == "ok"


def written(round):
    words = [SIGNS[tuple(each["scores"])].join(each["players"]) for each in round["pairings"]]
    return " ".join(filter(None, [*words, round["bye"]]))


async def test_a_swiss_with_a_late_entry_a_withdrawal_and_a_killed_server(serve):
    server = await asyncio.to_thread(serve, "--no-house-bots")
    wires = await sign_in(server.url, NAMES[:8])
    cup = await open_tournament(wires["A"], wires.values(), game="connect4", rounds=4, wait_s=600)
    await wires["A"].ask("start_tournament", tournament=cup)
    for number in range(1, 5):
        matches = list((await begin_round(wires, cup, number)).items())
        if number == 1:
            wires |= await sign_in(server.url, "I")
            await wires["I"].ask("join_tournament", tournament=cup)
        elif number == 2:
            await decide(wires, *matches.pop())
            assert server.stop(signal.SIGKILL) == -signal.SIGKILL
            server = await asyncio.to_thread(serve, "--no-house-bots")
            wires = await sign_in(server.url, NAMES)
        elif number == 3:
            await wires["C"].ask("leave_tournament", tournament=cup)
        for match, players in matches:
            await decide(wires, match, players)

    report = await report_when(wires["A"], cup, finished)
    pairings = [each for round in report["rounds"] for each in round["pairings"]]
    assert len({frozenset(each["players"]) for each in pairings}) == len(pairings) == 16
    assert list(map(written, report["rounds"])) == ROUNDS
    columns = ("rank", "name", "points", "buchholz", "sonneborn_berger")
    assert [tuple(row[each] for each in columns) for row in report["standings"]] == STANDINGS
    stored = (await wires["A"].ask("matches"))["records"]
    assert {each["match"]: each["scores"] for each in stored} == {each["match"]: each["scores"] for each in pairings}
