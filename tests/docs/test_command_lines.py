"""The real parser accepts every `plyhall` command that the docs show."""

from functools import cache

import pytest
import typer

from plyhall.cli import main
from tests.docs.pages import PAGES, Page
from tests.support.needs import ROOT


@cache
def parser_of(name):
    return typer.main.get_command(main._build(name)).commands[name]


def parse(arguments):
    """Raises what the command would report as wrong usage, and runs nothing."""
    name, *rest = arguments
    parser = parser_of(name)
    if hasattr(parser, "commands"):  # a group, such as `admin`
        parser = parser.commands[rest.pop(0)]
    parser.make_context(name, rest)


@pytest.mark.parametrize("page", [page for page in PAGES if page.all_commands()], ids=str)
def test_every_command_parses(page):
    refused = {}
    for command in page.all_commands():
        try:
            parse(command.arguments)
        except typer.TyperException as error:
            refused[str(command)] = error.format_message()
    assert refused == {}


@pytest.mark.parametrize("wrong", ["perft chess", "play chess --agenst random", "admin backup"])
def test_a_wrong_command_would_be_noticed(wrong):
    with pytest.raises(typer.TyperException):
        parse(wrong.split())


def test_the_reference_lists_every_command():
    table = Page(ROOT / "docs/reference/commands.md").prose.partition("\n## ")[0]
    assert [name for name in main.COMMANDS if f"`{name}`" not in table] == []
