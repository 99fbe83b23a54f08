import pytest

from plyhall.records.submissions.downloads import Author, read_download_name
from plyhall.records.submissions.matching import find_members


@pytest.mark.parametrize(
    ("text", "name", "number", "files"),
    [
        ("lovelaceada_1001_5550001_agent.py", "lovelaceada", "1001", ["agent.py"]),
        ("lovelaceada_LATE_1001_5550001_my_2_agent.py", "lovelaceada", "1001", ["my_2_agent.py"]),
        ("lovelace--ada_late_1001_5550001_agent-1-2.py", "lovelace--ada", "1001", ["agent.py"]),
        ("gödelkurt_7_5550001_book-1.txt", "gödelkurt", "7", ["book-1.txt", "book.txt"]),
        ("group_one_7_5550001_2024_100_bot.py", "group_one", "7", ["2024_100_bot.py"]),
        ("lovelaceada_1001_text.html", "lovelaceada", "1001", ["text.html"]),
        ("LATE_anon_aB3xZ_5550001_agent.py", "", "anon_aB3xZ", ["agent.py"]),
        ("Ada Lovelace_1003_assignsubmission_file_", "Ada Lovelace", "1003", []),
        ("Ada Lovelace_1003_assignsubmission_file", "Ada Lovelace", "1003", []),
        ("Ada Lovelace_1003_assignsubmission_file_my_agent.py", "Ada Lovelace", "1003", ["my_agent.py"]),
        ("Participant_1003_assignsubmission_onlinetext_", "Participant", "1003", []),
    ],
)
def test_a_downloaded_name_gives_the_author_and_the_files_own_name(text, name, number, files):
    assert read_download_name(text) == (Author(name, number), tuple(files))


@pytest.mark.parametrize("text", ["ada_lovelace.py", "ada_1001.py", "bot_2024_10_final.py", "hw_1_2_ada"])
def test_an_ordinary_name_is_not_taken_for_one(text):
    assert read_download_name(text) is None


def members_of(roster, *labels):
    authors = [Author(*label.split("_")) for label in labels]
    found = find_members(authors, roster)
    return [found[each].member if each in found else None for each in authors]


@pytest.mark.parametrize(
    ("member", "cells", "label"),
    [
        ("Ada Lovelace", {}, "lovelaceada_1"),
        ("Ada Lovelace", {}, "ADA  LOVELACE_1"),
        ("Augusta Ada King-Noel", {}, "kingnoelaugustaada_1"),
        ("Kurt Godel", {}, "gödelkurt_1"),
        ("Student A Jr.", {"name as written": "A, Jr., Student"}, "ajrstudent_1"),
        ("al1815", {"Student": "Lovelace, Ada"}, "lovelaceada_1"),
        ("al1815", {"First name": "Ada", "Surname": "Lovelace"}, "Ada Lovelace_1"),
        ("Ada Lovelace", {"SIS Login ID": "al1815"}, "al1815_1"),
        ("Ada Lovelace", {"Email address": "al1815@example.org"}, "al1815_1"),
        ("Ada Lovelace", {"ID": "01001.0"}, "kingada_1001"),
        ("Ada Lovelace", {"Identifier": "Participant 1003"}, "Participant_1003"),
    ],
)
def test_an_author_is_found_by_name_login_or_id(member, cells, label):
    assert members_of({member: cells, "Student B": {}}, label, "nobody_9") == [member, None]


def test_namesakes_are_told_apart_by_their_ids_or_not_at_all():
    roster = {"a1": {"Name": "Student A", "ID": "1"}, "a2": {"Name": "Student A", "ID": "2"}}
    assert members_of(roster, "astudent_2", "astudent_1", "astudent_3") == ["a2", "a1", None]
    assert members_of({"Student A": {}}, "astudent_1", "astudent_2") == [None, None]


def test_numbers_that_are_not_the_rosters_ids_mislead_nobody():
    roster = {f"Student {letter}": {"ID number": str(number)} for number, letter in enumerate("ABC", 1)}
    assert members_of(roster, "Student A_2", "Student B_1", "Visitor_3") == ["Student A", "Student B", None]


def test_a_name_and_an_id_that_disagree_match_nobody():
    roster = {f"Student {letter}": {"ID": str(number), "Mark": "9"} for number, letter in enumerate("ABCD", 1)}
    assert members_of(roster, "astudent_1", "bstudent_2", "cstudent_4", "x_9") == ["Student A", "Student B", None, None]


def test_a_namesake_with_another_id_is_not_the_member():
    roster = {"Student A": {"ID": "1"}, "Student B": {"ID": "2"}, "Student C": {"ID": "3"}, "Student D": {"ID": ""}}
    labels = ["astudent_1", "bstudent_2", "cstudent_99", "dstudent_4"]
    assert members_of(roster, *labels) == ["Student A", "Student B", None, "Student D"]
