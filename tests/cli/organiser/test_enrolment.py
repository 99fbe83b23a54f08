"""A class list becomes accounts, and its links are never lost."""

import asyncio
import csv
import io
from pathlib import Path

import pytest

from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from tests.support.commands import plyhall
from tests.support.large_ladder import store_ladder
from tests.support.wire import Wire


def rows(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def enrol(names, *options):
    Path("class.csv").write_text(names, encoding="utf-8")
    return plyhall("admin", "roster", "class.csv", *options)


async def tokens(names, *options):
    return [row["token"] for row in rows((await asyncio.to_thread(enrol, names, *options)).stdout)]


async def signs_in(server, name, token):
    wire = await Wire.join(server.url, name, token=token)
    wire.socket.transport.abort()
    return wire.welcome["type"] == "welcome"


def test_running_the_roster_again_prints_the_earlier_links_too(database):
    first = enrol("Name\nAnn\nBob\n").stdout
    again = enrol("Name\nAnn\nBob\nCy\n")
    assert again.stdout.startswith(first)
    assert len({row["token"] for row in rows(again.stdout)}) == 3
    assert "1 joined the roster: Cy." in again.stderr
    assert not any(rows(first)[0]["token"].encode() in file.read_bytes() for file in Path().glob("plyhall.db*"))


async def test_a_member_who_is_signed_in_stays_so_and_a_reset_token_is_the_one_shown_again(server, join):
    organiser = await join(admin_token=server.admin_token)

    async def token():
        return (await organiser.ask("roster", add=[{"name": "Ann"}]))["members"][0]["token"]

    old = await token()
    ann = await join("Ann", token=old)
    assert await token() == old
    assert (await ann.ask("ping"))["type"] == "pong"
    new = (await organiser.ask("reset_token", name="Ann"))["members"][0]["token"]
    assert await token() == new
    assert [await signs_in(server, "Ann", each) for each in (old, new)] == [False, True]


async def test_a_token_that_cannot_be_shown_again_goes_on_working_beside_another(database):
    shown = []
    for admin_token in ("first-secret", "second-secret"):
        async with run_server(Settings(database, port=0, admin_token=admin_token, closed=True)) as server:
            shown += await tokens("Ann\n")
            assert [await signs_in(server, "Ann", each) for each in shown] == [True] * len(shown)
    assert shown[0] != shown[1]


def test_a_name_that_is_changed_is_named_and_kept_as_written_for_the_grades(database):
    written = ["Pat O'Hara", "Li (Lee) Wang", "Maximiliana Fitzgerald-Featherstonehaugh", "Moss, Ada", "Bo Reed"]
    names = ["Pat OHara", "Li Lee Wang", "Maximiliana Fitzgerald-Featherst", "Ada Moss", "Bo Reed"]
    done = enrol("Name\n" + "".join(f'"{each}"\n' for each in written))
    named = [f'{old} plays as "{new}"' in done.stderr for old, new in zip(written, names, strict=True)]
    assert named == [True, True, True, False, False]
    store_ladder(database, 2)
    for sheet in (done.stdout, plyhall("admin", "grades", "big").stdout):
        found = {row["name"]: row["name as written"] for row in rows(sheet) if row["name"]}
        assert found == dict(zip(names, written, strict=True))


@pytest.mark.slow
def test_a_guessed_code_page_is_named_and_a_rerun_in_the_right_one_replaces_the_misread_member(database):
    enrol("Name\nRen\n")
    Path("class.csv").write_bytes("Name\nAda Moss\nJan Dvořák\nRené\n".encode("cp1250"))
    first = plyhall("admin", "roster", "class.csv")
    assert "read as windows-1252, which gives these names: Jan Dvoøák; René. If" in first.stderr
    again = plyhall("admin", "roster", "class.csv", "--encoding=cp1250")
    assert '"Jan Dvořák" takes the place of "Jan Dvoøák"' in again.stderr
    assert rows(again.stdout)[0] == rows(first.stdout)[0]
    assert "give --encoding cp1250 if" in plyhall("admin", "roster", "class.csv", code=2).stderr
    store_ladder(database, 2)
    names = {row["name"] for row in rows(plyhall("admin", "grades", "big").stdout)}
    assert names - {""} == {"Ada Moss", "Jan Dvořák", "René", "Ren"}


@pytest.mark.parametrize(("written", "name"), [("Sean O'Neil", "Sean ONeil"), ("Wei (Will) Tan", "Wei Will Tan")])
def test_a_name_as_the_list_has_it_is_refused_with_the_name_that_the_roster_made_of_it(written, name):
    assert f'try "{name}"' in plyhall("admin", "reset-token", written, code=2).stderr


@pytest.mark.parametrize("command", [("admin", "roster"), ("import",)])
def test_an_unknown_encoding_is_refused_before_a_database_is_made(command):
    Path("file").write_text("Ann\n")
    assert "'base64' is not known" in plyhall(*command, "file", "--encoding=base64", code=2).stderr
    assert not Path("plyhall.db").exists()
