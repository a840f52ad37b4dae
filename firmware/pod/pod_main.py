"""The pod's program, which is copied to the board as main.py, so MicroPython starts it at power-on."""

import json
import os
import select
import sys

import machine
import micropython
from keys import Keys
from pod import Pod

WATCHDOG_MS = 2000  # also ends the wait for a line whose end never comes
LONGEST_LINE = 1536  # a whole picture fits
GAIN_AND_UNDO = 0b1001


def read(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read()


def read_line() -> bytes:
    """A frame's length comes before it, twice over, because `read` is nearly three times as quick."""
    line = sys.stdin.buffer.read(2)
    if line[0] == line[1] and ord("A") <= line[0] <= ord("n"):
        line = sys.stdin.buffer.read((line[0] - ord("@")) * 32)
    while not line.endswith(b"\n") and len(line) < LONGEST_LINE:
        line += sys.stdin.buffer.readline(64)  # it sets aside as much memory as it may read
    return line


def run(pod: Pod) -> None:
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    micropython.kbd_intr(-1)  # or a stray 0x03 on the line would end the program
    host = select.poll()
    host.register(sys.stdin, select.POLLIN)
    while not pod.asked_to_stop:
        watchdog.feed()
        line = b""
        # Unlike poll, ipoll makes no garbage.
        for _ in host.ipoll(0 if pod.has_new_edges else 1):  # type: ignore[attr-defined]
            line = read_line()
        if answer := pod.turn(line):
            sys.stdout.buffer.write(answer)
    # Nothing stops the watchdog but a restart, after which the board waits at MicroPython's prompt.
    os.remove("main.py")
    os.remove("boot.py")
    machine.reset()


def start() -> None:
    settings = json.loads(read("settings.json"))
    keys = Keys(settings["keys"])
    if keys.down() != GAIN_AND_UNDO:  # held at power-on: stay at the prompt, with no watchdog
        run(Pod(settings, keys, read("no_table.bin")))


start()
