"""A whole data folder, as version 0.1.0 left it when it was killed after seeded random play.

`then.json` has what that version exported, and the secrets that it had handed out.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tabletally import recap
from tabletally.storage.backups import restore, write_backup
from tabletally.storage.command_ids import CommandId
from tabletally.storage.database import FILE_NAME, FORMAT, KEPT
from tabletally.table.opening import open_table
from tabletally.util.errors import UserError
from tests.storage.test_stored import STORED, within

OPEN = """
import pathlib, sys
from tabletally.table.opening import open_table
with open_table(pathlib.Path(sys.argv[1])): pass
"""


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(STORED / "format-1-folder.tar.xz", tmp_path)
    return tmp_path / "data"


@pytest.fixture
def then(folder):
    return json.loads((folder.parent / "then.json").read_text())


def format_of(file):
    with closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def assert_whole(folder, then):
    for story, exports in then["exports"].items():
        game, number = map(int, story.split())
        assert "".join(recap.export(folder, "csv", game, number)) == exports["csv"]
        old = json.loads(exports["json"])
        assert within(json.loads("".join(recap.export(folder, "json", game, number))), old) == old


def test_every_story_exports_as_it_did_before_and_after_the_migration(folder, then):
    assert_whole(folder, then)
    assert format_of(folder / FILE_NAME) == 1
    with open_table(folder):
        assert_whole(folder, then)
    assert (format_of(folder / FILE_NAME), format_of(folder / KEPT[1])) == (FORMAT, 1)


def test_play_goes_on_with_the_old_throw_ids_secrets_and_undos(folder, then):
    with open_table(folder) as table:

        def play(line, **options):
            return table.submit(*line.split(maxsplit=1), device="pod", **options)

        assert table.access.password("seat1") == then["password"]
        assert table.pairing.login_of(table.access.device(then["token"])) == "seat1"
        old_id = CommandId(table.access.sender("seat1"), "old-id")
        again = play("seat1 roll 1 20 target=9 difficulty=1", command_id=old_id)
        assert (again.duplicate, again.result.complications) == (True, 1)

        assert [face.value for face in table.view.throw.faces] == [3, None, None, None]
        assert len(play("seat2 undo").state.throw.faces) == 3
        assert play("gm undo").state.seats[1].bonus == 0  # its source was undone before the upgrade
        assert play("seat1 undo").ok and play("seat1 undo").error.brief == "It was refunded"
        assert [play("gm refund Ana").ok for _ in range(3)] == [True, True, False]
        assert [play("gm undo").ok for _ in range(3)] == [True] * 3
        assert play("seat1 undo").state.seats[0].momentum == 5


def test_a_backup_of_the_old_format_restores(folder, then, tmp_path):
    restore(tmp_path / "restored", folder / FILE_NAME)
    write_backup(folder, tmp_path / "backup.db")
    assert format_of(tmp_path / "backup.db") == FORMAT
    assert_whole(tmp_path / "restored", then)


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_a_kill_or_a_full_disk_at_any_step_loses_nothing(folder, then, tmp_path, fault):
    """Each run stops at the next call that syncs, links, renames or deletes, or in the midst of writing."""
    latest = {"exports": dict([then["exports"].popitem()])}
    calls = ["fsync", "fdatasync", "?link,linkat", "?rename,renameat,renameat2", "?unlink,unlinkat"]
    # With this filter no other call is stopped at, which is quicker. No signal can be injected through it.
    quicker = ["--follow-forks", "--seccomp-bpf"] if fault.startswith("error") else []
    left_in = set()
    for call, nths in (*((call, range(1, 5)) for call in calls), ("pwrite64", (3, 30, 60, 100, 150))):
        for nth in nths:
            shutil.copytree(folder, copy := tmp_path / f"{call[:4]}{nth}")
            strace = [
                "strace",
                *quicker,
                "-o",
                tmp_path / "trace",
                "-e",
                f"trace={call}",
                "-e",
                f"inject={call}:{fault}:when={nth}",
            ]
            subprocess.run([*strace, sys.executable, "-c", OPEN, copy], capture_output=True)
            if not any(mark in (tmp_path / "trace").read_text() for mark in ("INJECTED", "killed by")):
                break
            left_in.add(int.from_bytes((copy / FILE_NAME).read_bytes()[60:64]))
            with open_table(copy):
                assert_whole(copy, latest)
    assert left_in == {1, FORMAT}


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM entries WHERE seq = 20",
        "UPDATE entries SET entry = '{}' WHERE seq = 1",
        "UPDATE games SET snapshot = json_set(snapshot, '$.board.threat', 99)",
    ],
)
def test_a_damaged_old_journal_is_left_as_it_is(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        connection.execute(statement)
    before = (folder / FILE_NAME).read_bytes()
    with pytest.raises(UserError, match="damaged"), open_table(folder):
        pass
    assert (folder / FILE_NAME).read_bytes() == before


@pytest.mark.parametrize("ruleset", ["morlencir", "sta"])
def test_a_plain_tap_takes_under_300_bytes(make_table, tmp_path, ruleset):
    table, sizes = make_table(ruleset, ["Alexandra", "Ben"]), []
    for _ in range(2):
        for _ in range(250):
            assert table.submit("seat1", "gain", device="pod").ok
            assert table.submit("seat1", "spend", device="pod").ok
        write_backup(table.folder, tmp_path / "backup.db")
        sizes.append((tmp_path / "backup.db").stat().st_size)
    assert (sizes[1] - sizes[0]) / 500 < 300
