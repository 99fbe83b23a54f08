"""A command reaches the server of the PostgreSQL database that it names, however the address is written."""

import shutil
from pathlib import Path
from urllib.parse import quote

from plyhall.cli.connect.server import open_server, running_server
from plyhall.server.app import run_server
from plyhall.server.settings import Settings
from plyhall.storage.location import read_location
from plyhall.storage.server_file import server_file_path
from tests.support.commands import free_port, plyhall
from tests.support.postgres import PASSWORD, PostgresServer

USER = f"plyhall:{PASSWORD}"


def name_of(url):
    return url.rpartition("/")[2]


async def test_two_clusters_behind_one_url_each_have_their_own_server(postgres, monkeypatch):
    name, other = name_of(postgres.new_database()), PostgresServer()

    def on(cluster):
        monkeypatch.setenv("PGPORT", str(cluster.port))
        return read_location(f"postgresql://{USER}@127.0.0.1/{name}")

    try:
        other.sql("postgres", f"CREATE DATABASE {name}")
        async with run_server(Settings(on(postgres), port=0)) as first:
            async with run_server(Settings(on(other), port=0)) as second:
                assert (await running_server(on(postgres))).url == first.url
                assert (await running_server(on(other))).url == second.url
            assert first.admin_token != second.admin_token
        assert str(on(other)) == f"postgresql://127.0.0.1:{other.port}/{name}"
    finally:
        other.discard()


async def test_every_way_of_writing_an_address_leads_to_one_server_and_one_set_of_tokens(postgres, monkeypatch):
    url = postgres.new_database()
    name, port = name_of(url), postgres.port
    Path("services").write_text(f"[class]\nhost=127.0.0.1\nport={port}\ndbname={name}\n")
    monkeypatch.setenv("PGSERVICEFILE", str(Path("services").resolve()))
    spellings = [
        f"postgresql://{USER}@/?service=class",
        f"postgresql://{USER}@{quote(str(postgres.folder), safe='')}:{port}/{name}",
        f"postgresql://{USER}@127.0.0.1:{free_port()},127.0.0.1:{port}/{name}",
        f"postgresql://{USER}@?hostaddr=127.0.0.1&port={port}&dbname={name}",
    ]
    async with open_server(read_location(url), None) as first:
        token = first.tokens.get_or_make("Ada")
        for spelling in spellings:
            database = read_location(spelling)
            found = await running_server(database)
            assert (found.url, found.tokens.get("Ada")) == (first.url, token)
            assert PASSWORD not in str(database)
            assert read_location(str(database)) == database


async def test_a_card_that_another_databases_server_wrote_is_not_followed(postgres):
    """Clusters that were copied from one another say the same of themselves, and so share a card."""
    original, copy = (read_location(postgres.new_database()) for _ in range(2))
    async with run_server(Settings(original, port=0)), run_server(Settings(copy, port=0)):
        shutil.copyfile(server_file_path(copy), server_file_path(original))
        assert await running_server(original) is None


async def test_a_copy_of_a_served_folder_does_not_lead_to_the_originals_server(tmp_path):
    (tmp_path / "class").mkdir()
    async with run_server(Settings(tmp_path / "class/plyhall.db", port=0)):
        shutil.copytree("class", "copy")
        assert await running_server(tmp_path / "copy/plyhall.db") is None


async def test_an_ordinary_user_is_let_in_with_a_password_that_has_harmless_signs(postgres):
    name, password = name_of(postgres.new_database()), "100%sure #1?"
    postgres.sql("postgres", f"CREATE ROLE {name} LOGIN PASSWORD '{password}'; ALTER DATABASE {name} OWNER TO {name}")
    database = read_location(f"postgresql://{name}:{password}@127.0.0.1:{postgres.port}/{name}")
    async with run_server(Settings(database, port=0)) as server:
        assert (await running_server(database)).url == server.url


def test_the_advice_for_a_faulty_address_is_shown_whole():
    done = plyhall("matches", "--db=postgresql://me:se@cret@127.0.0.1/class", code=2)
    assert "write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE" in done.stderr
    assert "cret" not in done.stderr
