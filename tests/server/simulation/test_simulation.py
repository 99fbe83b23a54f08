"""The real lobby and referees, from the gateway in, under bad links, slow commits and crashes.

Each `require` here, in disk.py, in links.py and in devices.py states an invariant. `SIMULATIONS=500` runs more seeds.
"""

import asyncio
import gc
import logging
import os
import random
import secrets
import weakref
from collections import Counter
from types import SimpleNamespace

import pytest

from plyhall.games import load_game
from plyhall.server.app import assemble
from plyhall.server.limits import Limits
from plyhall.server.net.connection import Connection
from plyhall.server.play.services import Services
from plyhall.server.runtime.metrics import Metrics
from plyhall.server.runtime.tasks import Tasks
from plyhall.server.session import Session
from plyhall.server.settings import Settings
from tests.server.simulation.clockwork import JumpingLoop, LoopTime
from tests.server.simulation.devices import GAMES, Device
from tests.server.simulation.disk import Disk
from tests.server.simulation.links import Link

# A name and a bot's capacity, for each device. Two players have two each.
DEVICES = [("ada", None), ("ada", None), ("bob", None), ("cy", None), ("one", 1), ("twin", 1), ("twin", 2)]
LIMITS = Limits(message_burst=10**9, work_burst_ms=10**9)  # an allowance runs on real time


class World:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.broken = []
        self.seen = Counter()
        self.stormy = True
        self.challenges = []
        self.links = weakref.WeakSet()
        self.disk = Disk(self.chance, self.require)
        self.names = sorted({name for name, _ in DEVICES})
        self.devices = [Device(self, name, capacity, self.chance.random()) for name, capacity in DEVICES]
        self._referees = weakref.WeakSet()

    def require(self, holds, invariant):
        """It raises nothing, since the server would take that for a fault of its own, and carry on."""
        if not holds:
            self.broken.append(f"at {asyncio.get_running_loop().time():.3f} s: {invariant}")

    def connect(self, device):
        self.links.add(link := Link(self, device))
        if self._gateway.closing:
            link.cut()
        else:
            link.session = Session(self._services, self._gateway, link, None)
        return link

    async def _start_server(self):
        settings = Settings(None, games=tuple(map(load_game, GAMES)), limits=LIMITS)
        services = Services(self.disk, LoopTime(), Tasks(), None, LIMITS, Metrics())
        gateway = assemble(settings, services, self.disk, SimpleNamespace(nudge=lambda: None), "admin")
        await gateway.registry.recover(settings.restart_wait_ms, temporary=False)
        await gateway.dispatch.lobby.invitations.recover()
        gateway.registry.on_end.append(self._referees.add)
        self._services, self._gateway, self.registry = services, gateway, gateway.registry

    async def _crash(self):
        self._gateway.closing = True
        self._services.time.stop()
        for link in self.links:
            link.cut()
        await self._services.tasks.cancel()
        self.disk.crash()

    async def run(self):
        await self._start_server()
        lives = [asyncio.create_task(device.live()) for device in self.devices]
        await asyncio.sleep(self.chance.uniform(5, 15))
        await self._crash()
        await self._start_server()
        await asyncio.sleep(15)

        self.stormy = False
        await asyncio.sleep(2)
        for device in self.devices:
            device.connect()
        await asyncio.sleep(25)  # less than any wait for an absent player
        for life in lives:
            life.cancel()
        await asyncio.sleep(2)
        self._check_the_calm()

        for device in self.devices:
            device.link.cut()
            device.link = None
        await asyncio.sleep(60)
        gc.collect()
        left = [
            *self.links,
            *self._referees,
            *self.registry.running,
            *self._services.time.alarms,
            *self.registry.everyone(),
        ]
        self.require(not left and len(asyncio.all_tasks()) == 1, "nothing is left over once everyone has gone")

    def _check_the_calm(self):
        matches = self.disk.matches
        self.require(all(each.result for each in matches.values()), "once the links are good, every match finishes")
        for device in self.devices:
            self.require(not any(device.link.unanswered.values()), "a request has one answer")
            for match, view in device.views.items():
                truth = (matches[match].moves, matches[match].result and matches[match].result.reason)
                self.require((view.moves, view.reason) == truth, "in the end every view is the truth")
        self.seen.update(each.result.reason for each in matches.values() if each.result)


def simulate(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(secrets, "randbelow", chance.randrange)
    monkeypatch.setattr(random, "sample", chance.sample)
    monkeypatch.setattr(random, "randrange", chance.randrange)
    monkeypatch.setattr(Connection, "__hash__", lambda connection: hash(connection.socket))  # the order of its sets
    monkeypatch.setattr("plyhall.server.net.rate_limit._LOOP_BURST_MS", 10**9)
    if seed % 2:  # every welcome and handing over then takes several turns of the loop
        monkeypatch.setattr("plyhall.server.play.registry._PLIES_PER_ITERATION", 0)
        monkeypatch.setattr("plyhall.server.gateway._MANY_PLIES", 0)
    world = World(seed)
    with asyncio.Runner(loop_factory=JumpingLoop) as runner:
        runner.run(world.run())
    return world


@pytest.fixture(autouse=True)
def quick_collections():
    """Only what a simulation makes need be searched for garbage."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMULATIONS", 8))))
def test_the_invariants_hold_through_a_storm_and_a_crash(seed, monkeypatch, caplog):
    world = simulate(seed, monkeypatch)
    assert world.broken[:5] == []
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]
    assert world.seen.keys() >= {"rules", "declined", "replaced", "busy", "unauthorized", "not_found", "match_over"}
