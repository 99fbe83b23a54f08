"""Runs Python's cycle collector so that it does not pause a loaded server.

A full collection looks at every object, which takes a second with 10,000 connections. It would find next to nothing:
a closed connection and an ended match leave no cycles, and other garbage dies young.
"""

import asyncio
import gc
import sys
from collections.abc import Callable
from itertools import count

_STEP_S = 0.5
_STEPS_PER_LOOK = 20
# So many more than before make Python look at them without the timer. Moves that wait for a commit must not, since
# each holds some twenty objects for a moment.
_YOUNG_OBJECTS = 10_000
_NEVER = 2**31 - 1

# Memory is counted in Python's blocks. A connection or a match is allowed several times what it needs.
# The spare ones are for what one guest can make it hold for a while: a large ladder, long matches and their answers.
_SPARE_BLOCKS = 2_000_000
_BLOCKS_EACH = 1000


async def collect_garbage(load: Callable[[], int]) -> None:
    """Collect until cancelled. `load` counts the connections and the running matches.

    Python looks at young objects once it has more than before. A steady server never has, so without the timer they
    would pile up until one look stopped every match for a quarter of a second.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_YOUNG_OBJECTS, 1, _NEVER)
    least_blocks = sys.getallocatedblocks()  # since the last full collection
    try:
        for step in count(1):
            await asyncio.sleep(_STEP_S)
            gc.collect(1)
            if step % _STEPS_PER_LOOK == 0:
                # A full collection is worth its pause only when memory has grown by far more than the load explains.
                if sys.getallocatedblocks() - least_blocks > _SPARE_BLOCKS + _BLOCKS_EACH * load():
                    gc.collect()
                    least_blocks = sys.getallocatedblocks()
                least_blocks = min(least_blocks, sys.getallocatedblocks())
    finally:
        gc.set_threshold(*thresholds)
