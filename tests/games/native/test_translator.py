"""Corners of Python in which a translation could easily differ, and the limits of one call."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from plyhall.games import State
from plyhall.games.native.building import build
from plyhall.games.native.errors import NotTranslated
from plyhall.games.native.translator.emit.unit import Options
from tests.games.native.fuzzing.trial import SETTINGS, Program, Verdict, try_programs

pytestmark = pytest.mark.slow

INPUTS = [(3, 4, "abc", None, (1, 2, 3))]


def caught(statement, error="ZeroDivisionError"):
    return f"try:\n    {statement}\nexcept {error}:\n    return 'caught'"


def with_class(body, *members, header="class Helper:"):
    return Program(body, "\n    ".join([header, *members]))


# Each of these must give CPython's value.
TRANSLATED = {
    "a folded set": "return {1 + 8, 1, 17, 25, 2 * 20}, [x for x in {-1 + 9, 0, 16}]",
    "equal folded sets": "return {1, 9, 17, 33}, {33, 17, 9, 1}, [x for x in {17, 33, 1, 9}]",
    "a yield from a set": "def f():\n    yield from {8, 0, 16, 24, 32, 1}\nreturn list(f())",
    "a set that changes after its star": "s = {1, 2}\nreturn [*s, s.pop()], {*s, s.pop()}",
    "a dict that changes after its stars": "d = {1: 2}\nreturn {**d, 3: d.pop(1)}, d",
    "a name that a starred generator changes": (
        "def f():\n    nonlocal n\n    n = 9\n    yield 1\ng = f()\nreturn [*g, n]"
    ),
    "an IntEnum of 0 in a set": "return {Rank.NONE, Rank.HIGH, 0}",
    "digits given by an IntEnum": "return round(1.26, Rank.LOW)",
    "a Counter of a dict": "return Counter({1: True, 2: 'a'})",
    "a parameter named cls": Program("return helper(1), helper(2)", "def helper(cls): return cls"),
    "a generator in *args": Program(
        "return list(helper(x for x in row))", "def helper(*parts):\n    yield list(parts[0]), list(parts[0])"
    ),
    "unpacking too much": "i = iter(WORD)\ntry:\n    a, b = (x for x in i)\nexcept ValueError:\n    return list(i)",
    "the arguments of raise": "xs = [1]\ntry:\n    raise ValueError(xs.pop())\nexcept ValueError:\n    return xs",
    "the message of assert": caught("assert n < 0, 1 // 0"),
    "groupby of a shared iterator": "it = iter([1, 1, 2, 3])\nnext(itertools.groupby(it))\nreturn list(it)",
    "groupby without end": "return next(itertools.groupby(itertools.repeat(1)))[0]",
    "a negative repeat": caught("itertools.product(row, repeat=-1)", "ValueError"),
    "a negative size": caught("itertools.combinations(row, -1)", "ValueError"),
    "a list that is being sorted": "xs = [2, 2, 1]\nxs.sort(key=lambda x: xs.count(x))\nreturn xs",
    "a reversed dict that changes": "d = {1: 1, 2: 2}\nit = reversed(d.values())\nd[1] = 5\nreturn list(it)",
    "an __init__ that two classes share": Program("return Vector(1).x, Helper(2).x", "class Helper(Vector): pass"),
    "equal keys of a cached function": "@cache\ndef f(x):\n    return x\nreturn f(1), f(True), f(1.0)",
    "a field that is never set": with_class(
        "return [Helper().x]", "x: int = 5", header="@dataclass(init=False)\nclass Helper:"
    ),
    "an import in a function": "from math import floor as down\nimport operator as op\nreturn down(2.5), op.neg(n)",
    "a union of many": "return frozenset({8}).union(*[{16, 0}, [24, 32], ODDS]), {1}.union(row, [9], [17])",
    "hash": "return hash(row), hash(WORD), hash((None, -1, 2.5))",
    "a map of three": "return list(map(lambda a, b, c: a + b * c, row, PRIMES, row))",
    "a getter": "return list(map(operator.attrgetter('value'), Rank))",
    "an enum by name, and as a text": "return Rank['HIGH'].value, f'{Rank.LOW}'",
    "more methods of texts": (
        "return 'a1b c-d'.title(), ' '.isspace(), WORD.rindex('t'), WORD.translate(str.maketrans('te', 'xy'))"
    ),
    "a deque that turns": "d = deque(PRIMES)\nd.rotate(-8)\nreturn list(d)",
    "a global dict of answers": Program(
        "return [helper(n + k) for k in (0, 1, 0)], helper(n) is helper(n)",
        "TABLE = {0: []}\ndef helper(k):\n    if k not in TABLE: TABLE[k] = [k, WORD * 2]\n    return TABLE[k]",
    ),
    "fields as a dict": Program(
        "return asdict(Helper(row)), astuple(Helper(frozenset(ODDS)))",
        "from dataclasses import asdict, astuple\n@dataclass\nclass Helper:\n    x: tuple",
    ),
    "special methods as values": "return list(filter(ODDS.__contains__, row)), list(map(PRIMES.__getitem__, row))",
    "patterns": Program(
        "return TABLE.search(WORD).span(1), re.findall(r'(\\w)(e|o)', WORD), re.fullmatch('a', WORD)",
        "import re\nTABLE = re.compile(r'(?<!a )(t\\w+?)t$')",
    ),
    "many sets": "return ODDS.difference([1], {3, 5}, PRIMES), set(ODDS).intersection(range(30), PRIMES)",
    "keys as a set": "k = SQUARES.keys()\nreturn k & ODDS, k & set(ODDS), k & {9, 1, 8}, k - ODDS, k | NAMES.keys()",
    "counters": "a, b = Counter(WORD), Counter('zebra tt')\nreturn a + b, a - b, b - a",
    "a dict with more": "return dict(NAMES, a=5, c=6)",
    "texts in parts": (
        "return [WORD.center(k, '*') for k in range(12, 18)], 'ab'.center(5), 'a\\n\\nb\\n'.splitlines(), "
        "'a---b-c'.rsplit('--', 1), '12'.isdecimal()"
    ),
    "complex numbers": (
        "z = complex(n, -2)\nnear = {z + d * k for d in (1, 1j, -1, -1j) for k in (0, 1, 3.5)} | {3, 4.0}\n"
        "return [(w.real, w.imag, abs(w)) for w in near], {3: 'a'}[z + 2j], (z / 2).conjugate().imag, (-z * z).real"
    ),
    "a slice of a range": "r = range(40, 3, -7)\nreturn list(r[:2]), list(r[::-2]), list(r[9:]), r[1:].index(26)",
    "tests of type()": (
        "return [(type(x) == list, type(x) in (int, tuple), type(x) is not dict) for x in (row, [], True, {})]"
    ),
    "fields by name": with_class(
        "return Helper().both()",
        "x: int = 1",
        "y: int = 2",
        "def both(self): return {**vars(self), 'x': 5}, [getattr(self, name) for name in 'yx']",
        header="@dataclass\nclass Helper:",
    ),
    "an operator from the right": with_class("return [2][0] * Helper()", "def __rmul__(self, other): return other + 1"),
    "a partial and a getter": Program(
        "return helper(2), sorted(STEPS, key=TABLE)", "helper = partial(pow, 3)\nTABLE = operator.itemgetter(1)"
    ),
    "distances": "return all(math.hypot(x, y) == math.dist((x, 1), (0, 1 - y)) for x in row for y in PRIMES)",
    "counts taken away": "counts = Counter(WORD)\ncounts.subtract('tz')\ncounts.subtract({'e': 5})\nreturn counts",
    "an attribute that ends in _": Program(
        "return TABLE.from_", "class Helper: from_ = 1\nTABLE = Helper()\nTABLE.from_ = 2"
    ),
}

# Each of these may be handed back, but must not give anything else than CPython does.
NOT_DIFFERENT = {
    "a float that equals a large key": "return {2200000000000000000: 1}.get(2.2e18)",
    "an IntFlag": with_class("return Helper.A | Helper.B", "A = 1", "B = 2", header="class Helper(IntFlag):"),
    "an empty Flag": with_class("return bool(Helper.A)", "A = 0", "B = 1", header="class Helper(Flag):"),
    "an IntEnum with an operator": with_class(
        "return [Helper.A][0] + 1", "A = 1", "def __add__(self, other): return 7", header="class Helper(IntEnum):"
    ),
    "a named tuple with only __lt__": with_class(
        "return Helper(1) > Helper(2)",
        "x: int",
        "def __lt__(self, other): return self.x > other.x",
        header="class Helper(NamedTuple):",
    ),
    "total_ordering": with_class(
        "return Helper() > Helper()", "def __lt__(self, other): return False", header="@total_ordering\nclass Helper:"
    ),
    "a comparison that gives no bool": with_class("return Helper() < 1", "def __lt__(self, other): return 5"),
    "a __bool__ that gives no bool": with_class("return not Helper()", "def __bool__(self): return 5"),
    "a subclass that compares first": Program(
        "return Vector(1) == Helper(1)", "class Helper(Vector):\n    def __eq__(self, other): return False"
    ),
    "an inherited __eq__": with_class(
        "return Helper(1) == Helper(1)", "y: int = 0", header="@dataclass(eq=False, frozen=True)\nclass Helper(Card):"
    ),
    "an inherited __init__": with_class(
        "return Helper(1).x", "def __post_init__(self): object.__setattr__(self, 'x', 2)", header="class Helper(Card):"
    ),
    "an abstract class": with_class("Helper()", "@abstractmethod", "def f(self): pass", header="class Helper(ABC):"),
    "a missing slot": with_class("Helper().y = 1", "__slots__ = ('x',)"),
    "an __eq__ that empties the dict": with_class(
        "d = {}\nd[Helper(d)] = 1\ndel d[Helper(d)]\nreturn len(d)",
        "def __init__(self, d): self.d = d",
        "def __hash__(self): return 1",
        "def __eq__(self, other): return self.d.clear() is None",
    ),
    "a deque that changes in a loop": "q = deque(row)\nfor x in q:\n    q.append(q.popleft())",
    "a deque that grows in a loop": "q = deque(row)\nfor x in q:\n    if x == 1: q.append(5)",
    "a full dict that changes in a loop": (
        "d = dict.fromkeys(range(16))\nfor x in d:\n    if x == 1:\n        del d[0]\n        d[20] = 1"
    ),
    "a full dict that changes in a loop over its items": (
        "d = dict.fromkeys(range(16))\nfor x, _ in d.items():\n    if x == 1:\n        del d[0]\n        d[20] = 1"
    ),
    "a list in a set display": "return [1] in {n, m}",
    "a list as a member": "return 1 in {n, [m]}",
    "a list for a cached function": Program("return helper([1])", "@cache\ndef helper(x): return 1"),
    "most_common of a dict": "return {1: 2}.most_common()",
    "ljust of a list": "return [1].ljust(0, [2])",
    "a long fill": "return t.rjust(5, 'ab')",
    "a method that is not called": "row.append\nreturn 1",
    "a method of another class": "return str.count([1], 1)",
    "a missing method before an error": caught("v.append(1 // 0)"),
    "an unhashable item before an error": caught("set([] if x else 1 // x for x in (1, 0))"),
    "a generator of a number": "g = (x for x in n)\nreturn 1",
    "a set that changes before its generator starts": "s = {1}\ng = (x for x in s)\ns.add(2)\nreturn list(g)",
    "zip of a number": "z = zip(row, n)\ne = enumerate(n)\nreturn 1",
    "map of a number": "z = map(max, row, row, n)\nreturn 1",
    "map after its end": "it = iter(range(9))\nz = map(max, it, row, [1])\nreturn list(z), list(z), next(it)",
    "zip after its end": "it = iter(range(9))\nz = zip(it, [1])\nreturn list(z), list(z), next(it)",
    "StopIteration in a generator": caught("list(next(iter(())) for x in row)", "StopIteration"),
    "the name of an exception": "e = 1\ntry:\n    row[9]\nexcept IndexError as e:\n    return e == 1",
    "min of nothing": caught("min(*[])", "ValueError"),
    "a sum of texts": "return sum([t], '')",
    "isqrt of a float": "return math.isqrt(4.0)",
    "the smallest none of a number": "return heapq.nsmallest(0, n)",
    "the largest none of a number": "return heapq.nlargest(0, n)",
    "a heap in a deque": "heapq.heappush(deque(), 1)",
    "a fraction of a repeat": "return list(itertools.repeat(1, 2.5))",
    "a fraction of an islice": "return list(itertools.islice(row, 1.5))",
    "mixed numbers in a format": "return '{}{0}'.format(1)",
    "an unknown conversion": "return '{!x}'.format(1)",
    "a keyword for a method": "return row.index(2, start=1)",
    "a keyword for a positional parameter": Program("return helper(x=1)", "def helper(x, /): return x"),
    "a keyword twice": "return weighed(1, **{'scale': 1}, **{'scale': 2}), dict(a=1, **{'a': 2})",
}

# Each is bounded, so that it ends even if its limit fails.
LIMITS = {
    "an endless loop": ("while n < 10**8:\n    n += 1", "too many steps"),
    "an endless iterator": ("return sum(itertools.repeat(0, 10**8))", "too many steps"),
    "recursion": (Program("helper(10**6)", "def helper(n): return n and [helper(n - 1)]"), "too deep"),
    "nested generators": ("g = iter(row)\nfor _ in range(5000):\n    g = (x for x in g)\nnext(g)", "too deep"),
    "nested sets": (
        "a = b = frozenset()\nfor _ in range(5000):\n    a, b = frozenset((a,)), frozenset((b,))\nreturn a == b",
        "too deep",
    ),
    "a call with millions of arguments": ("Vector(1)(*[0] * 2_000_000)", "not translated"),
    "a full arena": ("for _ in range(100):\n    t = WORD * 100_000", "too much memory"),
    "a cached value that is too large": (
        Program("return len(helper())", "@cache\ndef helper(): return ['a' * 1_000_000] * 40"),
        "too much memory",
    ),
    "a large number": ("return n ** 200", "too large"),
    "changing a global list": ("PRIMES.append(PRIMES.pop())", "outlives the call"),
    "changing a global dict": ("SQUARES[1] = 2", "outlives the call"),
    "assigning to a global": ("global SIZE\nSIZE = 5", "assigning to a global"),
    "changing a default": (Program("helper()", "def helper(seen=[]): seen.clear()"), "outlives the call"),
    "changing a cached value": ("neighbours(1)[1].add(8)", "outlives the call"),
}


def outcomes_of(cases, options):
    programs = [case if isinstance(case, Program) else Program(case) for case in cases.values()]
    return dict(zip(cases, try_programs(programs, INPUTS, options), strict=True))


@pytest.mark.parametrize("options", SETTINGS[:2], ids=["with guesses", "without"])
def test_the_corners_of_python_give_its_result_or_are_handed_back(options):
    outcomes = outcomes_of(TRANSLATED | NOT_DIFFERENT, options)
    assert {name: each.detail for name, each in outcomes.items() if each.verdict is Verdict.DIFFERENT} == {}
    assert {name: outcomes[name].detail for name in TRANSLATED if outcomes[name].verdict is not Verdict.SAME} == {}


def test_a_call_is_handed_back_at_each_limit():
    cases = {name: case for name, (case, _) in LIMITS.items()} | {"a call after all those": "return [n] * 1000"}
    *stopped, last = outcomes_of(cases, SETTINGS[0]).items()
    assert {name: each.detail for name, each in stopped if LIMITS[name][1] not in each.detail} == {}
    assert last[1].verdict is Verdict.SAME


def test_everyday_idioms_give_the_result_of_python():
    """Each line of the file is the body of a function."""
    lines = Path(__file__).with_name("idioms.txt").read_text(encoding="utf-8").splitlines()
    outcomes = try_programs([Program(line.replace("\\n", "\n")) for line in lines], INPUTS, Options(guesses=False))
    assert [str(each) for each in outcomes if each.verdict is not Verdict.SAME] == []


@dataclass(frozen=True)
class Log(State):
    played: list = field(default_factory=list)

    def moves(self):
        return ["a"][len(self.played) :]

    def play(self, move):
        self.played.append(move)
        return self

    def utility(self, seat):
        return 0


class Opening(Log):
    def play(self, move):
        return Ending([move])


class Ending(Opening):
    pass


@pytest.mark.parametrize(("rules", "why"), [(Log, "outlives the call"), (Opening, "not of the game's own class")])
def test_a_move_may_neither_change_its_state_nor_make_one_of_a_subclass(rules, why):
    with pytest.raises(NotTranslated, match=why):
        build(rules(), rules.evaluate)
