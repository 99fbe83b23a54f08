"""The files of docs/how-to/deployment.md and workers.md. No container runs: their commands run on loopback."""

import asyncio
import getpass
import http.client
import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import urllib.error
import urllib.request
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import aiomqtt
import msgpack
import pytest

from tests.support import needs
from tests.support.brokers import subscribed
from tests.support.certificates import self_signed
from tests.support.commands import free_port, plyhall, plyhall_json, wait_until
from tests.support.postgres import PASSWORD
from tests.support.sandboxes import bot_that, write
from tests.support.wire import Wire

pytestmark = pytest.mark.slow

SECRETS = {
    "PLYHALL_DB_PASSWORD": PASSWORD,
    "PLYHALL_MQTT_PASSWORD": "s3cret of: mqtt",
    "PLYHALL_BOT_TOKEN": "s3cret-bot",
}
WORKER_TOKEN = "s3cret-worker"
KUBERNETES = needs.ROOT / "deploy" / "kubernetes.yaml"


def read_compose(variables):
    command = [needs.program("docker-compose"), "--env-file", os.devnull, "config", "--format=json"]
    return subprocess.run(command, cwd=needs.ROOT, env=os.environ | variables, capture_output=True, text=True)


@pytest.fixture
def compose():
    done = read_compose(SECRETS | {"PLYHALL_WORKER_TOKEN": WORKER_TOKEN})
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def replaced(text, changes):
    for theirs, ours in changes.items():
        text = text.replace(theirs, str(ours))
    return text


def test_the_compose_file_is_valid_and_closed_to_the_outside(compose):
    services = compose["services"]
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {"127.0.0.1"}
    assert not services["postgres"]["networks"].keys() & services["bot"]["networks"].keys()
    assert {name: each.get("user") for name, each in services.items() if "image" in each} == {
        "postgres": "postgres",
        "mosquitto": "mosquitto",
    }
    assert "\nUSER plyhall\n" in (needs.ROOT / "Dockerfile").read_text()
    for scaled in ("bot", "worker"):  # any of these would be in the way of --scale
        assert not {"ports", "container_name", "volumes"} & services[scaled].keys()


def test_a_composed_worker_reaches_only_the_server_and_has_no_other_secret(compose):
    services = compose["services"]
    (network,) = services["worker"]["networks"]
    assert compose["networks"][network]["internal"]
    assert {name for name, each in services.items() if network in each["networks"]} == {"server", "worker"}
    assert services["worker"]["environment"].keys() == {"PLYHALL_SERVER", "PLYHALL_TOKEN", "PLYHALL_SLOTS", "no_proxy"}


def test_with_no_workers_token_compose_leaves_the_work_to_the_servers_own_worker(monkeypatch):
    monkeypatch.delenv("PLYHALL_WORKERS")
    done = read_compose(SECRETS)
    assert (done.returncode, done.stderr) == (0, "")
    services = json.loads(done.stdout)["services"]
    assert services["worker"]["deploy"]["replicas"] == 0
    settings = services["server"]["environment"]
    assert (settings["PLYHALL_WORKERS"], settings["PLYHALL_WORKER_TOKEN"]) == ("1", "")


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    done = read_compose(SECRETS | {secret: ""})
    assert done.returncode != 0
    assert secret in done.stderr


async def test_the_composed_commands_and_settings_work_as_local_processes(compose, background, postgres, tmp_path):
    services, web, broker = compose["services"], free_port(), free_port()
    needs.program("mosquitto_passwd")
    path = {"PATH": f"{os.environ['PATH']}:{Path(needs.program('mosquitto')).parent}"}

    def local(text):
        places = {"0.0.0.0": "127.0.0.1", "listener 1883": "listener {broker} 127.0.0.1", "$$": "$"}
        places |= {f"{name}:": "127.0.0.1:" for name in ("postgres", "mosquitto", "server")}
        places |= {"1883": "{broker}", "8765": "{web}", "5432": "{database}"}
        places |= {"/mosquitto/data": tmp_path, "/mosquitto/config": tmp_path}
        return replaced(text, places | {"{broker}": broker, "{web}": web, "{database}": postgres.port})

    def environment(name, folder):
        settings = {variable: local(value) for variable, value in services[name]["environment"].items()}
        return os.environ | path | settings | {"PLYHALL_PORT": str(web), "PLYHALL_CONFIG": str(tmp_path / folder)}

    def start(name, folder):
        words = [local(word) for word in services[name]["command"]]
        program = {"program": words.pop(0)} if "image" in services[name] else {}
        return background(*words, **program, env=environment(name, folder))

    def healthy(name):
        _, program, *words = services[name]["healthcheck"]["test"]
        program = sys.executable if program == "python" else needs.program(program)
        return subprocess.run([program, *map(local, words)], capture_output=True).returncode == 0

    # What PostgreSQL's image does with its settings.
    wanted = services["postgres"]["environment"]
    assert (wanted["POSTGRES_USER"], wanted["POSTGRES_PASSWORD"]) == ("plyhall", PASSWORD)
    postgres.sql("postgres", f"CREATE DATABASE {wanted['POSTGRES_DB']}")
    settings = local(compose["configs"]["mosquitto"]["content"])
    Path("mosquitto.conf").write_text(f"user {getpass.getuser()}\n{settings}")
    assert (healthy("postgres"), healthy("mosquitto"), healthy("server")) == (True, False, False)

    start("mosquitto", "mosquitto").wait_for("running")
    server = start("server", "server")
    server.wait_for("serving")
    assert healthy("mosquitto") and healthy("server")
    hosts = [start("bot", f"bot-{number}") for number in (1, 2)]
    for host in hosts:
        host.wait_for("searcher is connected")

    async with subscribed(broker, "plyhall/matches/+") as receive:
        async with aiomqtt.Client("127.0.0.1", broker) as stranger:
            await stranger.publish("plyhall/matches/forged", b"forged", qos=1)
        ann = await Wire.join(f"ws://127.0.0.1:{web}/ws", "ann")
        terms = {
            "game": "connect4",
            "time": {"base_ms": 5_000, "increment_ms": 0},
            "opponents": ["searcher"],
            "seat": 1,
        }
        matches = []
        for _ in hosts:  # each has room for one, and the matches run on
            await ann.ask("challenge", **terms)
            matches.append((await ann.expect("state"))["match"])
            await ann.expect("moved", match=matches[-1])
        assert (await ann.ask("challenge", **terms))["code"] == "busy"
        published = [msgpack.unpackb(await receive()) for _ in range(4)]
    assert [each["match"] for each in published if each["type"] == "moved"] == matches

    for number in (1, 2):
        start("worker", f"worker-{number}").wait_for("plays up to 1 at once")

    # As `docker compose exec server plyhall ...`.
    reset = background("admin", "reset-token", "ann", env=environment("server", "server"))
    assert reset.process.wait(30) == 0, reset.output()
    assert server.stop(signal.SIGTERM) == 0
    assert "s3cret" not in server.output()


@pytest.mark.parametrize("release", ["1.25", "1.37"])
def test_the_manifest_fits_the_schema_of_kubernetes(release):
    command = [needs.program("kubernetes-validate"), "--strict", "--kubernetes-version", release, KUBERNETES]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "passed" in done.stdout) == (0, True), done.stdout + done.stderr


def test_the_manifests_arguments_and_variables_start_a_worker_with_a_slot_for_each_cpu(serve, background):
    pod = needs.module("yaml").safe_load(KUBERNETES.read_text())["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    assert pod["automountServiceAccountToken"] is False
    assert f"--uid {pod['securityContext']['runAsUser']} " in (needs.ROOT / "Dockerfile").read_text()
    assert container["resources"]["requests"] == container["resources"]["limits"]
    server = serve("--no-house-bots", "--worker-token", WORKER_TOKEN)

    def value(variable):
        match variable:
            case {"valueFrom": {"secretKeyRef": {"name": "plyhall-worker", "key": "token"}}}:
                return f"{WORKER_TOKEN}\n"  # as `admin worker-token` prints it
            case {"valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": "1"}}}:
                return container["resources"]["limits"]["cpu"]
        return variable["value"].replace("https://games.example.org", server.url)

    variables = {each["name"]: value(each) for each in container["env"]}
    background(*container["args"], env=os.environ | variables).wait_for("plays up to 4 at once")


@pytest.fixture
def site(background, serve, tmp_path, monkeypatch, request):
    """A server behind nginx, where an address may have three connections. Its standby listens on no port."""
    limit = f"address_connections={getattr(request, 'param', 3)}"
    nginx, secure, bare = needs.program("nginx"), free_port(), free_port()
    certificate, key = self_signed("site")
    url = f"https://127.0.0.1:{secure}"
    server = serve("--no-house-bots", "--public-url", url, "--proxy", "127.0.0.1", "--limit", limit)
    places = {"/etc/letsencrypt/live/games.example.org/fullchain.pem": certificate}
    places |= {"/etc/letsencrypt/live/games.example.org/privkey.pem": key, "games.example.org": "127.0.0.1"}
    places |= {"listen 80;": f"listen 127.0.0.1:{bare};", "listen 443 ": f"listen 127.0.0.1:{secure} "}
    places |= {"# server 192.0.2.2": "server 127.0.0.2"}
    text = replaced((needs.ROOT / "deploy" / "nginx.conf").read_text(), {":8765": f":{server.port}"} | places)
    folders = "".join(f"{each}_temp_path {tmp_path};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    Path("nginx.conf").write_text(f"{alone} http {{ access_log access.log; {folders}\n{text} }}")
    proxy = background("-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", program=nginx)

    def listens():
        assert proxy.process.poll() is None, proxy.output()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", secure)) == 0

    wait_until(listens)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    return SimpleNamespace(url=url, server=server, proxy=proxy, bare_port=bare)


def test_a_bot_and_a_person_play_through_the_proxy(site, background, monkeypatch):
    background("bot", "random", "--name", "dice", "--server", site.url).wait_for("connected to wss://")
    every_square = "".join(f"{file}{rank}\n" for file in "abc" for rank in "123")
    plyhall("play", "tictactoe", "--against", "dice", "--server", site.url, input=every_square)
    assert [each["reason"] for each in plyhall_json("matches", "--server", site.url)] == ["rules"]
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate" in plyhall("matches", "--server", site.url, code=1).stderr.lower()


@pytest.mark.parametrize("site", [20], indirect=True)
def test_a_large_submission_goes_up_and_a_worker_plays_it_through_the_proxy(site, background):
    token = plyhall("admin", "worker-token").stdout.strip()
    background("worker", "--server", site.url, "--slots=1", "--token", token).wait_for("connected to wss://")
    terms = ["--against=random", "--pairs=1", "--move-time=5s", "--name=hw"]
    plyhall("ladder", "connect4", "--detach", "--submissions", *terms)
    write({"mine/bot.py": bot_that("pass")})
    Path("mine/table.bin").write_bytes(os.urandom(2 << 20))  # twice what nginx allows in a request's body
    plyhall("submit", "mine", "--ladder=hw", "--server", site.url, "--name=ann")
    wait_until(lambda: plyhall_json("standings", "hw")[0]["games"] == 2)
    assert [each["reason"] for each in plyhall_json("matches")] == ["rules", "rules"]


def test_no_log_of_the_proxy_has_an_invitations_secret_even_while_the_server_is_down(site):
    def ask(connection, path, **headers):
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.getheader("Location")

    site.server.stop()
    secure = partial(http.client.HTTPSConnection, site.url.removeprefix("https://"))
    bare = partial(http.client.HTTPConnection, "127.0.0.1", site.bare_port)
    answer = ask(secure(), "/invitations/s3cret?from=chat")
    too_large = {"Content-Length": "9999999"}
    assert [ask(connect(), "/invitations/s3cret", **too_large)[0] for connect in (secure, bare)] == [413, 301]
    assert ask(secure(), "/invitation")[0] == 502
    site.proxy.stop()
    logs = site.proxy.output() + Path("access.log").read_text()
    assert "s3cret" not in logs
    assert logs.count("GET /invitation ") == 3  # an error for each of the two servers, and the access
    assert answer == (302, "/invitation#s3cret")


async def test_the_proxy_hides_the_metrics_and_tells_where_a_client_is(site):
    def status(path):
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(site.url + path) as response:
                return response.status
        except urllib.error.HTTPError as error:
            return error.code

    assert [status(path) for path in ("/invitation", "/", "/healthz")] == [200, 200, 200]
    assert [status(path) for path in ("/metrics", "/metrics?x")] == [404, 404]

    def connect(number, source):
        claim = {"X-Forwarded-For": f"192.0.2.{number}"}
        options = {"origin": site.url, "additional_headers": claim, "local_addr": (source, 0)}
        return Wire.open(f"wss{site.url.removeprefix('https')}/ws", ssl=ssl.create_default_context(), **options)

    wires = [await connect(number, "127.0.0.2") for number in range(4)] + [await connect(5, "127.0.0.3")]
    assert (await wires.pop(3).expect("error"))["code"] == "rate_limited"
    assert {(await each.ask("hello", protocol=1))["type"] for each in wires} == {"welcome"}
    await asyncio.gather(*(each.socket.close() for each in wires))
