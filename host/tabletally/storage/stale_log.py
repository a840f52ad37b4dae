"""Tells a journal's own log (-wal) from one that was left beside it.

Copying a stopped table's folder over an older copy replaces the journal, but not the log. SQLite would lay
that log's old pages over the new file, and so hide play that is there, or make a sound file look damaged.
"""

import operator
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from tabletally.storage import id_rows
from tabletally.storage.database import UnusableJournal, reporting_damage
from tabletally.storage.detectors import check_games_list, check_pages
from tabletally.storage.position import read_position
from tabletally.storage.read_only import connect_alone, connect_read_only
from tabletally.util.errors import UserError


class _Holding(NamedTuple):
    games: frozenset[str]
    counts: tuple[float, ...]  # none of these ever falls in play

    def covers(self, other: "_Holding") -> bool:
        return self.games >= other.games and all(map(operator.ge, self.counts, other.counts))


class LogFinding(NamedTuple):
    is_stale: bool = False  # the file is sound by itself, and its log could only take something away
    has_sound_pages: bool = False  # what is to be read has passed `check_pages` already


def examine_log(file: Path) -> LogFinding:
    if not Path(f"{file.resolve()}-wal").exists():
        return LogFinding()
    try:
        # This comes first, since a running table's log only gains on its file.
        alone = _holding(file, connect_alone, checked=False)
        if not alone.games:
            return LogFinding()
        with suppress(UnusableJournal):
            if _holding(file, connect_read_only, checked=True).covers(alone):
                return LogFinding(has_sound_pages=True)
        _holding(file, connect_alone, checked=True)
    except UserError:  # as when the power failed while the log was being copied into the file
        return LogFinding()
    return LogFinding(is_stale=True, has_sound_pages=True)


def _holding(file: Path, connect: Callable[[Path], sqlite3.Connection], *, checked: bool) -> _Holding:
    with reporting_damage(file), closing(connect(file)) as connection:
        connection.execute("BEGIN")  # one moment of a running table
        position = read_position(file, connection)
        if checked:
            check_pages(file, connection)
            check_games_list(file, connection)
        # An old page can hide rows from the middle of a table, and leave its last one.
        ids = id_rows.table_in(position.format)
        query = f"SELECT (SELECT count(*) FROM entries), total(number) FROM {ids}"
        return _Holding(position.games, (position.seq, position.edits, *connection.execute(query).fetchone()))
