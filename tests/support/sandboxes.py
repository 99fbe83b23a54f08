"""What the tests of confinement share."""

import sys
import textwrap
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.commands import alive

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can confine a program")


def write(files):
    """Make files from their names and texts. One that begins with `#!` can be run."""
    for name, text in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        if text.startswith("#!"):
            path.chmod(0o755)


def bot_that(does):
    """The source of a bot that runs some lines at each turn, and then plays its first legal move."""
    body = textwrap.indent(textwrap.dedent(does).strip(), "    ")
    return f"import os, socket, sys, threading, time\ndef choose(state, clock):\n{body}\n    return state.moves()[0]\n"


def working_in(folder):
    """The processes, other than this one, whose working folder is in `folder`. That finds orphans too."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process != psutil.Process() and Path(process.cwd()).is_relative_to(folder):
                found.append(process)
    return alive(found)
