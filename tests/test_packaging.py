"""The ways to install and deploy."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests import needs
from tests.commands import free_port


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_with_no_c_compiler_the_wheel_is_whole_and_says_that_it_is_interpreted(tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, needs.ROOT, env=os.environ | {"CC": "absent"})
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall("site")
    assert {path.name for path in Path("site").iterdir()} == {"plyhall", wheel.name.split("-cp")[0] + ".dist-info"}

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    plyhall = [sys.executable, "-m", "plyhall.cli"]
    analysed = run(*plyhall, "analyse", "chess", "--depth=2", "--json", env=environment)
    assert json.loads(analysed.stdout)["compiled"] is False
    assert "runs interpreted" in analysed.stderr
    ladder = run(*plyhall, "ladder", "tictactoe", "--bot=search,depth=2", "--bot=random", "--json", env=environment)
    assert json.loads(ladder.stdout)["games"] == 20


@pytest.fixture
def compose():
    return json.loads(run(needs.program("docker-compose"), "config", "--format=json", cwd=needs.ROOT).stdout)


def test_the_compose_file_is_valid_and_publishes_only_on_loopback(compose):
    assert set(compose["services"]) == {"server", "mosquitto", "bot"}
    assert {port["host_ip"] for each in compose["services"].values() for port in each.get("ports", [])} == {"127.0.0.1"}


def test_the_composed_commands_and_settings_work_as_local_processes(compose, background):
    web, broker = free_port(), free_port()

    def local(text):
        for theirs, ours in {"0.0.0.0": "127.0.0.1", "//mosquitto": "//127.0.0.1", "//server": "//127.0.0.1"}.items():
            text = text.replace(theirs, ours)
        return (
            text.replace("listener 1883", "listener 1883 127.0.0.1")
            .replace("1883", str(broker))
            .replace("8765", str(web))
        )

    def start(name):
        service = compose["services"][name]
        settings = {variable: local(value) for variable, value in service["environment"].items()}
        return background(*service["command"], env=os.environ | settings | {"PLYHALL_PORT": str(web)})

    Path("mosquitto.conf").write_text(local(compose["configs"]["mosquitto"]["content"]))
    background("-c", "mosquitto.conf", program=needs.program("mosquitto")).wait_for("running")
    server = start("server")
    server.wait_for("serving")
    server.wait_for("Publishing to the MQTT broker")
    run(sys.executable, *map(local, compose["services"]["server"]["healthcheck"]["test"][2:]))
    start("bot").wait_for("searcher is connected")
