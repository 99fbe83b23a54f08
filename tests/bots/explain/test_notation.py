import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plyhall.bots.explain.notation import read_tree
from plyhall.bots.explain.render.figure import explain
from plyhall.bots.explain.render.page import as_page
from plyhall.bots.explain.render.slide import as_slide
from plyhall.bots.explain.render.text import as_text
from plyhall.bots.explain.tree import CHANCE, MAX, MIN, Algorithm, BadTree

NUMBERS = st.integers(-(10**20), 10**20) | st.floats(allow_nan=False, allow_infinity=False)
TREES = st.one_of(
    st.recursive(leaves, lambda trees: st.lists(trees, min_size=1, max_size=4), max_leaves=12)
    for leaves in (NUMBERS, st.tuples(NUMBERS), st.tuples(NUMBERS, NUMBERS, NUMBERS))
)


def chance_node(weighted):
    return "{" + ", ".join(f"{weight}: {outcome}" for weight, outcome in weighted) + "}"


TREES_WITH_CHANCE = st.recursive(
    NUMBERS.map(str),
    lambda trees: st.one_of(
        st.lists(trees, min_size=1, max_size=3).map(lambda each: f"[{', '.join(each)}]"),
        st.lists(trees, min_size=1, max_size=3).map(lambda each: "{" + ", ".join(each) + "}"),
        st.lists(st.tuples(st.integers(1, 10**20), trees), min_size=1, max_size=3).map(chance_node),
        st.sampled_from([("1/3", "2/3"), ("0.9", "10%"), ("1e-300", "1")]).flatmap(
            lambda weights: st.tuples(trees, trees).map(lambda pair: chance_node(zip(weights, pair, strict=True)))
        ),
    ),
    max_leaves=12,
)
PATCHES = st.text("[](){}:/%,.-+e019 \n#'−x", max_size=3) | st.text(max_size=2)


def lists_of(node, tuples=False):
    if node.width:
        return [lists_of(node.child(index), tuples) for index in range(node.width)]
    numbers = tuple(number for _, number in node.value())
    return numbers if tuples else numbers[0]


@pytest.mark.parametrize(
    "text",
    [
        "[[3,-1.5],20]",
        " [ [ +3 , -1.50 , ] ,\n\t2e1 , ] ;\n",
        "[[3,−1.5],20]",
        "[[3,\xa0–1.5]\uff0c20.]",
        "# week 3 [draft]\n[[3, -1.5], # MIN's\n 20]\x1a",
        "'[[3,-1.5],20]'",
    ],
)
def test_a_tree_is_read_as_people_write_it(text):
    assert lists_of(read_tree(text).root) == [[3, -1.5], 20]


@pytest.mark.parametrize(
    "text",
    [
        "{3: 5, 1: -2}",
        "{0.75:5,.25:-2,}",
        "{3/4 : 5, # heads {twice}\n 1/4\t: −2}",
        "{75%: 5, 25%: -2}",
        "\uff5b6\uff1a5\uff0c2\uff1a-2\uff5d",
    ],
)
def test_weights_are_read_as_people_write_them(text):
    root = read_tree(text).root
    assert (root.turn, root.odds, lists_of(root)) == (CHANCE, (Fraction(3, 4), Fraction(1, 4)), [5, -2])


def test_a_chance_node_has_even_odds_by_default_and_takes_no_turn_from_the_sides():
    node = read_tree("[{[{{[1]}}], 2, 3}]").root
    assert node.child(0).odds == (Fraction(1, 3),) * 3
    for turn in (MAX, CHANCE, MIN, CHANCE, CHANCE, MAX):
        assert node.turn == turn
        node = node.child(0)


def test_a_curly_bracket_in_a_comment_is_no_chance_node():
    assert not read_tree("[1, 2] # {3, 4}").has_chance


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("[[3,12],[2,4]", (1, 1), "this [ is never closed"),
        ("[[3,12],\n [2,", (2, 2), "this [ is never closed"),
        ("[[3,12]],[2,4]]", (1, 10), "has ended before this"),
        ("[3]]", (1, 4), "closes nothing"),
        ("[[3,12][2,4]]", (1, 8), "expected a comma or ]"),
        ("[3 12]", (1, 4), "expected a comma or ]"),
        ("[3,,4]", (1, 4), "expected a number"),
        ("[1,\n2,\n  x7]", (3, 3), "found 'x7'"),
        ("[1,[],2]", (1, 4), "empty"),
        ("[1,nan]", (1, 4), "expected a number"),
        ("[1,1e999]", (1, 4), "too large"),
        ("[1," + "9" * 5000 + "]", (1, 4), "too long"),
        ("[1,000,2]", (1, 4), "write 1000"),
        ("[(1,2),(1,2,3)]", (1, 8), "3 numbers in round brackets, and the first is 2"),
        ("[(1,2),3]", (1, 8), "a bare number"),
        ("((1,2),(3,4))", (1, 1), "use square ones"),
        ("[(1,2],(3,4)]", (1, 6), "expected a comma or )"),
        ("[()]", (1, 2), "one for each player"),
        ("[" * 100_000, (1, 201), "at most 200 levels"),
        ("[{" * 50_000, (1, 201), "at most 200 levels"),
        ("[{1,2]", (1, 6), "expected a comma or }"),
        ("{1,2}}", (1, 6), "closes nothing"),
        ("[1,{}]", (1, 4), "chance node is empty"),
        ("{1: 5, 6}", (1, 8), "to every outcome"),
        ("{5, 1: 6}", (1, 5), "to every outcome"),
        ("{0,5: 1, 0,5: 2}", (1, 4), "write decimals as 0.5"),
        ("{0: 5, 1: 6}", (1, 2), "must be above 0"),
        ("{2: 5, -1: 6}", (1, 8), "must be above 0"),
        ("{1/0: 5}", (1, 2), "expected a weight"),
        ("{heads: 5}", (1, 2), "found 'heads'"),
        ("{1e999: 5}", (1, 2), "expected a weight"),
        ("{1: }", (1, 5), "expected a number"),
        ("[{0.9: 5, 0.2: 6}]", (1, 2), "add up to 1.1;"),
        ("{0.33333: 1, 0.33333: 2, 0.33333: 3}", (1, 1), "add up to under 1; make that 1, with fractions"),
        ("{1e308: 1, 1e308: 2}", (1, 1), "add up to over 1"),
        ("{2: 0.9, 3: 0.1}", (1, 1), "a weight goes before its colon"),
        ("[0.5: 1, 0.5: 2]", (1, 2), "only an outcome has a weight"),
        ("{1: 2: 3}", (1, 5), "and only one"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_given_its_place(text, place, words):
    with pytest.raises(BadTree) as caught:
        read_tree(text)
    assert str(caught.value).startswith("line {}, column {},".format(*place))
    assert words in str(caught.value)


@pytest.mark.parametrize("algorithm", [Algorithm.EXPECTIMINIMAX, Algorithm.STAR2])
@pytest.mark.parametrize(("opening", "closing"), [("{{", "}}"), ("[{", "},7]")])
def test_the_deepest_tree_with_chance_can_be_shown(opening, closing, algorithm):
    figure = explain(read_tree("[{0,9}," + opening * 99 + "[7]" + closing * 99 + "]", algorithm))
    assert "Value: 7." in as_page(figure)


def test_the_deepest_tree_that_is_read_can_be_shown():
    figure = explain(read_tree("[" * 200 + "7" + "]" * 200))
    assert figure.result.path == (0,) * 200
    assert all("Value: 7." in text for text in (as_slide(figure), as_page(figure), as_text(figure)))


@settings(max_examples=60)
@given(TREES)
def test_whatever_python_writes_is_read_back(lists):
    assert lists_of(read_tree(str(lists)).root, tuples="(" in str(lists)) == lists


@pytest.mark.slow
@settings(max_examples=200)
@given(TREES | TREES_WITH_CHANCE, st.integers(0, 200), st.integers(0, 3), PATCHES)
def test_a_damaged_tree_is_either_drawn_or_refused_with_a_place_inside_it(lists, place, cut, patch):
    text = str(lists)
    place %= len(text)
    text = text[:place] + patch + text[place + cut :]
    try:
        tree = read_tree(text)
    except BadTree as error:
        assert str(error).isprintable()
        if "there is no tree" not in str(error):
            line, column = map(int, re.match(r"line (\d+), column (\d+)", str(error)).groups())
            assert 1 <= column <= len(text.split("\n")[line - 1]) + 1
    else:
        assert as_slide(explain(tree)).startswith("<svg")
