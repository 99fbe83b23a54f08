"""The library's regular expressions are plain Python, so they can be compared with `re` without being translated."""

import random
import re
import warnings

from plyhall.games.native.library import patterns

PIECES = ["a", "b", "-", ".", "\\d", "\\W", "\\.", "[ab]", "[^a]", "[a-c1]", "[]-]", "^", "$", "|", "\\1", "\\b"]
BRACKETS = ["(", "(?P<it>", "(?:", "(?=", "(?!", "(?<=", "(?<!"]
COUNTS = ["", "", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{1,}", "*+"]


class Refused(Exception):
    pass


def require(holds):
    if not holds:
        raise Refused


def random_pattern(rng, depth=2):
    def atom():
        is_bracket = depth and rng.random() < 0.25
        return f"{rng.choice(BRACKETS)}{random_pattern(rng, depth - 1)})" if is_bracket else rng.choice(PIECES)

    return "".join(atom() + rng.choice(COUNTS) for _ in range(rng.randint(1, 3)))


def outcome(function, pattern, text):
    found = function(pattern, text)
    return found if found is None or isinstance(found, list) else (found.span(), found.groups())


def test_a_random_pattern_matches_as_in_python_or_is_handed_back(monkeypatch):
    monkeypatch.setattr(patterns, "builtin_require", require)
    warnings.simplefilter("ignore", FutureWarning)
    rng, matched = random.Random(0), 0
    for _ in range(6000):
        pattern, text = random_pattern(rng), "".join(rng.choices("aab1-.\n", k=rng.randrange(7)))
        name = rng.choice(["search", "match", "fullmatch", "findall", "split"])
        try:
            ours = outcome(getattr(patterns, f"re_{name}"), pattern, text)
        except Refused:
            continue
        assert ours == outcome(getattr(re, name), pattern, text), (name, pattern, text)
        matched += bool(ours)
    assert matched > 600
