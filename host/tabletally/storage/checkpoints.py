"""Makes the journal's file whole by itself, by copying its log (-wal) into it, without slowing a press."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from tabletally.storage.database import FULL_SYNC, reporting_damage


class Checkpoints:
    def __init__(self, file: Path, writer: sqlite3.Connection) -> None:
        self._file, self._writer = file, writer

    @property
    def writes(self) -> int:
        """Rises with every write to the journal."""
        return self._writer.total_changes

    def copy_log(self) -> bool:
        """Safe on any thread, and a press does not wait for it. False if a reader held part of it back."""
        uri = f"{self._file.resolve().as_uri()}?mode=rw"
        with reporting_damage(self._file), closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.executescript(f"PRAGMA synchronous = FULL; {FULL_SYNC}")
            busy, in_log, copied = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return not busy and in_log == copied

    def restart_log(self) -> None:
        """The first write after a whole copy starts a new log, at the price of a second sync.

        This write pays it, so that the next press does not. It also gives the new log a higher count of
        edits than any earlier one, by which `stale_log.py` can tell them apart.
        """
        self._writer.execute("PRAGMA synchronous = NORMAL")  # nothing is lost with this commit
        try:
            with suppress(sqlite3.OperationalError):  # a full disk
                self._writer.execute("UPDATE here SET edits = edits + 1")
        finally:
            self._writer.execute("PRAGMA synchronous = FULL")
