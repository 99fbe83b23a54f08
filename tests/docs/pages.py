"""Reads the Markdown pages: their prose, their blocks of code, and the commands that they show."""

import re
import shlex
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from tests.support.needs import ROOT

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_SHELL_OPERATORS = (">", "<", "|", "&&")


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return self.path.relative_to(ROOT).as_posix()

    @property
    def text(self):
        return self.path.read_text(encoding="utf-8")

    @property
    def prose(self):
        return _BLOCK.sub("", self.text)

    def blocks(self, language):
        return [code for found, code in _BLOCK.findall(self.text) if found == language]

    def files(self):
        """The Python blocks that begin with a file's name in a comment, by that name."""
        return {found[1]: code for code in self.blocks("python") if (found := re.match(r"# (\w+\.py)\n", code))}

    def shell_commands(self):
        """The `plyhall` commands in the page's `sh` blocks, in order."""
        lines = "".join(self.blocks("sh")).replace("\\\n", " ").splitlines()
        return [Command.read(line) for line in lines if line.startswith("plyhall ")]

    def all_commands(self):
        """Adds those in transcripts, and those in the prose that have arguments and are not a synopsis."""
        transcripts = re.findall(r"^\$ (plyhall .*)", "".join(self.blocks("console")), re.MULTILINE)
        inline = [line for line in re.findall(r"`(plyhall [a-z]+ [^`]+)`", self.prose) if not set("[|") & set(line)]
        return self.shell_commands() + [Command.read(line) for line in transcripts + inline]


@dataclass(frozen=True)
class Command:
    arguments: tuple  # what follows `plyhall`
    output: str | None  # the file that `>` names

    def __str__(self):
        return shlex.join(self.arguments)

    @classmethod
    def read(cls, line):
        words = shlex.split(line, comments=True)[1:]
        output = words[words.index(">") + 1] if ">" in words else None
        return cls(tuple(takewhile(lambda word: word not in _SHELL_OPERATORS, words)), output)


PAGES = [Page(path) for path in (ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md")))]
