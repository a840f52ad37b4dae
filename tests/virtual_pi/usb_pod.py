"""Runs on the virtual Pi: the pods' firmware at the Pico's end of the cable. SIGUSR1 taps its gain key."""

import os
import random
import signal
import sys
import threading
import time
import tty

from tabletally.backends.usb.board import load_board
from tabletally.sim.usb_pod import MockUsbPod


def tap(*_):
    now = time.monotonic()
    pod.set_key("gain", True, now + 0.03)
    pod.set_key("gain", False, now + 0.09)


def listen():
    while data := os.read(port, 4096):
        cable.write(data)


pod = MockUsbPod(*load_board("gfx"), random.Random(0))
pod.id = sys.argv[1]
pod.plug(True)
cable, port = pod.cable.open(), os.open("/dev/ttyGS0", os.O_RDWR | os.O_NOCTTY)
tty.setraw(port)
signal.signal(signal.SIGUSR1, tap)
threading.Thread(target=listen, daemon=True).start()
while True:
    os.write(port, cable.read(4096))
