"""A Mosquitto of the tests' own, on loopback, and a subscriber with none of plyhall's code in it."""

import asyncio
import getpass
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import aiomqtt

from tests.support import needs


def start_mosquitto(background, port, *settings):
    # Started by root, it would become a user who cannot read the test's files.
    lines = [f"user {getpass.getuser()}", "set_tcp_nodelay true", f"listener {port} 127.0.0.1"]
    Path("mosquitto.conf").write_text("\n".join([*lines, *(settings or ["allow_anonymous true"])]) + "\n")
    broker = background("-c", "mosquitto.conf", program=needs.program("mosquitto"))
    broker.wait_for("running")
    return broker


def password_file(user, password):
    Path("passwords").touch(0o600)
    subprocess.run([needs.program("mosquitto_passwd"), "-b", "passwords", user, password], check=True)
    return "password_file passwords"


@asynccontextmanager
async def subscribed(port, topic):
    """Gives a function that waits for the next payload, or for a certain one."""
    async with aiomqtt.Client("127.0.0.1", port) as client:
        await client.subscribe(topic, qos=1)

        async def receive(wanted=None):
            async with asyncio.timeout(20):
                async for message in client.messages:
                    if wanted in (None, message.payload):
                        return message.payload

        yield receive


async def retained(port, topic):
    """By topic."""
    found = {}
    async with aiomqtt.Client("127.0.0.1", port) as client, asyncio.timeout(20):
        await client.subscribe([(topic, 0), ("last", 0)])
        await client.publish("last", "word")
        async for message in client.messages:
            if message.topic.value == "last":
                return found
            if message.retain:
                found[message.topic.value] = message.payload
