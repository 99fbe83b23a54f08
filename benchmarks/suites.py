"""Finds the public test suites."""

import os
from pathlib import Path


def suite_lines(name: str) -> list[str]:
    path = Path(os.environ.get("PLYHALL_SUITES", ""), name)
    if not path.is_file():
        raise SystemExit(f"set PLYHALL_SUITES to a folder that holds {name} (see docs/development.md)")
    return [line for line in path.read_text().splitlines() if line.strip()]
