import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyhall.protocol.names import clean_name, is_reserved, name_key
from plyhall.records.roster.reading import ClassMember, read_roster
from plyhall.server.player_names import PLAYER_NAMES


def names(text, column=None):
    return [member.name for member in read_roster(text.encode(), PLAYER_NAMES, column)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Example\nBob Sample",
        "Example, Ann\nSample, Bob\n",
        "1. Ann Example\n2. Bob Sample\n",
        "\uff2e\uff41\uff4d\uff45\nAnn Example\nBob Sample\n",  # a heading in full-width letters
        "Name\nExample, Ann\nSample, Bob\n",
        "Students\nName\nAnn Example\nName\nBob Sample\n",
        "Class 7B\n\nStudent\nAnn Example\nBob Sample\n",
        "Name:,Chess club\nName,Group\nAnn Example,1\nBob Sample,2\nTotal,3\n",
        "sep=|\nID|User_Name\n1|Ann Example\n2|Bob Sample\n",
        "Surname;Given name\nExample;Ann\nSample;Bob\n",
        'Student,SIS Login ID\n  Points Possible,\n "Example, Ann" ,a\n"Sample, Bob",b\n',
        "Level,Name,Role\nAverage,Ann Example,Student\nGood,Bob Sample,Student\n",
    ],
)
def test_lists_as_people_keep_them_give_the_same_names(text):
    assert names(text) == ["Ann Example", "Bob Sample"]


def test_a_chosen_column_gives_the_names_and_the_others_are_kept():
    data = b"Name,,E-mail,Note\nAnn,x,a1@example.org,=1\nBob,,b2@example.org\n"
    assert read_roster(data, PLAYER_NAMES, "e-MAIL") == [
        ClassMember("a1", {"Name": "Ann", "Note": "=1"}),
        ClassMember("b2", {"Name": "Bob", "Note": ""}),
    ]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("O'Test", "OTest"),
        ("O\u2019Test", "OTest"),
        ("Example, Ann, Jr.", "Ann Example Jr."),
        ("Ann Example, Jr.", "Ann Example Jr."),
        ("Ann \u00a0 Example\u200b", "Ann Example"),
        ("Zoe\u0308", "Zoë"),
        ("ann.example@example.org", "ann.example"),
        ("a" * 31 + " bcd", "a" * 31),
    ],
)
def test_a_real_name_is_made_to_fit(written, name):
    assert names(f'Name\n"{written}"') == [name]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("", None, "no names"),
        ("Name,Group\n", None, "no names"),
        ("PK\3\4", None, "save the class list as CSV"),
        ("Name,Username\nAnn,a", None, "line 1: .*'Name', 'Username'.*--column"),
        ("Who,Role\nAnn,Student\nBob,Teacher", None, "line 1: .*--column"),
        ("Ann,Example\nBob,Sample", None, "line 1: .*--column"),
        ("Name,Group\nAnn,1", "login", "line 1: no column is headed 'login'.*'Name', 'Group'"),
        ("Name,Group\nAnn,1\n\nANN,2", None, "line 4: 'ANN' is also the name on line 2"),
        ("Name,Group\n,1", None, "line 2: the name is missing"),
        ("Name,Group\nExample, Ann,1", None, "line 2: there are more cells"),
        ('Name,Note\nAnn,"a\nBob,"b"', None, "line 2: a cell opens with"),
        ('Name,Note\nAnn,"a\nb"\n#N/A,c', None, "line 4: .* holds '#'"),
        ("Name\n£ukasz", None, "line 2: .*damaged character; give the list's --encoding"),
        ("Name\nGuest-1", None, "line 2: .*reserved"),
        ("Name\n---", None, "line 2: .*no letter"),
        ('Name\n"a, b, c"', None, "line 2: .*not one name"),
        ("Name,A,A\nAnn,1,2", None, "line 1: two columns"),
        ("Name,Club,Year\nName,Group\nAnn,1", None, "line 2: this looks like a header"),
        ("Class 7B\n\nAnn\nBob", None, "line 1: .*title or a name"),
        ("Ann\nPlayer\nBob", None, "line 2: .*label or a name"),
    ],
)
def test_a_bad_list_is_refused_with_the_line_and_the_cause(text, column, message):
    with pytest.raises(ValueError, match=message):
        names(text, column)


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda count: "\n".join(f"p{each}" for each in range(count)), 2000),
        (lambda count: "Name," + ",".join(f"c{each}" for each in range(count)) + "\nAnn", 30),
        (lambda count: "Name,Note\nAnn," + "x" * count, 200),
        (lambda count: "Name," + "x" * count + "\nAnn", 200),
    ],
)
def test_a_limit_can_be_reached_but_not_passed(make, most):
    assert names(make(most))
    with pytest.raises(ValueError, match=f"line .*{most:,}"):
        names(make(most + 1))


def test_a_huge_file_is_refused():
    with pytest.raises(ValueError, match="2 MiB"):
        read_roster(b"a" * (2**21 + 1), PLAYER_NAMES)


@pytest.mark.slow
@given(
    notes=st.lists(st.text('ab ,;\t"\né', max_size=8), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titles=st.sampled_from([[], [["Class 7B, autumn"], []], [["Students"], ["", ""]]]),
    margin=st.sampled_from([[], [""]]),
)
def test_any_way_of_saving_a_table_gives_its_members(notes, delimiter, encoding, quoting, titles, margin):
    members = [ClassMember(f"Zoë {index}", {"Note": note.strip()}) for index, note in enumerate(notes)]
    rows = [*titles, ["Name", "Note"], *([f" Zoë {index} ", note] for index, note in enumerate(notes))]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(margin + row + margin for row in rows)
    assert read_roster(text.getvalue().encode(encoding), PLAYER_NAMES) == members


PIECES = ["Name", "First name", "Surname", "Student", "Ann", "sep=", "house-", *",;\t\"\n\n @'\x1b\u0301"]


@pytest.mark.slow
@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode), st.sampled_from([None, "ann"]))
def test_any_bytes_give_good_names_or_a_printable_error(data, column):
    try:
        members = read_roster(data, PLAYER_NAMES, column)
    except ValueError as error:
        assert type(error) is ValueError
        assert str(error).isprintable()
    else:
        assert len({name_key(each.name) for each in members}) == len(members) > 0
        assert all(clean_name(each.name) == each.name and not is_reserved(each.name) for each in members)
