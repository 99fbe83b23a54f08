import io
import struct
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_STORED

import pytest

from plyhall.records.submissions.zips import ONE_BOT, Allowance, CannotUnpack, unpack
from tests.support.zips import contents, zipped


def unpacked(data, allowance=ONE_BOT):
    unpack(io.BytesIO(data), Path("a", "out"), allowance)
    return contents(Path("a", "out"))


def test_what_archivers_editors_and_environments_add_is_left_out():
    clutter = ["__MACOSX/p/._bot.py", "p/.DS_Store", "p/.git/HEAD", "p/__pycache__/bot.pyc", "p/data/", "./"]
    environment = ["p/env/pyvenv.cfg", "p/env/bin/python"]
    files = {"p/bot.py": "1", "p/lib/__init__.py": "2"}
    assert unpacked(zipped(files | dict.fromkeys(clutter + environment, ""), links=environment)) == files


def test_backslashes_and_a_leading_dot_are_read_as_folders():
    data = zipped({"p\\": "", "p\\data\\a.txt": "1", "./p/bot.py": "2"})
    assert unpacked(data) == {"p/data/a.txt": "1", "p/bot.py": "2"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_keeps_its_accent_when_the_zip_does_not_say_its_encoding(encoding):
    raw = "é".encode(encoding)
    data = zipped({f"Ren{'#' * len(raw)}.py": "1"}).replace(b"Ren" + b"#" * len(raw), b"Ren" + raw)
    assert unpacked(data) == {"René.py": "1"}


@pytest.mark.parametrize("name", ["../b.py", "p/../../b.py", "..\\b.py", "{}/b.py", "C:\\b.py", "__MACOSX/../../b.py"])
def test_a_path_that_leads_outside_is_refused_before_anything_is_written(name, tmp_path):
    with pytest.raises(CannotUnpack, match="leads outside"):
        unpacked(zipped({"bot.py": "", name.format(tmp_path): ""}))
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zipped({"bot.py": "../rival.py"}, links=["bot.py"]), "'bot.py' is a link"),
        (zipped({"a": "0" * 600_000, "b": "0" * 600_000}), "over 1 MiB"),
        (zipped(dict.fromkeys("abcd", "")), "it has 4 files, and may have 3"),
        (zipped({"a/" * 40 + "b": ""}), "over 30 folders"),
        (zipped({"a": "", "a/b": ""}), "cannot be unpacked"),
        (zipped({"a" * 300: ""}), "too long"),
        (zipped({"a": ""}, method=ZIP_BZIP2), "Deflate"),
        (zipped({"a": ""}, method=ZIP_STORED).replace(b"\x14\0\0\0\0\0", b"\x14\0\1\0\0\0"), "password"),
        (zipped({"a": "text"})[:-9], "damaged"),
        (b"Rar!", "not a zip"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_names_its_cause(data, words):
    with pytest.raises(CannotUnpack, match=words):
        unpacked(data, Allowance(mib=1, files=3))


def test_a_file_that_lies_about_its_size_gets_no_more_room_than_it_asked_for():
    data = zipped({"a": "0" * 3_000_000}).replace(struct.pack("<I", 3_000_000), struct.pack("<I", 10))
    with pytest.raises(CannotUnpack, match="damaged"):
        unpacked(data, Allowance(mib=1, files=3))
    assert Path("a/out/a").stat().st_size <= 10
