from plyhall.ladder.grades import assign_bots
from plyhall.protocol.names import loose_key, name_key


def bots_by_member(members, bots):
    return assign_bots(members, bots, name_key, loose_key)


def test_each_member_has_a_row_in_the_rosters_order_and_then_each_other_bot():
    assert bots_by_member(["Ann Lee", "Bo", "Cy"], ["cy", "stray", "ann_lee"]) == [
        ("Ann Lee", "ann_lee"),
        ("Bo", None),
        ("Cy", "cy"),
        (None, "stray"),
    ]


def test_a_name_that_could_mean_two_gives_nobody_the_marks_unless_it_is_exact():
    assert bots_by_member(["a b", "a-b"], ["a_b"]) == [("a b", None), ("a-b", None), (None, "a_b")]
    assert bots_by_member(["a b"], ["a_b", "a-b"]) == [("a b", None), (None, "a_b"), (None, "a-b")]
    assert bots_by_member(["a b", "a-b"], ["A-B"]) == [("a b", None), ("a-b", "A-B")]
