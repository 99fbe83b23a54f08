import asyncio
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.commands import PLYHALL, alive, plyhall, plyhall_json, wait_until
from tests.support.relay import Relay
from tests.support.wire import Wire

pytestmark = pytest.mark.slow

EVERY_COLUMN = "1\n2\n3\n4\n5\n6\n7\n" * 30
FIRST_MOVE = "def choose(state, clock):\n    return state.moves()[0]\n"


@pytest.mark.parametrize("with_serve", [False, True])
def test_a_whole_match_against_a_house_bot(serve, with_serve):
    if with_serve:
        serve()
    done = plyhall("play", "connect4", input=EVERY_COLUMN)
    (match,) = plyhall_json("matches")
    assert (match["players"][1], match["reason"]) == ("house-3", "rules")
    assert match["detail"] in done.stdout


def test_typing_is_read_generously_and_a_mistake_only_asks_again():
    Path("first.py").write_text(FIRST_MOVE)
    arguments = ["--against", "first.py", "--seat", 1, "--position", "f3 e5 g4", "--name", "Zoë", "--clock", "5m+3s"]
    for _ in range(2):
        done = plyhall("play", "chess", *arguments, input="Qh5\n\nmoves\n qh4 \r\n")
        assert re.search("'Qh5' is not legal; the legal moves are .*Nc6", done.stdout)
        assert re.search("The legal moves are .*Qh4#", done.stdout)
        assert re.search(r"(?s)\n1 R N B K Q B N R\n.*\n  h g f e d c b a\n", done.stdout)
        assert "Black wins: checkmate. You won!" in done.stdout


def test_an_engine_can_be_the_opponent():
    done = plyhall("play", "chess", "--against", f"uci:{needs.program('stockfish')},depth=4", input="f3\nresign\n")
    assert re.search(r"Black played \w+", done.stdout)
    assert "resigned. You lost." in done.stdout


def test_two_people_meet_by_name(serve, background):
    serve("--no-house-bots")
    assert "no player named 'ann' is online" in plyhall("play", "tictactoe", "--against", "ann", code=1).stderr
    ann = background("play", "tictactoe", "--wait", "--name", "ann")
    ann.wait_for("Waiting")
    for line in ("a2", "draw"):
        ann.type(line)
    bob = background("play", "tictactoe", "--against", "ann")
    for line in ("a1", "b2"):
        bob.type(line)
    bob.wait_for("ann offers a draw")
    ann.type("c3")
    bob.type("draw")
    assert (ann.process.wait(20), bob.process.wait(20)) == (0, 0)
    assert "Draw by agreement" in ann.output()


def test_after_a_crash_the_same_command_goes_on_while_another_starts_afresh_and_ctrl_c_resigns(background):
    for how, options in ((signal.SIGKILL, []), (signal.SIGKILL, []), (signal.SIGINT, ["--move-time=1m"])):
        game = background("play", "connect4", "--against", "search,depth=2", *options)
        game.type("4")
        game.wait_for(r"(?s)Red played 4.*Yellow played")
        family = game.family()
        game.stop(how)
        wait_until(lambda family=family: not alive(family))
    outcomes = [(match["reason"], match["moves"][::2]) for match in plyhall_json("matches")]
    assert outcomes == [("resigned", ["4"]), (None, ["4", "4"])]


def test_a_hint_an_undo_and_a_match_that_is_left_and_taken_up_again():
    Path("first.py").write_text(FIRST_MOVE)
    command = "play", "connect4", "--against", "first.py"
    first = plyhall(*command, input="7\n7\n7\nquit\n\nundo\n6\nundo\n7\nhint\nquit\nleave\n")
    for words in ("The match goes on.", "The move is taken back.", "Try 7."):
        assert words in first.stdout
    assert "The same command goes on with this match" in first.stderr
    assert "You won!" in plyhall(*command, input="7\n").stdout
    assert [match["moves"] for match in plyhall_json("matches")] == [[*"7171717"]]


async def test_against_a_bot_that_knows_no_takebacks_undo_starts_another_match(server, join, background):
    bot = await join("old", bot=True)
    game = background("play", "connect4", "--against", "old", "--server", server.url)
    for line in ("4", "undo", "7"):
        game.type(line)
    await bot.ask("accept", challenge=(await bot.expect("challenged"))["challenge"])
    first = (await bot.expect("moved", move="4"))["match"]
    await bot.ask("move", match=first, ply=1, move="1")
    await bot.expect("ended", match=first, reason="aborted")
    await bot.ask("accept", challenge=(await bot.expect("challenged"))["challenge"])
    assert (await bot.expect("moved", move="7", ply=1))["match"] != first


async def test_play_goes_on_after_the_server_is_killed_before_it_has_told_of_a_takeback(serve, background):
    server, as_bot = serve("--no-house-bots"), {"bot": True, "takebacks": True}
    bot = await Wire.join(server.url, "bot", **as_bot)
    async with Relay(server.url) as relay:
        game = background("play", "tictactoe", "--against", "bot", "--server", relay.url)
        game.type("a1")
        await bot.ask("accept", challenge=(await bot.expect("challenged"))["challenge"])
        match = (await bot.expect("moved", move="a1"))["match"]
        await bot.ask("move", match=match, ply=1, move="b2")
        await asyncio.to_thread(game.wait_for, "played b2")
        relay.silence(to_server=False)
        game.type("undo")
        await bot.expect("state", takebacks=1)
        server.stop(signal.SIGKILL)
        bot = await Wire.join(serve("--no-house-bots", port=server.port).url, "bot", **as_bot)
        relay.cut()
        game.type("c3")
        await bot.expect("moved", move="c3", ply=1)
        assert (await bot.ask("move", match=match, ply=1, move="b2", takebacks=0))["code"] == "stale_ply"
        assert "The move is taken back." in game.output()


def test_a_name_taken_without_a_server_is_still_ones_own_with_one(serve):
    as_ann = "play", "connect4", "--against", "random", "--name", "ann"
    plyhall(*as_ann, input="resign\n")
    plyhall(*as_ann, "--server", serve("--no-house-bots").url, input="resign\n")
    assert len(plyhall_json("matches", "--player", "ann")) == 2


@pytest.fixture
def terminal(tmp_path_factory):
    """A real terminal: `run` a command in it, `press` keys, and wait to `see` a pattern."""
    base = [needs.program("tmux"), "-u", "-f", "/dev/null", "-S", tmp_path_factory.mktemp("t") / "s"]

    class Terminal:
        def tmux(self, *arguments):
            return subprocess.run([*base, *arguments], capture_output=True, text=True).stdout

        def run(self, *arguments):
            self.tmux(
                "new-session", "-d", "-x", "80", "-y", "24", shlex.join([PLYHALL, *arguments]) + "; echo end; cat"
            )

        def press(self, *keys):
            self.tmux("send-keys", *keys)

        def see(self, pattern, *flags):
            return wait_until(lambda: re.search(pattern, self.tmux("capture-pane", "-p", *flags)))

    yield Terminal()
    Terminal().tmux("kill-server")


def test_on_a_terminal_the_board_has_colour_and_the_clock_runs_while_one_types(terminal):
    terminal.run("play", "connect4", "--against", "random", "--clock", "1m+0s")
    terminal.see("Your move")
    terminal.press("4", "Enter")
    terminal.see(r"Yellow played \d\.\nYour move")
    terminal.see(r"\x1b\[31mX", "-e")
    terminal.press("res")
    shown = terminal.see(r"(?s)> Red +(\S+) .*: res\n")[1]
    terminal.see(rf"(?s)> Red +(?!{shown})0:\d\d .*: res\n")
    terminal.press("ign", "Enter")
    terminal.see("You lost")


def test_a_replay_steps_forward_and_back(terminal):
    Path("first.py").write_text(FIRST_MOVE)
    plyhall("play", "connect4", "--against", "first.py", input="7\n" * 4)
    match = plyhall_json("matches")[0]["match"]
    plyhall("review", match)
    assert re.search(r"6\. 1\?\?  Blunder.* 7 ", plyhall("replay", match).stdout)
    terminal.run("replay", match)
    terminal.see("Ply 0 of 7")
    for keys, seen in [
        (["Right"], r"(?s)\. \. \. \. \. \. X\n 1 2.*Ply 1 of 7"),
        (["End"], "Red wins: four in a row\nPly 7 of 7"),
        (["Left"], r"(?s)1\?\? .*Blunder.*Ply 6 of 7"),
        (["Home"], "Ply 0 of 7"),
        (["q"], "^end"),
    ]:
        terminal.press(*keys)
        terminal.see(seen)


def test_a_takeback_between_people_is_asked_for_and_agreed_to(terminal, serve, background):
    serve("--no-house-bots")
    terminal.run("play", "tictactoe", "--wait", "--name", "ann")
    terminal.see("Waiting")
    bob = background("play", "tictactoe", "--against", "ann")
    bob.type("a1")
    terminal.see("Your move")
    terminal.press("b2", "Enter", "undo", "Enter")
    bob.wait_for("ann asks to take back b2. Type `undo` to agree")
    bob.type("undo")
    terminal.see("The move is taken back.\nYour move")
    terminal.press("c3", "Enter")
    bob.type("resign")
    terminal.see("You won")
    assert plyhall_json("matches")[0]["moves"] == ["a1", "c3"]


def test_the_next_skill_is_suggested_and_is_then_the_default_opponent():
    lost = plyhall("play", "connect4", "--against", "house-skill-20", input="4\nresign\n")
    assert "try skill 19 of 30 next: --against house-skill-19" in lost.stderr
    lost_again = plyhall("play", "connect4", input="4\nresign\n")
    assert "--against house-skill-17" in lost_again.stderr
    assert [match["players"][1] for match in plyhall_json("matches")] == ["house-skill-19", "house-skill-20"]
