"""The ways to install."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import needs


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def data_files(root):
    kinds = (".html", ".css", ".js", ".svg", ".h", ".bin")
    return {path.relative_to(root) for path in root.rglob("*") if path.suffix in kinds}


@pytest.mark.slow
def test_with_no_c_compiler_the_wheel_is_whole_and_says_that_it_is_interpreted(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, needs.ROOT]
    assert "Warning" not in run(*build, env=os.environ | {"CC": "absent"}).stderr
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall("site")
    assert {path.name for path in Path("site").iterdir()} == {"plyhall", wheel.name.split("-cp")[0] + ".dist-info"}
    for folder in ("web", "bots", "games"):
        assert data_files(Path("site/plyhall", folder)) == data_files(needs.ROOT / folder)

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    plyhall = [sys.executable, "-m", "plyhall.cli"]
    run(*plyhall, "new", "game", "mine", "--from=kalah", env=environment)
    assert "class Mine(State)" in Path("mine.py").read_text()
    analysed = run(*plyhall, "analyse", "chess", "--depth=2", "--json", env=environment)
    assert json.loads(analysed.stdout)["compiled"] is False
    assert "runs interpreted" in analysed.stderr
    ladder = run(*plyhall, "ladder", "tictactoe", "--bot=search,depth=2", "--bot=random", "--json", env=environment)
    assert json.loads(ladder.stdout)["games"] == 20
