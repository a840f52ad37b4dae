"""Finds the dice that someone rolls, so that nobody has to know a die's name to pair it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from bleak.backends.device import BLEDevice

from tabletally.backends.pixels.protocol import Broadcast
from tabletally.backends.pixels.rolls import Rolls
from tabletally.backends.pixels.scanner import scanning

WAIT_SECONDS = 60.0
ONE_THROW_SECONDS = 2.0


async def next_throw(listening: Callable[[], None]) -> list[Broadcast]:
    """The dice of the next throw, as each landed. None if nothing is thrown in time."""
    rolls: defaultdict[str, Rolls] = defaultdict(Rolls)
    landed: dict[str, Broadcast] = {}
    first = asyncio.Event()

    def hear(_: BLEDevice, broadcast: Broadcast) -> None:
        if rolls[broadcast.id].face(broadcast.motion, time.monotonic()):
            landed[broadcast.id] = broadcast
            first.set()

    async with scanning(hear):
        listening()
        with suppress(TimeoutError):
            await asyncio.wait_for(first.wait(), WAIT_SECONDS)
            await asyncio.sleep(ONE_THROW_SECONDS)
    return list(landed.values())
