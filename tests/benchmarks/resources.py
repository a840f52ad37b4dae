"""What the running table takes of the machine."""

import os
import pty
import sys
import threading
import time
import tty
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from tabletally import rulesets
from tabletally.backends.usb.board import load_board
from tabletally.backends.usb.seats import Seats
from tabletally.engine.logins import PLAYING_LOGINS
from tabletally.sim.usb_pod import MockHub
from tests.benchmarks import contenders
from tests.support.pages import ThreadedPage
from tests.support.plays import moves
from tests.support.program import Program
from tests.support.waiting import wait_until


def idle(random, size):
    with contenders.tabletally() as table:
        time.sleep(3)
        yield "Idle CPU", cpu_share(table.program, size(60))


def cpu_share(program, seconds):
    before = _cpu_seconds(program.process.pid)
    time.sleep(seconds)
    return f"{(_cpu_seconds(program.process.pid) - before) / seconds:.2%} of one core"


def memory(random, size):
    count, readings = size(100_000), []
    with (
        contenders.tabletally(parent=contenders.TMPFS) as table,
        table.program.app("gm", listen="tabletally/table/reply/gm") as gm,
    ):
        for sent, text in enumerate(as_gm(random, count), 1):
            gm.send(text, id=str(sent))
            if sent % 200 == 0:
                gm.ask("odds target=10 difficulty=1")
                gm.messages.clear()
            if sent in (count // 10, count):
                readings.append(_megabytes(table.program.process.pid))
    yield (
        "Memory, with pages and MQTT on",
        f"{readings[0]:.1f} MB after {count // 10:,} commands, {readings[1]:.1f} MB after {count:,}",
    )


def memory_of_a_full_table(random, size):
    """`tabletally run`, on real serial ports. The simulated boards at their far ends are in this process."""
    players = ",".join(f"Player{letter}" for letter in "ABCDEFGHIJKL")
    options = ("--build", "usb", "--players", players, "--host", "127.0.0.1")
    launcher = [sys.executable, contenders.LAUNCH / "ours_on_ptys.py"]
    with (
        contenders.scratch(contenders.TMPFS) as folder,
        _pods_on_ptys(folder) as (hub, ports),
        Program(folder, *options, launcher=launcher, verb=["run"], env={"POD_PORTS": ports}) as program,
        program.app("gm", listen="tabletally/table/reply/gm") as gm,
        ExitStack() as pages,
    ):
        links = program.logins()["links"]
        for link in [links["gm"]] + [links["join"]] * 49:
            pages.enter_context(ThreadedPage(program, link=link))
        for text in as_gm(random, size(2000)):
            gm.ask(text)
        state = gm.ask("start")["state"]
        after = state["seq"] + 1 + len(state["seats"])  # a tap for the GM and each player who has not left
        time.sleep(1)
        for device in hub.find():
            hub.tap(device, "gain")
        wait_until(lambda: gm.ask("odds target=9 difficulty=1")["state"]["seq"] == after)
        yield "Memory with 13 USB pods and 50 pages", f"{_megabytes(program.process.pid):.1f} MB"


@contextmanager
def _pods_on_ptys(folder):
    def carry(read, write):
        with suppress(OSError):
            while True:
                write(read())

    with closing(MockHub(PLAYING_LOGINS, *load_board("gfx"))) as hub:
        seats, ports = Seats(folder), []
        for name, pod in hub.pods.items():
            seats.give(name, pod.id)
            (board, host), cable = pty.openpty(), pod.cable.open()
            tty.setraw(host)
            ports.append(os.ttyname(host))
            for ends in (
                (partial(os.read, board, 4096), cable.write),
                (partial(cable.read, 4096), partial(os.write, board)),
            ):
                threading.Thread(target=carry, args=ends, daemon=True).start()
        yield hub, " ".join(ports)


def as_gm(random, count):
    for login, text in moves(random, rulesets.load(None), 5, count):
        yield text if login == "gm" else f"as {login} {text}"


def _cpu_seconds(pid):
    return (
        sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    )


def _megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024
