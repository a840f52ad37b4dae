"""Whenever play pauses, makes `journal.db` whole, so that a copy of that one file is a saved game."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tabletally.app.on_changes import woken_by_changes
from tabletally.table.table import Table
from tabletally.util.background import surviving

PAUSE_SECONDS = 1.0


@asynccontextmanager
async def keep_whole(table: Table, *, pause: float = PAUSE_SECONDS) -> AsyncIterator[None]:
    checkpoints = table.checkpoints

    async def copy_in_a_pause() -> None:
        while True:
            writes = checkpoints.writes
            await asyncio.sleep(pause)
            if writes != checkpoints.writes:
                continue
            if await asyncio.to_thread(checkpoints.copy_log) and writes == checkpoints.writes:
                checkpoints.restart_log()
                return

    async def keep(changed: asyncio.Event) -> None:
        while True:
            with surviving("The journal's log could not be copied into its file."):
                await copy_in_a_pause()
            settled = checkpoints.writes
            while checkpoints.writes == settled:
                changed.clear()
                await changed.wait()

    async with woken_by_changes(table, keep):
        yield
