import hashlib
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.bots.spec import BadBot, parse_bot


def test_options_follow_commas():
    spec = parse_bot("Search, depth=4,NAME=shallow one,hash=0")
    assert (spec.kind, spec.depth, spec.name, spec.hash, spec.nodes) == ("search", 4, "shallow one", 0, None)


def test_an_engines_command_keeps_its_arguments_and_its_options_their_case(tmp_path):
    spec = parse_bot(f"uci:{sys.executable} -c 'a, b',dir={tmp_path},option.Skill Level=3,option.Path=x,y")
    assert (spec.path, spec.arguments, spec.folder) == (Path(sys.executable), ("-c", "a, b"), tmp_path)
    assert spec.engine_options == {"Skill Level": "3", "Path": "x,y"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("serach", "is not a bot"),
        ("search,deep=4", "its options are name, depth"),
        ("search,depth=0", "from 1 to 250"),
        ("search,depth=²", "from 1 to 250"),
        ("search,algorithm=mcts", "one of alphabeta, maxn, paranoid"),
        ("random,depth=4", "random has no option depth"),
        ("search,option.Hash=4", "no option option.NAME"),
        ("absent.py", "no file absent.py"),
        ("uci:", "needs a command"),
        ("uci:no-such-engine", "no program 'no-such-engine'"),
        ("uci:'open", "no closing quotation"),
    ],
)
def test_a_wrong_bot_is_explained(text, words):
    with pytest.raises(BadBot, match=words):
        parse_bot(text)


def test_a_version_follows_the_code_and_settings_but_not_the_name_or_line_ends():
    Path("a.py").write_bytes(b"x = 1\n")
    Path("b.py").write_bytes(b"\xef\xbb\xbfx = 1\r\n")
    Path("c.py").write_bytes(b"x = 2\n")
    a, b, c, deeper = (parse_bot(text).version() for text in ("a.py", "b.py,name=z", "c.py", "a.py,depth=9"))
    assert a == b
    assert len({a, c, deeper, parse_bot("a.py,algorithm=paranoid").version()}) == 4


@given(st.lists(st.sampled_from(["search", "uci:", ".py", ",", "=", "depth", "dir", "option.", "~", "'"]) | st.text()))
def test_any_text_is_a_bot_or_a_clear_error(pieces):
    with suppress(BadBot):
        assert parse_bot("".join(pieces)).kind == "search"


def test_stored_versions_stay_as_they_are():
    """A ladder plays a bot's matches again when its version changes."""
    Path("helper.py").write_text("x = 1\n")
    Path("mine.py").write_text("import helper\n")
    code = hashlib.sha256(b"x = 1\n\0import helper\n").hexdigest()[:12]
    assert parse_bot("mine.py,slip=0,memory=99").version() == code
    every = parse_bot("mine.py,algorithm=maxn,slip=5,hash=0,ms=3,nodes=2,depth=1")
    assert every.version() == f"{code},depth=1,nodes=2,ms=3,hash=0,slip=5,algorithm=maxn"
    assert parse_bot("search,book=on,level=2,slip=0").version().endswith(",slip=0,level=2,book=on")


@pytest.mark.parametrize("bot", ["mine.py", f"ugi:{sys.executable} helper.py"])
def test_a_version_follows_an_imported_module_or_an_engines_script_and_nothing_else(bot):
    Path("mine.py").write_text("import os, middle\n")
    Path("middle.py").write_text("from helper import x\n")
    versions = []
    for helper, other in ((1, 1), (1, 2), (2, 2)):
        Path("helper.py").write_text(f"x = {helper}\n")
        Path("other.py").write_text(f"x = {other}\n")
        versions.append(parse_bot(bot).version())
    assert versions[0] == versions[1] != versions[2]
