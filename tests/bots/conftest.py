import asyncio
import textwrap
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from plyhall.bots.hosting.host import connect_bot
from plyhall.bots.hosting.pool import ThinkerPool
from plyhall.bots.spec import parse_bot
from plyhall.server.play.clock import Clock


@pytest.fixture
def wide_margin(monkeypatch):
    """A bot that uses all of a short clock does not lose on time to a busy machine. One that ignores it still does."""
    set_to = Clock.set_to
    monkeypatch.setattr(Clock, "set_to", lambda settings, _: set_to(settings, 3000))


@pytest.fixture
async def host(server):
    """Connects a bot named `bot`, from a spec or from its source."""
    async with AsyncExitStack() as stack:

        async def host(bot, url=server.url, capacity=1, options="", **hello):
            if "\n" in bot:
                Path("mine.py").write_text(textwrap.dedent(bot))
            spec = parse_bot(("mine.py" if "\n" in bot else bot) + options)
            pool = ThinkerPool(spec, capacity)
            running = await stack.enter_async_context(
                connect_bot(spec, pool, url, name="bot", capacity=capacity, **hello)
            )
            task = asyncio.create_task(running.run())
            stack.push_async_callback(asyncio.wait, [task])
            stack.callback(task.cancel)

        yield host
