"""What `plyhall watch` makes of the feed's messages, with no broker."""

import json

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.cli.watch.matches import FeedState, Gone, LiveMatches, fields_of
from plyhall.cli.watch.screen import MatchBoard, news_line
from plyhall.games import add_game
from tests.support import needs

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
    return matches.receive("matches/m", msgpack.packb(fields))


def test_a_gap_waits_for_the_state_and_repeats_are_silent():
    matches = LiveMatches()
    feed = [moved(1, "1"), state("1"), moved(1, "1"), moved(3, "3"), state("123"), state("12"), moved(4, "4")]
    feed += [state("1234"), ended(4), ended(4), state("123")]
    told = [(news.type, news.ply) for fields in feed if (news := hear(matches, fields))]
    assert told == [("state", 1), ("state", 3), ("moved", 4), ("ended", 4)]
    assert matches.receive("matches/m/state", b"") is None


def test_a_takeback_is_followed_and_a_repeat_from_before_it_is_silent():
    matches = LiveMatches()
    feed = [state("123"), state("1", takebacks=1), state("123"), moved(2, "7")]
    assert [news.ply for fields in feed if (news := hear(matches, fields))] == [3, 1, 2]
    assert matches.running["m"].moves == ["1", "7"]


def test_a_match_that_ended_unheard_is_gone_but_not_while_its_server_is_offline():
    matches = LiveMatches()
    hear(matches, state("1"))
    assert matches.receive("matches/m/state", b"") == Gone(match="m")

    hear(matches, state("1"))
    matches.mark_unconfirmed()
    matches.receive("servers/other/status", b"online")
    matches.receive("servers/main/status", b"offline")
    assert matches.drop_unconfirmed() == []
    matches.receive("servers/main/status", b"online")
    assert matches.drop_unconfirmed() == [Gone(match="m")]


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
        LiveMatches().receive("matches/m", payload)


WORDS = st.sampled_from(["\x1b[2J", "[bold]", "chess", "othello", "dotsandboxes,rows=99", "nim.py", "4", "e2e4"])
ATOMS = st.none() | st.integers(-2, 3) | st.just(2**64 - 1) | st.floats() | st.binary(max_size=2) | WORDS
VALUES = ATOMS | st.lists(ATOMS, min_size=1, max_size=2) | st.dictionaries(st.just("move_ms"), ATOMS)


@given(st.sampled_from([state("44"), moved(2, "4"), ended(5)]), st.data())
def test_no_field_of_a_payload_can_crash_the_screen_or_reach_the_terminal_raw(fields, data):
    matches, board = LiveMatches(), MatchBoard([])
    board.show(hear(matches, state("4")))
    try:
        news = hear(matches, fields | {data.draw(st.sampled_from(sorted(fields))): data.draw(VALUES)})
    except ValueError:
        return
    if news is not None:
        if news.type == "ended":
            board.end(news)
        else:
            board.show(matches.running["m"])
        json.dumps(fields_of(news), allow_nan=False)
        assert "\x1b" not in news_line(news) + board.text().plain


def test_the_board_needs_the_rules_and_writes_moves_as_people_do():
    def shown(games, played, **changes):
        board = MatchBoard(games)
        board.show(FeedState(**state(played, **changes)))
        return board.text().plain

    assert "1. e4  2. Nf6" in shown([], ["e2e4", "g8f6"], game="chess")
    assert "no board, since move 1: '9' is not legal" in shown([], "9")
    nim = add_game(str(needs.ROOT / "examples" / "nim.py"))
    assert "add --game nim.py" in shown([], "", game="nim")
    assert "no board" not in shown([nim], "", game="nim")
    assert "no board" in shown([nim], "", game="nim,heaps=1000000000")


def test_the_board_starts_again_when_a_state_does_not_go_on_from_the_last():
    board = MatchBoard([])
    for played in ("44", "123"):
        board.show(FeedState(**state(played)))
    assert board.text().plain.endswith("1. 1  2. 2  3. 3")


def test_an_outcome_is_shown_as_a_roll():
    matches, board = LiveMatches(), MatchBoard([])
    begun = hear(matches, state("34", game="dice", rolls=[0]))
    rolled = hear(matches, moved(3, "6") | {"chance": True})
    board.show(matches.running["m"])
    assert news_line(begun).endswith("1. rolls 3  2. 4")
    assert news_line(rolled) == "m  3. rolls 6"
    assert board.text().plain.endswith("1. rolls 3  2. 4  3. rolls 6")
    assert fields_of(rolled)["chance"]
    assert not fields_of(hear(matches, moved(4, "1"))).keys() & {"chance", "rolling"}
