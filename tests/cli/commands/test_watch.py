"""plyhall watch"""

import json
import signal
from asyncio import to_thread

import aiomqtt
import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.cli.watch.matches import Gone, Matches, State, fields_of
from plyhall.cli.watch.screen import Board, line
from plyhall.games import add_game
from plyhall.protocol.mqtt import Broker
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support import needs
from tests.support.brokers import start_mosquitto
from tests.support.commands import free_port, plyhall
from tests.support.wire import Wire, play, start_match

TURN = {"match": "m", "turn": 0, "legal": [], "clocks_ms": [60_000, 61_000], "ticking": False}
RESULT = dict.fromkeys(("scores", "utilities", "reason", "detail", "at_fault"))


def state(played, /, **changes):
    terms = {"game": "connect4", "players": ["ann", "bob"], "seat": None, "time": None, "start": None, "server": "main"}
    rest = {"moves": list(played), "ply": len(played), "draw_offers": [], "may_abort": False}
    return {"type": "state", **TURN, **terms, **rest, **RESULT} | changes


def moved(ply, move):
    return {"type": "moved", **TURN, "ply": ply, "move": move}


def ended(ply):
    return {"type": "ended", "match": "m", "ply": ply} | RESULT | {"reason": "resigned", "detail": "bob resigned."}


def hear(matches, fields):
    return matches.hear("matches/m", msgpack.packb(fields))


def test_a_gap_waits_for_the_state_and_repeats_are_silent():
    matches = Matches()
    feed = [moved(1, "1"), state("1"), moved(1, "1"), moved(3, "3"), state("123"), state("12"), moved(4, "4")]
    feed += [state("1234"), ended(4), ended(4), state("123")]
    told = [(news.type, news.ply) for fields in feed if (news := hear(matches, fields))]
    assert told == [("state", 1), ("state", 3), ("moved", 4), ("ended", 4)]
    assert matches.hear("matches/m/state", b"") is None


def test_a_match_that_ended_unheard_is_gone_but_not_while_its_server_is_offline():
    matches = Matches()
    hear(matches, state("1"))
    assert matches.hear("matches/m/state", b"") == Gone(match="m")

    hear(matches, state("1"))
    matches.doubt()
    matches.hear("servers/other/status", b"online")
    matches.hear("servers/main/status", b"offline")
    assert matches.settle() == []
    matches.hear("servers/main/status", b"online")
    assert matches.settle() == [Gone(match="m")]


@pytest.mark.parametrize(
    "payload",
    [
        b"\xc1",
        b"\xdc\xff\xff" * 5_000,
        b"\x91" * 5_000 + b"\x01",
        *map(
            msgpack.packb,
            [
                [1],
                state("1", type=[]),
                state("1", match="another"),
                state("1", ply=7),
                state("1", turn=2),
                state("1", clocks_ms=[1]),
                state("1", scores=[float("nan"), 0]),
                state("1", detail="x" * (1 << 20)),
            ],
        ),
    ],
    ids=lambda payload: f"{len(payload)}-bytes",
)
def test_a_payload_that_no_server_would_send_is_refused(payload):
    with pytest.raises(ValueError):
        Matches().hear("matches/m", payload)


WORDS = st.sampled_from(["\x1b[2J", "[bold]", "chess", "othello", "dotsandboxes,rows=99", "nim.py", "4", "e2e4"])
ATOMS = st.none() | st.integers(-2, 3) | st.just(2**64 - 1) | st.floats() | st.binary(max_size=2) | WORDS
VALUES = ATOMS | st.lists(ATOMS, min_size=1, max_size=2) | st.dictionaries(st.just("move_ms"), ATOMS)


@given(st.sampled_from([state("44"), moved(2, "4"), ended(5)]), st.data())
def test_no_field_of_a_payload_can_crash_the_screen_or_reach_the_terminal_raw(fields, data):
    matches, board = Matches(), Board([])
    board.show(hear(matches, state("4")))
    try:
        news = hear(matches, fields | {data.draw(st.sampled_from(sorted(fields))): data.draw(VALUES)})
    except ValueError:
        return
    if news is not None:
        board.end(news) if news.type == "ended" else board.show(matches.running["m"])
        json.dumps(fields_of(news), allow_nan=False)
        assert "\x1b" not in line(news) + board.text().plain


def test_the_board_needs_the_rules_and_writes_moves_as_people_do():
    def shown(games, played, **changes):
        board = Board(games)
        board.show(State(**state(played, **changes)))
        return board.text().plain

    assert "1. e4  2. Nf6" in shown([], ["e2e4", "g8f6"], game="chess")
    assert "move 1 is not legal" in shown([], "9")
    nim = add_game(str(needs.ROOT / "examples" / "nim.py"))
    assert "add --game nim.py" in shown([], "", game="nim")
    assert "no board" not in shown([nim], "", game="nim")
    assert "no board" in shown([nim], "", game="nim,heaps=1000000000")


async def test_watchers_start_late_and_follow_a_match_through_a_restart_of_the_broker(background, database):
    port = free_port()
    broker, url = start_mosquitto(background, port), f"mqtt://127.0.0.1:{port}"
    async with run_server(Settings(database, port=0, broker=Broker("127.0.0.1", port, "plyhall", "main"))) as server:
        players = [await Wire.join(server.url, name) for name in ("ann", "bob")]
        match = await start_match(*players)
        await play(match, players, "12")
        board, lines, as_json, lost = (
            background("watch", "--mqtt", url, *more) for more in ([match], [], [match.upper(), "--json"], ["nosuch"])
        )

        async def all_show(ply):
            for watcher, pattern in (
                (board, rf"{ply}\. \d"),
                (lines, rf"{match}.* {ply}\. \d"),
                (as_json, f'y": {ply}'),
            ):
                await to_thread(watcher.wait_for, pattern)

        await all_show(2)
        broker.stop(signal.SIGKILL)
        await to_thread(lines.wait_for, "has gone away")
        await play(match, players, "12", first_ply=2)
        start_mosquitto(background, port)
        await all_show(4)

        async with aiomqtt.Client("127.0.0.1", port) as stranger:
            await stranger.publish(f"plyhall/matches/{match}", b"\xc1", qos=1)
        await play(match, players, "121", first_ply=4)
        assert [await to_thread(each.process.wait, 20) for each in (board, as_json, lost)] == [0, 0, 1]

    detail = (await players[0].expect("ended"))["detail"]
    assert "1. 1  2. 2  3. 1  4. 2  5. 1  6. 2  7. 1\n" + detail in board.output()
    assert "no board" not in board.output()
    assert "Skipping messages" in board.output()
    assert "no match nosuch is running" in lost.output()
    told = [json.loads(each) for each in as_json.output().splitlines() if each.startswith("{")]
    assert [(each["type"], each["ply"]) for each in told[-3:]] == [("moved", 6), ("moved", 7), ("ended", 7)]
    lines.wait_for(f"(?s)connect4, no clock: ann v bob.*{match}  {detail}.*main is offline")
    assert lines.stop() == 0
    assert not [each for each in (board, lines, as_json, lost) if "Traceback" in each.output()]


def test_a_broker_that_is_not_there_is_an_error():
    assert "connection refused" in plyhall("watch", "--mqtt", f"mqtt://127.0.0.1:{free_port()}", code=1).stderr
