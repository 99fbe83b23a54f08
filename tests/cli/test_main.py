import pkgutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from plyhall.cli import commands
from plyhall.cli.main import COMMANDS, _build


def test_the_listed_commands_are_the_modules_of_the_folder():
    modules = {module.name.removesuffix("_") for module in pkgutil.iter_modules(commands.__path__)}
    assert modules == {*COMMANDS, "house", "job"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    done = CliRunner().invoke(_build(command), [command, "--help"], prog_name="plyhall")
    assert done.exit_code == 0
    assert done.stdout.startswith(f"Usage: plyhall {command}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("cli.main", "pydantic"),
        ("cli.commands.tree", "pydantic"),
        ("cli.commands.bot", "sqlalchemy"),
        ("bots.hosting.thinker", "pydantic"),
    ],
)
def test_what_must_start_quickly_imports_nothing_heavy(module, heavy):
    check = f"import sys, plyhall.{module}; print({heavy!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "False\n"
