"""Opens a journal of any format without ever harming a damaged or newer one."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tabletally.storage import database, migration
from tabletally.storage.database import FORMAT, DamagedJournal, format_of, reporting_damage
from tabletally.storage.detectors import check_pages
from tabletally.storage.read_only import connect_alone, connect_read_only
from tabletally.storage.shelves import log_files, set_aside
from tabletally.storage.stale_log import examine_log
from tabletally.util.errors import UserError
from tabletally.util.files import replacing

log = logging.getLogger(__name__)


def open_as_it_is(file: Path) -> sqlite3.Connection:
    """For reading, in whichever format it has."""
    _require_content(file)
    return connect_alone(file) if examine_log(file).is_stale else connect_read_only(file)


def open_for_reading(file: Path) -> sqlite3.Connection:
    """Safe while the table runs. A journal of an earlier format is read through a copy in memory."""
    with reporting_damage(file), ExitStack() as stack:
        connection = stack.enter_context(closing(open_as_it_is(file)))
        if format_of(file, connection) == FORMAT:
            stack.pop_all()
            return connection
        copy = sqlite3.connect(":memory:")  # the disk may be full or read-only
        _convert(file, connection, copy)
        return copy


def prepare_for_writing(file: Path, check: Callable[[sqlite3.Connection], None]) -> None:
    """Nothing changes unless its pages and `check` pass. Then a stale log goes, and any migration runs.

    A kill or a full disk at any point leaves a whole journal, in one format or the other.
    """
    _require_content(file)
    stale, has_sound_pages = examine_log(file)
    # Even closing a writable connection changes the file, so these only read.
    connect = connect_alone if stale else connect_read_only
    with reporting_damage(file), closing(connect(file)) as found:
        if (old_format := format_of(file, found)) == FORMAT:
            if not has_sound_pages:
                check_pages(file, found)
            check(found)
    if old_format == FORMAT:
        if stale:
            _set_log_aside(file)
        return
    with replacing(file) as draft, reporting_damage(file):
        with closing(connect(file)) as old, database.open_draft(draft) as new:
            _convert(file, old, new)
            check_pages(file, new)
            check(new)
        if stale:
            _set_log_aside(file)
        with closing(sqlite3.connect(file)) as old:
            # The old log goes into the old file, or it would be replayed into the new one.
            old.execute(database.FULL_SYNC)
            if old.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise UserError(f"Another program is reading {file}. Stop it, and start again.")
        with suppress(OSError):  # only a courtesy, for going back to the earlier version
            os.link(file, file.with_name(database.KEPT[old_format]))


def _require_content(file: Path) -> None:
    if not file.is_file():
        raise UserError(f"There is no game in {file.parent}: {file.name} is missing.")
    if file.stat().st_size == 0:  # SQLite would take it for a new file, and delete its log
        raise DamagedJournal(file, "it is empty")


def _set_log_aside(file: Path) -> None:
    try:
        place = set_aside(file.parent, log_files(file.resolve()))
    except OSError as error:
        raise UserError(f"Cannot set the old log of {file} aside: {error.strerror}.") from None
    log.info("%s is whole by itself. An old log that lay beside it is now in %s.", file, place)


def _convert(file: Path, old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    old.execute("BEGIN")
    check_pages(file, old)
    new.executescript(f"PRAGMA journal_mode = OFF; {database.SCHEMA}")
    with new:
        migration.copy(old, new, format_of(file, old))
        database.seal_games_list(new)
