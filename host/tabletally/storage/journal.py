"""The append-only record of every game. Each write is one transaction, synced before it returns."""

import math
import secrets
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tabletally.engine.entry import Entry, apply
from tabletally.engine.ruleset import Ruleset
from tabletally.engine.state import State
from tabletally.storage import command_ids, database, detectors, id_rows, records
from tabletally.storage.checkpoints import Checkpoints
from tabletally.storage.command_ids import CommandId, Receipt
from tabletally.storage.database import DamagedJournal, reporting_damage, transaction
from tabletally.storage.format2 import sealed, unsealed
from tabletally.storage.last_shown import Shown, ShownWriter, read_shown
from tabletally.storage.opening import open_for_reading, prepare_for_writing
from tabletally.storage.position import LAST_SEQ, Position, read_position
from tabletally.storage.records import Row as Row
from tabletally.storage.seq_high_water import SeqHighWater

SNAPSHOT_EVERY = 100

_ADD_ENTRY = "INSERT INTO entries VALUES (?, ?, ?)"
_GAMES = """
SELECT id, name, (SELECT name FROM rulesets WHERE game = id ORDER BY since DESC LIMIT 1), archived, uid
FROM games ORDER BY id
"""


class Game(msgspec.Struct, frozen=True):
    id: int
    name: str
    ruleset: str
    archived: bool
    uid: str


class RulesHistory(NamedTuple):
    changed_at: list[int]  # the game's opening, and then the seq of each change
    rules: list[Ruleset]

    def at(self, seq: int) -> Ruleset:
        """The rules under which the command with that seq was given."""
        return self.rules[max(0, bisect_left(self.changed_at, seq) - 1)]


class JournalReader:
    def __init__(self, file: Path, connection: sqlite3.Connection | None = None) -> None:
        self.file = file
        self.connection = connection or open_for_reading(file)

    def close(self) -> None:
        self.connection.close()

    def games(self) -> list[Game]:
        rows = self._all(_GAMES)
        return [Game(key, name, ruleset, bool(archived), uid) for key, name, ruleset, archived, uid in rows]

    def current(self) -> Game | None:
        (key,) = self._one("SELECT game FROM here")
        return next((game for game in self.games() if game.id == key), None)

    def position(self) -> Position:
        return read_position(self.file, self.connection)

    def last_seq(self) -> int:
        return int(self._one(LAST_SEQ)[0])

    def rules(self, game: int) -> Ruleset:
        (record,) = self._one("SELECT record FROM rulesets WHERE game = ? ORDER BY since DESC", game)
        with reporting_damage(self.file):
            return records.decode_rules(record, game)

    def rules_history(self, game: int) -> RulesHistory:
        rows = self._all("SELECT since, record FROM rulesets WHERE game = ? ORDER BY since", game)
        with reporting_damage(self.file):
            return RulesHistory(
                [row[0] for row in rows], [records.decode_rules(row[1], game) for row in rows]
            )

    def scenario(self, game: int) -> object:
        """With the keys of a scenario file, or None if the game began from none."""
        for (record,) in self._all("SELECT record FROM scenarios WHERE game = ?", game):
            with reporting_damage(self.file):
                return msgspec.msgpack.decode(unsealed(record, game))
        return None

    def opening(self, game: int) -> State:
        return self._state("SELECT opening FROM games WHERE id = ?", game)

    def latest(self, game: int) -> State:
        """The game's snapshot, brought up to date by replaying the entries after it."""
        snapshot = self._state("SELECT snapshot FROM games WHERE id = ?", game)
        return replace(self.replay(game, snapshot), seq=self.last_seq())

    def replay(self, game: int, state: State, *, before: float = math.inf) -> State:
        for *_, entry in self.rows(game, after=state.seq, before=before):
            detectors.check_follows(self.file, state, entry)
            state = apply(state, entry)
        return state

    def entry(self, seq: int) -> Entry:
        game, record = self._one("SELECT game, record FROM entries WHERE seq = ?", seq)
        with reporting_damage(self.file):
            return records.decode_row(record, game, seq).entry

    def rows(
        self,
        game: int,
        *,
        after: int = -1,
        before: float = math.inf,
        backwards: bool = False,
        limit: int = -1,
    ) -> Iterator[Row]:
        query = "SELECT seq, record FROM entries WHERE game = ? AND seq > ? AND seq < ? ORDER BY seq"
        with reporting_damage(self.file):
            found = self.connection.execute(
                f"{query} {'DESC' if backwards else 'ASC'} LIMIT ?", (game, after, before, limit)
            )
            for seq, record in found:
                yield records.decode_row(record, game, seq)

    def receipt(self, command_id: CommandId) -> Receipt | None:
        query = f"SELECT checksum, {id_rows.TEXTS} FROM command_ids WHERE sender = ? AND id = ?"
        for row in self._all(query, *command_id):
            command, outcome = id_rows.decoded(*row[3:]) if id_rows.is_sound(*row) else ("", "")
            return Receipt(command_id, command, outcome)
        return None

    def _state(self, query: str, game: int) -> State:
        with reporting_damage(self.file):
            return records.decode_state(self._one(query, game)[0], game)

    def _all(self, query: str, *values: object) -> list[sqlite3.Row]:
        with reporting_damage(self.file):
            return self.connection.execute(query, values).fetchall()

    def _one(self, query: str, *values: object) -> sqlite3.Row:
        if not (rows := self._all(query, *values)):
            raise DamagedJournal(self.file, "a record is missing")
        return rows[0]


class Journal(JournalReader):
    """The writer. `missing_play.open_journal` opens it."""

    def __init__(self, folder: Path) -> None:
        file = folder / database.FILE_NAME
        if file.exists():
            prepare_for_writing(file, lambda found: detectors.check_at_start(JournalReader(file, found)))
        super().__init__(file, database.open_for_writing(file))
        self.checkpoints = Checkpoints(file, self.connection)
        self._mark = SeqHighWater(folder)
        self._unsnapped = SNAPSHOT_EVERY
        self._shown = ShownWriter(folder)
        position, shown = self.position(), read_shown(folder) or Shown(-1)
        self._campaign = position.campaign
        with suppress(sqlite3.OperationalError):  # a full disk
            self._blank_damaged_receipts()
            if position.games and (shown.seq, shown.campaign) != (position.seq, position.campaign):
                # A kill may have left the last commit unsynced, and the mark must never be ahead of the disk.
                self.connection.execute("PRAGMA wal_checkpoint")
                self._shown.write(Shown(position.seq, campaign=position.campaign))

    def close(self) -> None:
        super().close()
        self._shown.close()

    def next_seq(self) -> int:
        """The seq at which a game is opened or taken up again."""
        return self.last_seq() + 1 if self.current() else max(self._mark.value, self.last_seq())

    def append(self, game: int, record: bytes, state: State, receipt: Receipt | None) -> None:
        """`record` is the encoded row that led to `state`."""
        seq, connection, due = state.seq, self.connection, self._unsnapped >= SNAPSHOT_EVERY
        self._mark.cover(seq)
        with reporting_damage(self.file), transaction(connection) if due or receipt else nullcontext():
            connection.execute(_ADD_ENTRY, (seq, game, record))
            if due:
                snapshot = records.encode_state(game, state)
                connection.execute("UPDATE games SET snapshot = ? WHERE id = ?", (snapshot, game))
            if receipt:
                self._insert_receipt(receipt)
        self._shown.write(Shown(seq, 0, self._campaign))
        self._unsnapped = 1 if due else self._unsnapped + 1

    def keep_receipt(self, receipt: Receipt) -> None:
        with reporting_damage(self.file), transaction(self.connection):
            self._insert_receipt(receipt)

    def add_game(
        self,
        name: str,
        rules: Ruleset,
        opening: State,
        *,
        scenario: object = None,
        archiving: int | None = None,
        replacing: bool = False,
    ) -> None:
        """The new game becomes the one in play. It may be `replacing` an only game that has no entries."""
        with self._changing_games(opening.seq) as connection:
            uid = secrets.token_hex(8)
            if replacing:
                (uid,) = self._one("SELECT uid FROM games")  # which also names the campaign
                connection.execute("DELETE FROM rulesets")
                connection.execute("DELETE FROM scenarios")
                connection.execute("DELETE FROM games")
            (game,) = self._one("SELECT ifnull(max(id), 0) + 1 FROM games")
            state, record = records.encode_state(game, opening), records.encode_rules(game, rules)
            connection.execute(
                "INSERT INTO games VALUES (?, ?, ?, 0, ?, ?)",
                (game, uid, name, state, state),
            )
            connection.execute(
                "INSERT INTO rulesets VALUES (?, ?, ?, ?)", (game, opening.seq, rules.name, record)
            )
            if scenario:
                connection.execute("INSERT INTO scenarios VALUES (?, ?)", (game, sealed(scenario, game)))
            connection.execute("UPDATE here SET game = ?, seq = ?", (game, opening.seq))
            connection.execute("UPDATE games SET archived = 1 WHERE id = ?", (archiving,))
        if game == 1:  # so that the file is never taken for a new one, even if it is copied at once
            with suppress(sqlite3.OperationalError):
                self.connection.execute("PRAGMA wal_checkpoint")

    def change_rules(self, game: int, rules: Ruleset, row: Row | None) -> None:
        """It takes the next seq, as does `row`, which holds whatever the change does to the state."""
        with self._changing_games(seq := self.next_seq()) as connection:
            record = records.encode_rules(game, rules)
            connection.execute("INSERT INTO rulesets VALUES (?, ?, ?, ?)", (game, seq, rules.name, record))
            if row:
                connection.execute(_ADD_ENTRY, (seq, game, records.encode_row(game, row)))
            connection.execute("UPDATE here SET seq = ?", (seq,))

    def switch_to(self, game: int, seq: int) -> None:
        with self._changing_games(seq) as connection:
            connection.execute("UPDATE here SET game = ?, seq = ?", (game, seq))
            connection.execute("UPDATE games SET archived = 0 WHERE id = ?", (game,))
        self._unsnapped = SNAPSHOT_EVERY

    def update_game(self, game: Game) -> None:
        with self._changing_games() as connection:
            values = (game.name, game.archived, game.id)
            connection.execute("UPDATE games SET name = ?, archived = ? WHERE id = ?", values)

    def _insert_receipt(self, receipt: Receipt) -> None:
        sender, execute = receipt.command_id.sender, self.connection.execute
        (number,) = execute(
            "SELECT ifnull(max(number), 0) + 1 FROM command_ids WHERE sender = ?", (sender,)
        ).fetchone()
        execute(id_rows.INSERT, (number, *id_rows.sealed(*receipt.command_id, *receipt[1:])))
        execute(
            "DELETE FROM command_ids WHERE sender = ? AND number <= ?", (sender, number - command_ids.KEPT)
        )

    def _blank_damaged_receipts(self) -> None:
        """Their ids stay, so that none of those commands can count twice."""
        for command_id in detectors.damaged_receipts(self.file, self.connection):
            *_, checksum = id_rows.sealed(*command_id, "", "")
            self.connection.execute(
                "UPDATE command_ids SET command = '', outcome = '', checksum = ? WHERE sender = ? AND id = ?",
                (checksum, *command_id),
            )

    @contextmanager
    def _changing_games(self, seq: int = 0) -> Iterator[sqlite3.Connection]:
        self._mark.cover(seq)
        with reporting_damage(self.file), transaction(self.connection):
            yield self.connection
            database.seal_games_list(self.connection)
        position = self.position()
        self._campaign = position.campaign
        self._shown.write(Shown(position.seq, position.edits, position.campaign))
