"""Decides when a running table backs itself up, and tells the GM if it cannot."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from tabletally.app.on_changes import woken_by_changes
from tabletally.storage.auto_backup import rotate
from tabletally.storage.database import UnusableJournal
from tabletally.table.table import Table
from tabletally.util.background import surviving
from tabletally.util.errors import UserError

FIRST_AFTER_SECONDS = 60.0
REST_SECONDS = 300.0


@asynccontextmanager
async def keep_backups(
    table: Table, *, first_after: float = FIRST_AFTER_SECONDS, rest: float = REST_SECONDS
) -> AsyncIterator[None]:
    async def keep(changed: asyncio.Event) -> None:
        await asyncio.sleep(first_after)
        while True:
            changed.clear()
            with surviving("No backup was made."):
                table.health.report("backups", await asyncio.to_thread(_attempt, table.folder))
            await asyncio.sleep(rest)
            await changed.wait()

    async with woken_by_changes(table, keep):
        yield


def _attempt(folder: Path) -> str | None:
    """What went wrong, for the GM."""
    try:
        rotate(folder)
    except UnusableJournal as error:
        return f"No backup was made. {error} Note the pools, then restart the table to see the ways to go on."
    except (UserError, OSError) as error:
        return f"No backup was made. {error}"
    return None
