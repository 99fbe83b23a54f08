"""Reads the stack that Python's faulthandler writes, which it can do even while a process is inside C code."""

import re
import traceback
from collections.abc import Mapping, Reversible
from pathlib import Path

_FRAME = re.compile(r'  File "(.*)", line ([0-9]{1,9}) in (.*)')


def read_stack(lines: Reversible[str], texts: Mapping[Path, str]) -> list[traceback.FrameSummary]:
    """Return the frames, the outermost first. The stack has the innermost first, and is in ASCII.

    Only lines of these `texts` are quoted, or a process could have any file quoted by naming it.
    """
    paths = {str(path).encode("ascii", "backslashreplace").decode(): path for path in texts}
    frames = []
    for found in filter(None, map(_FRAME.fullmatch, reversed(lines))):
        path, number = paths.get(found[1]), int(found[2])
        line = "".join(texts[path].split("\n")[number - 1 : number]) if path else ""
        frames.append(traceback.FrameSummary(str(path or found[1]), number, found[3], lookup_line=False, line=line))
    return frames
