"""Everything that notices lost or damaged play.

    Failure                                         Noticed by        Run at
    ----------------------------------------------  ----------------  ----------------------------------
    A page or an index is torn, or the file is cut  check_pages       start, backup, restore, migration
    A byte of an entry, state or ruleset changed    check_records     start, backup, restore
    A byte of the list of games changed             check_games_list  start
    A byte of a command id's answer changed         damaged_receipts  start, backup, restore
    An entry is missing from the middle             check_follows     every replay
    A game's entries do not lead to its snapshot    check_replay      backup, restore
    The journal has gone                            check_present     start, and every reading
    The journal has lost its end, or every game     missing_play      start, and every reading

Three things look like a loss and are none, so nothing here reports them:
- a log that an earlier copy left behind, which `stale_log.py` passes over;
- the mark or the backups of another campaign, which `position.py` tells apart;
- a power cut, which can leave the mark behind the journal but never ahead (see `last_shown.py`).

A damaged command id loses no play, so it stops nothing. That id is refused, and never applied again.
"""

import logging
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tabletally.engine.entry import Entry, follows
from tabletally.engine.state import State
from tabletally.storage import database, id_rows, last_shown, seq_high_water
from tabletally.storage.database import DamagedJournal, UnusableJournal, reporting_damage
from tabletally.storage.format2 import unsealed
from tabletally.storage.last_shown import Shown
from tabletally.storage.position import Position, backup_position, is_other_play
from tabletally.storage.shelves import automatic_backups

if TYPE_CHECKING:
    from tabletally.storage.journal import JournalReader

_SEALED_RECORDS = """
SELECT record, game, seq FROM entries UNION ALL SELECT record, game, 0 FROM rulesets
UNION ALL SELECT opening, id, 0 FROM games UNION ALL SELECT snapshot, id, 0 FROM games
UNION ALL SELECT record, game, 0 FROM scenarios
"""

log = logging.getLogger(__name__)


def check_at_start(reader: "JournalReader") -> None:
    """After `check_pages`. To be quick, only the game in play is replayed, and only from its snapshot."""
    file, connection = reader.file, reader.connection
    check_records(file, connection)
    check_games_list(file, connection)
    if game := reader.current():
        reader.rules(game.id)
        reader.latest(game.id)
    if missing := missing_play(file, last_shown.read_shown(file.parent), reader.position()):
        raise UnusableJournal(f"{missing} It has been left as it is.")


def check_copy(reader: "JournalReader") -> None:
    """For a backup, as it is made and before it is restored."""
    check_pages(reader.file, reader.connection)
    check_records(reader.file, reader.connection)
    check_replay(reader)
    damaged_receipts(reader.file, reader.connection)


def check_pages(file: Path, connection: sqlite3.Connection) -> None:
    with reporting_damage(file):
        if (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DamagedJournal(file, verdict.splitlines()[-1])


def check_records(file: Path, connection: sqlite3.Connection) -> None:
    with reporting_damage(file):
        for sealed in connection.execute(_SEALED_RECORDS):
            unsealed(*sealed)


def check_games_list(file: Path, connection: sqlite3.Connection) -> None:
    with reporting_damage(file):
        if database.format_of(file, connection) > 2 and not database.is_games_list_sealed(connection):
            raise DamagedJournal(file, "its list of games fails its checksum")


def damaged_receipts(file: Path, connection: sqlite3.Connection) -> list[list[str]]:
    """The sender and the id of each. It warns of them too."""
    with reporting_damage(file):
        rows = connection.execute(f"SELECT checksum, {id_rows.TEXTS} FROM command_ids")
        found = [id_rows.decoded(*row[1:3]) for row in rows if not id_rows.is_sound(*row)]
    if found:
        log.warning(
            "In %s, the saved answers to %d command id(s) are damaged. No play is lost, "
            "but the disk may be failing.",
            *(file, len(found)),
        )
    return found


def check_follows(file: Path, state: State, entry: Entry) -> None:
    if not follows(state, entry):
        raise DamagedJournal(file, f"entry {entry.seq} does not follow from the one before")


def check_replay(reader: "JournalReader") -> None:
    for game in reader.games():
        reader.rules(game.id)
        state, latest = reader.replay(game.id, reader.opening(game.id)), reader.latest(game.id)
        if replace(state, seq=latest.seq) != latest:
            raise DamagedJournal(reader.file, f"the log of {game.name} does not lead to its saved state")


def check_present(folder: Path) -> None:
    """A folder that has never held a game passes. The journal is made before any of these other files."""
    file = folder / database.FILE_NAME
    signs = (seq_high_water.FILE_NAME, last_shown.FILE_NAME, *database.KEPT.values(), f"{file.name}-wal")
    if not file.exists() and (any((folder / sign).exists() for sign in signs) or automatic_backups(folder)):
        raise UnusableJournal(f"{file} is missing, though a game has been played in that folder.")


def missing_play(file: Path, mark: Shown | None, journal: Position) -> str | None:
    """Read `mark` before `journal`, since a running table's journal only grows."""
    folder = file.parent
    # access.json is made only once there is a game, and is the one sign of that which 0.1.0 left.
    was_played = all((folder / sign).exists() for sign in (seq_high_water.FILE_NAME, "access.json"))
    if journal.seq == 0 and not journal.games and (was_played or mark):
        return f"Every game is missing from {file}."
    if (known := shown_seq(folder, mark, journal)) > journal.seq:
        return f"{file} ends at seq {journal.seq}, so the play from there to seq {known} is missing."
    if mark and _is_about(mark, journal) and mark.seq == journal.seq and mark.edits > journal.edits:
        return f"The latest change to the list of games is missing from {file}."
    return None


def shown_seq(folder: Path, mark: Shown | None, journal: Position) -> int:
    """The newest seq of that journal's play that the table is known to have shown."""
    seq = mark.seq if mark and _is_about(mark, journal) else 0
    for file in reversed(automatic_backups(folder)):
        if (named := int(file.stem)) <= max(seq, journal.seq):
            break
        # A name alone proves nothing, since a person may have put a file such as 20270101.db there.
        if (found := backup_position(file)) and found.seq == named and not is_other_play(file, journal):
            return named
    return seq


def _is_about(mark: Shown, journal: Position) -> bool:
    return mark.campaign == journal.campaign or not (mark.campaign and journal.campaign)
