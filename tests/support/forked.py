"""Runs the command in a real process, forked from one that has done the slow imports already.

Those are most of what a short command costs. Commands that tests start in the background get a fresh interpreter.
"""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from plyhall.cli import main as cli_main
from plyhall.cli.commands import analyse, ladder, replay
from plyhall.server import app

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([module.__name__ for module in (cli_main, ladder, replay, analyse, app)])


def run_forked(arguments, input, timeout):
    """As `subprocess.run` of `plyhall`, with text for input and output."""
    with TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        for path, text in zip(streams, (input, "", ""), strict=True):
            path.write_text(text, encoding="utf-8", newline="")
        process = FORKS.Process(target=_be_the_command, args=(arguments, dict(os.environ), streams))
        process.start()
        try:
            process.join(timeout)
            code = process.exitcode
        finally:
            process.kill()
            process.join()
        output = [path.read_text(encoding="utf-8") for path in streams[1:]]
    if code is None:
        raise subprocess.TimeoutExpired(arguments, timeout, *output)
    return subprocess.CompletedProcess(arguments, code, *output)


def _be_the_command(arguments, environment, streams):
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
    # multiprocessing has closed the first, and the others remember what kind of file they began with.
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(number, mode, encoding="utf-8", closefd=False) for number, mode in enumerate("rww")
    )
    sys.argv = ["plyhall", *arguments]
    cli_main.main()
