"""For a job in the background that sleeps until something happens at the table."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager

from tabletally.table.table import Table
from tabletally.util.background import in_background

Job = Callable[[asyncio.Event], Coroutine[None, None, None]]


@asynccontextmanager
async def woken_by_changes(table: Table, job: Job) -> AsyncIterator[None]:
    """The job is given an event that every change sets, and that it clears itself."""
    changed = asyncio.Event()
    unwatch = table.watch(lambda _: changed.set())
    try:
        async with in_background(job(changed)):
            yield
    finally:
        unwatch()
