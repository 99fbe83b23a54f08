"""What a ladder makes of a class's folder or download, before any match is played."""

from pathlib import Path

import pytest

from plyhall.cli.errors import WrongUsage
from plyhall.cli.organiser.entrants import BotRules, Entrants, Lineup
from plyhall.games import load_game
from tests.support.sandboxes import linux_only
from tests.support.zips import contents, zipped

pytestmark = linux_only

BOT = "def evaluate(state, seat): return 0\n"
ROSTER = {f"Student {letter}": {"ID": str(number)} for number, letter in enumerate("ABCD", 1001)}
CANVAS = {
    "astudent_1001_5550001_agent-1.py": BOT,
    "astudent_1001_5550002_tables-1.py": "T = 1",
    "bstudent_LATE_1002_5550003_hw.zip": zipped({"hw\\src\\bot.py": BOT, "__MACOSX/hw/._src": ""}),
}
MOODLE = {
    "Student A_7_assignsubmission_file_/agent.py": BOT,
    "Student A_7_assignsubmission_file_/tables.py": "T = 1",
    "Student B_8_assignsubmission_file/hw.zip": zipped({"bot.py": BOT}),
}
FLAT_MOODLE = {name.replace("_/", "/").replace("/", "_"): content for name, content in MOODLE.items()}
BY_HAND = {"student_a/agent.py": BOT, "student_a/tables.py": "T = 1", "student_b.zip": zipped({"b/bot.py": BOT})}


def hand_in(files, form="zip"):
    if form != "folder":
        Path("in.zip").write_bytes(zipped({f"{form}/" * (form != "zip") + name: files[name] for name in files}))
        return "in.zip"
    for name, content in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return "in"


def entered(bot, *assignments, roster=ROSTER, requires=None):
    Path("scratch").mkdir(exist_ok=True)
    lineup = Lineup([bot], [], [], list(assignments))
    entrants = Entrants(load_game("connect4"), lineup, BotRules(None, requires), Path("scratch").absolute())
    entrants.match_to([{"name": name, "columns": cells} for name, cells in roster.items()])
    return entrants


@pytest.mark.parametrize("form", ["zip", "folder", "Week 1, part=2"])
@pytest.mark.parametrize("files", [CANVAS, MOODLE, FLAT_MOODLE, BY_HAND], ids=["canvas", "moodle", "flat", "by hand"])
def test_each_student_gets_their_own_files_however_the_class_came(files, form):
    specs = entered(hand_in(files, form)).specs
    assert list(specs) == (["student_a", "student_b"] if files is BY_HAND else ["Student A", "Student B"])
    assert [contents(each.root) for each in specs.values()] == [
        {"agent.py": BOT, "tables.py": "T = 1"},
        {"bot.py": BOT},
    ]


def test_a_moodle_download_of_one_student_is_not_taken_for_a_wrapping_folder():
    assert list(entered(hand_in({"Student A_7_assignsubmission_file_/agent.py": BOT})).specs) == ["Student A"]


def test_all_that_is_skipped_or_matches_nobody_is_named_and_harms_no_other(capsys):
    more = {
        "cstudent_1003_5550004_report.pdf": "",
        "newname_1004_5550005_bot.py": BOT,
        "visitor_2000_5550006_bot.py": BOT,
        "sly_2001_5550007_a.zip": zipped({"../a.py": BOT}),
        "torn_2002_5550008_a.py": BOT,
        "torn_2002_5550009_b.py": BOT,
        "notes.txt": "",
    }
    assert list(entered(hand_in(CANVAS | more)).specs) == ["Student A", "Student B", "Student D", "visitor_2000"]
    assert capsys.readouterr().err.replace(f"{Path.cwd()}/in.zip/", "").splitlines() == [
        "cstudent_1003 is left out: it has no Python file, only report.pdf",
        "notes.txt is left out: only Python files, folders and zips are entered",
        "sly_2001 is left out: the path '../a.py' leads outside it",
        "torn_2002 is left out: put its choose or evaluate in a file named bot.py",
        "These have no bot: Student C.",
        'These match nobody on the roster: visitor_2000. Give --assign "visitor_2000=NAME".',
        "newname_1004 plays as Student D, going by its number alone.",
    ]


def test_namesakes_that_cannot_be_told_apart_are_not_graded_as_the_one_on_the_roster():
    download = hand_in({f"Student A_{number}_assignsubmission_file_/bot.py": BOT for number in (7, 8)})
    assert list(entered(download).specs) == ["Student A_7", "Student A_8"]
    assert list(entered(download, "8=student a").specs) == ["Student A_7", "Student A"]


@pytest.mark.parametrize(
    ("assignments", "words"),
    [
        (["astudent_1001"], "a submission and a name"),
        (["zstudent_9=Student C"], "no submissions that can play are called zstudent_9"),
        (["astudent_1001=Student Z"], "nobody on the roster is named Student Z"),
        (["1001=Student C", "1002=Student C"], "given twice"),
    ],
)
def test_a_mistaken_assignment_is_refused(assignments, words):
    with pytest.raises(WrongUsage, match=words):
        entered(hand_in(CANVAS), *assignments)


def test_a_link_in_an_unpacked_download_is_not_followed(capsys):
    Path("rival.py").write_text(BOT)
    hand_in(MOODLE, "folder")
    Path("in/Student A_7_assignsubmission_file_/more.py").symlink_to(Path("rival.py").absolute())
    assert list(entered("in").specs) == ["Student B"]
    assert "Student A_7 is left out: it has a link" in capsys.readouterr().err


def test_a_new_download_changes_only_the_versions_of_those_who_handed_in_again():
    entrants = entered(hand_in(CANVAS))
    before = entrants.versions
    Path("in.zip").write_bytes(b"PK")  # while it is being saved
    assert not entrants.scan()
    hand_in(CANVAS | {"astudent_1001_5550002_tables-1.py": "T = 22"})
    assert entrants.scan()
    assert [name for name in before if entrants.versions[name] != before[name]] == ["Student A"]
    made = {*Path("scratch").iterdir()}
    assert (entrants.scan(), {*Path("scratch").iterdir()}) == (False, made)


def test_options_apply_to_every_bot_of_a_class_unless_they_name_one_bot():
    hand_in({"a.py": BOT, "bot.py": BOT}, "folder")
    specs = entered("in,depth=3,hash=2", requires="evaluate").specs
    assert {name: (each.depth, each.hash, each.requires) for name, each in specs.items()} == {
        "a": (3, 2, "evaluate"),
        "bot": (3, 2, "evaluate"),
    }
    assert list(entered("in,name=mine,depth=3").specs) == ["mine"]
    with pytest.raises(WrongUsage, match="no option dept"):
        entered("in,dept=3")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.zip": zipped({"README.md": "", "src/bot.py": BOT, "src/w.txt": "w"})}, {"bot.py": BOT, "w.txt": "w"}),
        ({"a.zip": zipped({"src/bot.py": BOT, "w.txt": "w"})}, {"src/bot.py": BOT, "w.txt": "w"}),
        (
            {"a.zip": zipped({"p/bot.py": BOT}), "plot.py": "1", "w.txt": "w"},
            {"bot.py": BOT, "plot.py": "1", "w.txt": "w"},
        ),
        (
            {"bot.py": BOT, "w-1-1.txt": "new", "w.txt": "plain"},
            {"bot.py": BOT, "w-1-1.txt": "new", "w-1.txt": "new", "w.txt": "plain"},
        ),
    ],
)
def test_a_bot_finds_its_files_where_it_had_them(files, expected):
    download = hand_in({f"astudent_1001_5550001_{name}": content for name, content in files.items()})
    assert contents(entered(download).specs["Student A"].root) == expected


@pytest.mark.parametrize(
    ("files", "requires", "loaded"),
    [
        ({"agent.py": BOT, "test_agent.py": "from agent import evaluate"}, None, "agent.py"),
        ({"a.py": BOT, "old.py": BOT}, None, "a.py"),
        ({"bot.py": "def choose(state, clock): pass", "heuristic.py": BOT}, "evaluate", "heuristic.py"),
    ],
)
def test_the_file_to_load_is_the_one_that_its_author_meant(files, requires, loaded):
    assert entered(hand_in({"a.zip": zipped(files)}), requires=requires).specs["a"].path.name == loaded


def test_names_that_only_look_like_a_downloads_are_not_merged():
    names = ["cs_101_1001_bot", "cs_101_1002_bot"]
    assert list(entered(hand_in({f"{each}.py": BOT for each in names})).specs) == names


def test_a_note_beside_the_folder_in_a_classs_zip_does_not_make_it_one_bot(capsys):
    files = {"notes.txt": "", "all/a/bot.py": BOT, "all/b/bot.py": BOT}
    assert list(entered(hand_in(files)).specs) == ["a", "b"]
    entered(hand_in(files | {"tables.py": "", "bot.py": BOT}, "folder"))
    remarks = capsys.readouterr().err
    assert "all holds several bots, and only a/bot.py plays" in remarks
    assert "tables.py seems to define no choose or evaluate, and so will forfeit. If its folder is one bot" in remarks
