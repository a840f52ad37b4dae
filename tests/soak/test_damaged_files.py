"""Flipped bits, cut files and missing files in the data folder of a table that was killed.

The long run: scripts/test tests/soak/test_damaged_files.py --kills 200 --seed N
"""

import os
import shutil
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from tabletally import rulesets
from tabletally.storage.auto_backup import rotate
from tabletally.storage.database import FILE_NAME
from tabletally.storage.journal import JournalReader
from tabletally.storage.missing_play import Loss
from tabletally.table.opening import open_table
from tabletally.util.errors import UserError
from tests.storage.test_missing_play import files_of
from tests.support.pages import ThreadedPage
from tests.support.plays import gm_command
from tests.support.program import shell

RULES = rulesets.load("morlencir")
SEATS = [f"seat{n}" for n in range(1, 6)]
PLAYERS = "Ana,Ben,Cleo,Dev,Eli"


def flip_a_bit(file, random):
    if content := bytearray(file.read_bytes()):
        content[random.randrange(len(content))] ^= 1 << random.randrange(8)
        file.write_bytes(content)


def cut_short(file, random):
    os.truncate(file, random.choice([0, *[random.randint(0, file.stat().st_size)] * 3]))


def remove(file, random):
    file.unlink()


def damage(folder, random):
    """One to three files, the journal's most often. The mark is spared then: it is what notices."""
    journal = sorted(folder.glob("journal.db*"))
    others = sorted(file for file in folder.rglob("*") if file.is_file() and file not in journal)
    files = {random.choice(random.choice([journal, journal, others])) for _ in range(random.randint(1, 3))}
    if files & set(journal):
        files.discard(folder / "shown")
    harms = {file: random.choice([flip_a_bit, flip_a_bit, cut_short, remove]) for file in sorted(files)}
    for file, harm in harms.items():
        harm(file, random)
    return {file.name: harm.__name__ for file, harm in harms.items()}


def everything_in(folder):
    with closing(JournalReader(folder / FILE_NAME)) as journal:
        games = journal.games()
        return journal.current(), [
            (game, journal.latest(game.id), [*journal.rows(game.id)]) for game in games
        ]


def play_and_kill(sim, random):
    """Some of the play ends up in the journal's main file, some only in its log, and some in backups."""
    acknowledged = []
    for last in (False, True):
        with ThreadedPage(sim, link=sim.logins()["links"]["gm"]) as page:
            for count in range(60):
                if page.ask("do", id=f"{last}-{count}", do=(text := gm_command(random, RULES, SEATS)))["ok"]:
                    acknowledged.append(text)
                if count == 30:
                    rotate(sim.data)
        if not last:
            sim.stop()
            assert shell("games", "new", "--players", PLAYERS, "--data", sim.data).returncode == 0
            sim.start()
    sim.kill()
    return acknowledged


@pytest.mark.timeout(0)  # the long run takes minutes
def test_every_acknowledged_command_is_there_or_the_table_says_what_is_missing(make_sim, tmp_path, request):
    kills, random = request.config.getoption("--kills"), Random(request.config.getoption("--seed"))
    sim = make_sim("--players", PLAYERS)
    acknowledged = play_and_kill(sim, random)
    killed, folder, outcomes = tmp_path / "killed", tmp_path / "damaged", Counter()
    shutil.copytree(sim.data, killed, ignore=shutil.ignore_patterns("*.sock", ".*"))
    _, games = whole = everything_in(killed)
    assert [row.command for *_, rows in games for row in rows] == acknowledged

    for _ in range(5 * kills):
        shutil.rmtree(folder, ignore_errors=True)
        done = damage(shutil.copytree(killed, folder), random)
        before = files_of(folder)
        try:
            with open_table(folder):
                assert everything_in(folder) == whole, done
            outcomes["whole"] += 1
        except Loss as loss:
            assert FILE_NAME in str(loss) and done.keys() & {FILE_NAME, f"{FILE_NAME}-wal"}, (done, loss)
            assert lasting(files_of(folder)) == lasting(before), done
            (way := random.choice(loss.ways)).take()
            if "access.json" not in done:
                with open_table(folder) as table:
                    assert table.view.seq > games[-1][1].seq, (done, way)
            outcomes[way.name] += 1
        except UserError as error:
            assert any(name in str(error) for name in done), (done, error)
            assert "access.json" in done or "newer tabletally" in str(error), (done, error)
            outcomes["another refusal"] += 1
    assert outcomes["whole"] and outcomes["newest"]

    # The real program reads more files than the journal, such as its broker's.
    for file in sorted(sim.data.rglob("*")):
        if file.is_file() and file.name not in (FILE_NAME, f"{FILE_NAME}-wal", "access.json"):
            random.choice([flip_a_bit, cut_short, remove])(file, random)
    sim.start()
    with sim.app() as viewer:
        assert viewer.state(lambda state: True)["seq"] == games[-1][1].seq
    assert everything_in(sim.data) == whole
    print(f"{len(acknowledged)} acknowledged commands, {dict(outcomes)}")


def lasting(files):
    """The lock and SQLite's index of the log hold nothing, and are made again when they are missing."""
    return {file: content for file, content in files.items() if not file.name.endswith(("-shm", "lock"))}
