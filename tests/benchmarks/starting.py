"""From launch to ready: beside mqtt-io, and with a long journal."""

import json
import shutil
import subprocess
import sys
import time
from itertools import chain, cycle
from statistics import median

from tabletally.config.wires import Wires
from tabletally.storage.database import FILE_NAME
from tabletally.storage.last_shown import read_shown
from tabletally.table.opening import open_table
from tests.benchmarks import contenders
from tests.benchmarks.figures import ms
from tests.support.plays import moves
from tests.support.program import Program
from tests.support.waiting import wait_until

_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
FORMAT_1 = "d6198e9"
PLAY_FORMAT_1 = """
import pathlib, random, sys
from tabletally.table.table import open_table
from tests.support.plays import moves
with open_table(pathlib.Path(sys.argv[1]), players="ABCDE") as table:
    for login, text in moves(random.Random(sys.argv[3]), table.rules, 5, 10**9):
        if table.submit(login, text, device="pod").state.seq >= int(sys.argv[2]):
            break
"""
MIGRATE = """
import pathlib, sys, time
from tabletally.table.opening import open_table
begun = time.monotonic()
with open_table(pathlib.Path(sys.argv[1])):
    peak = pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print([time.monotonic() - begun, int(peak)])
"""


def launch(random, size):
    keys, keys_later, ours, theirs, entries = [], [], [], [], size(10_000)
    with contenders.shared_broker() as broker, contenders.scratch() as folder, contenders.scratch() as played:
        with contenders.scratch(contenders.TMPFS) as quick:
            fill(quick, random, entries)
            shutil.copytree(quick, played, dirs_exist_ok=True)
        with open_table(played) as table:
            _make_ready_for_a_press(table)
        for each in (folder, played):
            time_launch(each)  # as at every power-on but the first, the data folder exists
        for _ in range(size(15)):
            keys.append(time_first_press(folder))
            keys_later.append(time_first_press(played))
            ours.append(time_launch(folder))
            with contenders.mqtt_io(broker) as peer:
                theirs.append(peer.ready_after)
    yield "Launch to mqtt-io's `running`", ms(median(theirs))
    for goal, samples in (
        ("the first press saved", keys),
        (f"the first press saved, with {entries:,} entries", keys_later),
        ("`/health`, with the pages up", ours),
    ):
        yield (
            f"Launch to {goal}",
            f"{ms(median(samples))}, {median(samples) / median(theirs):.2f} of mqtt-io's",
        )


def _make_ready_for_a_press(table):
    """Random play may have left it paused, or with throws that have the keys."""
    for command in ("resume", "start"):
        table.submit("gm", command, device="pod")


def time_first_press(folder):
    """The finger taps from the moment that there are pins. The `shown` file moves on once a tap is synced."""
    finger = contenders.Finger()
    program = Program(folder, launcher=[sys.executable, contenders.LAUNCH / "ours.py"], env=finger.env)
    # One key after another, since a key that is down as the table starts is taken for stuck.
    pins = cycle(keys["gain"] for keys in Wires().keypads.values())
    taps = [
        [(n / 100, pin, True), (n / 100 + 0.02, pin, False)] for n, pin in zip(range(100), pins, strict=False)
    ]
    program.env["FINGER_EDGES"] = json.dumps(sorted(chain(*taps)))
    seq, launched = read_shown(folder).seq, time.monotonic()
    with subprocess.Popen(program.command, env=program.env, **_QUIET) as process:
        try:
            wait_until(lambda: (shown := read_shown(folder)) and shown.seq > seq, "a press", every=0.001)
            return time.monotonic() - launched
        finally:
            wait_until(lambda: _is_healthy(program))  # so that it stops as it would after play
            process.terminate()


def resume(random, size):
    counts = (0, size(10_000), size(100_000))
    with contenders.scratch(contenders.TMPFS) as folder:
        for count in counts:
            fill(folder / str(count), random, count)
        runs = [[time_launch(folder / str(count)) for count in counts] for _ in range(size(11))]
    empty, *others = (median(column) for column in zip(*runs, strict=True))
    for count, took in zip(counts[1:], others, strict=True):
        yield f"Resume after {count:,} events", f"{ms(took)}, {took / empty:.2f}x an empty journal"


def migration(random, size):
    """Version 0.1.0 itself plays the games, from this repository's history."""
    with contenders.scratch() as folder:
        subprocess.run(
            f"git archive {FORMAT_1} host tests/support | tar -xC {folder}", shell=True, check=True
        )
        took = []
        for count in (size(10_000), size(100_000)):
            with contenders.scratch(contenders.TMPFS) as played:
                old = [sys.executable, "-c", PLAY_FORMAT_1, played, str(count), str(random.random())]
                subprocess.run(old, env={"PYTHONPATH": f"{folder}:{folder}/host"}, cwd=folder, check=True)
                data = shutil.copytree(played, folder / str(count))
            before = (data / FILE_NAME).stat().st_size
            seconds, peak = json.loads(subprocess.check_output([sys.executable, "-c", MIGRATE, data]))
            sizes = f"{before // count} bytes an entry become {(data / FILE_NAME).stat().st_size // count}"
            took.append(seconds)
            yield f"Migrating {count:,} entries", f"{ms(seconds)}, at most {peak / 1024:.1f} MB; {sizes}"
    yield "Migrating ten times as many", f"{took[1] / took[0]:.1f}x the time"


def fill(folder, random, count):
    """One story of that many accepted commands."""
    with open_table(folder, players=contenders.PLAYERS.split(",")) as table:
        for login, text in moves(random, table.rules, 5, 100 * count):
            if table.view.seq >= count:
                break
            if text not in ("start", "end"):
                table.submit(login, text, device="pod")


def time_launch(folder):
    program = Program(folder)
    launched = time.monotonic()
    with subprocess.Popen(program.command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: _is_healthy(program), "the table to start", every=0.002)
            return time.monotonic() - launched
        finally:
            process.terminate()


def _is_healthy(program):
    try:
        return program.health()["ok"]
    except OSError:
        return False
