"""The journal's SQLite file: its tables, its format's number, and what its errors mean."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

import msgspec

from tabletally.util.errors import UserError
from tabletally.util.files import replacing

FILE_NAME = "journal.db"
FORMAT = 3
KEPT = {number: f"journal-format-{number}.db" for number in range(1, FORMAT)}  # as it was before a migration
APPLICATION_ID = 0x54544C59  # "TTLY"
FULL_SYNC = "PRAGMA fullfsync = ON"  # on macOS, a plain sync stops at the drive's cache
_SMALL_CACHE = "PRAGMA cache_size = -256"  # in KB. The system caches the file anyway

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL,       -- tells this game from one of the same id in another journal
    name TEXT NOT NULL,
    archived INTEGER NOT NULL DEFAULT 0,
    opening BLOB NOT NULL,   -- the state before its first entry. format3.py describes each BLOB
    snapshot BLOB NOT NULL   -- a recent state, so that resuming replays only a few entries
);
CREATE TABLE rulesets (      -- each game's own copy
    game INTEGER NOT NULL REFERENCES games,
    since INTEGER NOT NULL,  -- the seq from which it holds
    name TEXT NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (game, since)
);
CREATE TABLE scenarios (     -- what the game began from, and each new slot after it will
    game INTEGER PRIMARY KEY REFERENCES games,
    record BLOB NOT NULL
);
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    record BLOB NOT NULL
);
CREATE INDEX entries_by_game ON entries (game);
CREATE TABLE command_ids (
    sender TEXT NOT NULL,
    number INTEGER NOT NULL,
    id TEXT NOT NULL,
    command TEXT NOT NULL,
    outcome TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (sender, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX command_ids_by_id ON command_ids (sender, id);
CREATE TABLE here (          -- one row
    game INTEGER REFERENCES games,  -- the game in play
    seq INTEGER NOT NULL,
    edits INTEGER NOT NULL,  -- counts the writes that add no entry
    checksum INTEGER NOT NULL  -- of the list of games
);
INSERT INTO here VALUES (NULL, 0, 0, 0);
"""
_GAMES_LIST = """
SELECT game, seq, NULL, NULL FROM here UNION ALL SELECT id, archived, uid, name FROM games
UNION ALL SELECT game, since, NULL, name FROM rulesets ORDER BY 1, 2, 3, 4
"""


class UnusableJournal(UserError):
    """Damaged, missing, or shorter than it was."""


class DamagedJournal(UnusableJournal):
    def __init__(self, file: Path, cause: object) -> None:
        super().__init__(f"{file} is damaged ({cause}), and has been left as it is.")


@contextmanager
def open_draft(draft: Path) -> Iterator[sqlite3.Connection]:
    """With no log and no syncs, since nothing is at stake until the file takes its place."""
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; {_SMALL_CACHE}")
        yield connection


def create(draft: Path) -> None:
    with reporting_full_disk(), open_draft(draft) as new:
        new.executescript(SCHEMA)
        with new:
            seal_games_list(new)


def open_for_writing(file: Path) -> sqlite3.Connection:
    if not file.exists():
        with replacing(file) as draft:
            create(draft)
    with reporting_damage(file):
        connection = sqlite3.connect(file, isolation_level=None)  # one statement is then one transaction
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            # The switch changes one sector. A rollback file, left by a kill, would lock readers out.
            connection.execute("PRAGMA journal_mode = OFF")
        connection.executescript(
            f"{FULL_SYNC}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; {_SMALL_CACHE}"
        )
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """For a writer's statements that must all be saved, or none."""
    connection.execute("BEGIN")
    with connection:
        yield


def seal_games_list(connection: sqlite3.Connection) -> None:
    """To end each transaction that changes the games, their names or the one in play."""
    connection.execute("UPDATE here SET edits = edits + 1, checksum = ?", (_games_checksum(connection),))


def is_games_list_sealed(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT checksum FROM here").fetchall() == [(_games_checksum(connection),)]


def _games_checksum(connection: sqlite3.Connection) -> int:
    return crc32(ascii(connection.execute(_GAMES_LIST).fetchall()).encode())


@contextmanager
def reporting_damage(file: Path) -> Iterator[None]:
    """Turns SQLite's and the decoder's errors into a message for the user."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
            raise DamagedJournal(file, error) from None
        raise UserError(f"Cannot use {file}: {error}.") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedJournal(file, error) from None


@contextmanager
def reporting_full_disk() -> Iterator[None]:
    """Tells a failure to write the copy from a failure to read the original. `replacing` names the file."""
    try:
        yield
    except sqlite3.OperationalError as error:
        name = getattr(error, "sqlite_errorname", "")
        if code := {"SQLITE_FULL": errno.ENOSPC, "SQLITE_IOERR_WRITE": errno.EIO}.get(name):
            raise OSError(code, os.strerror(code)) from None
        raise


def format_of(file: Path, connection: sqlite3.Connection) -> int:
    """Refuses what is no journal, or a newer one."""
    connection.execute(_SMALL_CACHE)
    application, version = connection.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID or version < 1:
        raise DamagedJournal(file, "it is not a tabletally journal")
    if version > FORMAT:
        raise UserError(
            f"{file} was saved by a newer tabletally (format {version}; this one reads {FORMAT}), "
            "and has been left as it is. Upgrade to open it."
        )
    return int(version)
