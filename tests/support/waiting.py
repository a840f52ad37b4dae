"""Waiting for a condition, since no fixed sleep is long enough on a busy machine."""

import asyncio
import time


def wait_until(condition, what="the condition", timeout=30.0, every=0.01):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(every)
    return value


async def until(condition, seconds=30):
    """The same, while the event loop goes on."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        await asyncio.sleep(0.005)
