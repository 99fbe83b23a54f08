import io

import pytest

from plyhall.games.text import decode_text
from plyhall.records.reading import read_matches
from plyhall.records.roster.reading import read_roster
from plyhall.server.player_names import PLAYER_NAMES
from tests.records.samples import records

WESTERN = ["Zoë", "Réti", "Núñez Iñaki", "Anaïs", "Tromsø", "Student Ç", "Mosè Forlì", "Þór Guðmundsson", "Šimon"]
NAMES = [
    *(("cp1252", name) for name in WESTERN),
    *(("cp1251", name) for name in ("Петров", "Анна Смирнова", "Іванчук Василь")),
    ("cp1253", "Ελένη Οικονόμου"),
    ("cp932", "佐藤花子"),
    *((form, "Zoë Петрова") for form in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
]


def game(name):
    return f'[Event "Club night"]\n[White "{name}"]\n\n1. e4 e5 *\n\n'


@pytest.mark.parametrize(("encoding", "name"), NAMES)
def test_one_name_is_enough_to_show_the_encoding(encoding, name):
    assert records(game(name).encode(encoding))[0].players[0] == name
    assert read_roster(f"Name,Group\r\n{name},1\r\n".encode(encoding), PLAYER_NAMES)[0].name == name


@pytest.mark.parametrize("name", ["Ben", "Hübner"])
@pytest.mark.parametrize(
    "comment",
    ["Better is ¤f3 and then ¥b5, £d1, ¦e1 and ¢g1", "£xd8 ¦axd8 ¤bd2", "the ¥¥ beat the ¤s", "Nf3² or e4³ or d4÷"],
)
def test_the_signs_of_chessbase_are_not_taken_for_another_code_page(name, comment):
    (record,) = records(f'[White "{name}"]\n\n1. e4 {{{comment}}} *\n'.encode("cp1252"))
    assert (record.players[0], record.plies[0].comment) == (name, comment)


def test_a_guess_that_does_not_fit_every_byte_is_not_taken():
    assert decode_text("Hübner ¤foo ¥bar £dog ¦end ¢gap".encode("cp1252")) == "Hübner ¤foo ¥bar £dog ¦end ¢gap"


def test_a_sign_that_windows_adds_to_a_code_page_fits_it():
    assert decode_text("さくらさんのチーム①".encode("cp932")) == "さくらさんのチーム①"


def test_the_first_sign_of_the_encoding_may_come_late_and_holds_for_short_words_after_it():
    padding = "% padding\n" * 7000
    text = game("Ann") + padding + game("Анна Смирнова") + game("Ольга Кузнецова") + padding + game("Ян")
    assert [each.players[0] for each in records(text.encode("cp1251"))[1:]] == [
        "Анна Смирнова",
        "Ольга Кузнецова",
        "Ян",
    ]


def test_a_file_may_be_joined_from_utf_8_and_a_code_page():
    data = game("Zoë").encode() + game("Петров").encode("cp1251") + game("李娜").encode()
    assert [each.players[0] for each in records(data)] == ["Zoë", "Петров", "李娜"]


def test_an_encoding_that_is_given_is_used_and_must_fit():
    def read(encoding):
        return list(read_matches(io.BytesIO(game("Ayşe").encode("cp1254")), "-", None, encoding))

    assert read("cp1254")[0].record.players[0] == "Ayşe"
    assert ["not all in utf-8" in each.reason for each in read("utf-8")] == [True]
    data = "Name\nAyşe\n".encode("cp1254")
    assert read_roster(data, PLAYER_NAMES, encoding="cp1254")[0].name == "Ayşe"
    with pytest.raises(ValueError, match="not text in utf-8"):
        read_roster(data, PLAYER_NAMES, encoding="utf-8")
