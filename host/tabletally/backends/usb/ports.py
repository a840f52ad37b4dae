"""The pods' serial ports: finding them by name, and moving their bytes so that no pod can delay the loop."""

import asyncio
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import serial
from serial.tools.list_ports import comports

from tabletally.backends.serial_errors import PORT_ERRORS, is_forbidden, is_in_use

SERIAL_NUMBER_PREFIX = "TTPOD"
STALL_SECONDS = 2.0
MAX_LINE_BYTES = 1024
MOST_UNSENT = 64  # messages


class Serial(Protocol):
    """As much of pyserial as is used."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> object: ...
    def cancel_read(self) -> None: ...
    def reset_output_buffer(self) -> None: ...
    def close(self) -> None: ...


class Ports(Protocol):
    """This computer's, or the simulator's."""

    def find(self) -> list[str]: ...
    def open(self, device: str) -> Serial: ...


class UsbPorts:
    def find(self) -> list[str]:
        """The ports that our firmware has named. Nothing is opened to find out."""
        return [port.device for port in comports() if is_pod(port.serial_number)]

    def open(self, device: str) -> serial.Serial:
        return serial.Serial(device, 115_200, write_timeout=STALL_SECONDS, exclusive=True)


def is_pod(serial_number: str | None) -> bool:
    return (serial_number or "").upper().startswith(SERIAL_NUMBER_PREFIX)


def explain(error: Exception, device: str) -> str | None:
    """Why a port would not open, unless it is only that its board has gone."""
    if is_forbidden(error):
        return f"No permission to use {device}: run `sudo usermod -aG dialout $USER`, then log in again"
    if is_in_use(error):
        return f"{device} is in use by another program: if that is a table, stop it"
    return None


class Port:
    """Opens a port, and reads and writes it on threads of its own. The callbacks come on the loop."""

    def __init__(
        self,
        ports: Ports,
        device: str,
        on_line: Callable[[bytes], None],
        on_closed: Callable[[str | None], None],
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_line, self._on_closed = on_line, on_closed
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._heard = threading.Semaphore(0)
        self._closing = False
        self._writer = threading.Thread(target=self._serve, args=(ports, device), name=device, daemon=True)
        self._writer.start()

    def send(self, message: bytes) -> None:
        """A pod that takes no bytes misses messages, as it would on a bad cable."""
        if self._outgoing.qsize() < MOST_UNSENT:
            self._outgoing.put(message)

    def close(self) -> None:
        """What was sent is still written."""
        self._outgoing.put(None)

    def wait_closed(self, seconds: float) -> None:
        self._writer.join(max(seconds, 0))

    def _serve(self, ports: Ports, device: str) -> None:
        try:
            port = ports.open(device)
        except PORT_ERRORS as error:
            self._call(self._on_closed, explain(error, device))
            return
        reader = threading.Thread(target=self._read, args=(port,), name=device, daemon=True)
        reader.start()
        try:
            while message := self._outgoing.get():
                port.write(message)
        except PORT_ERRORS:
            with suppress(*PORT_ERRORS):
                port.reset_output_buffer()  # or closing would wait for a pod that takes no bytes
        self._closing = True
        self._heard.release()
        with suppress(*PORT_ERRORS):
            while reader.is_alive():  # Windows can cancel only a read that has begun
                port.cancel_read()
                reader.join(0.1)
        with suppress(*PORT_ERRORS):
            port.close()
        self._call(self._on_closed, None)

    def _read(self, port: Serial) -> None:
        unfinished = b""
        with suppress(*PORT_ERRORS):
            while not self._closing:
                *lines, unfinished = (unfinished + port.read(port.in_waiting or 1)).split(b"\n")
                unfinished = unfinished[-MAX_LINE_BYTES:]
                if lines:
                    self._call(self._hear, lines)
                    self._heard.acquire()  # so that a flood waits in the cable, and not in our memory
        self.close()

    def _hear(self, lines: list[bytes]) -> None:
        self._heard.release()
        for line in lines:
            self._on_line(line)

    def _call(self, callback: Callable[..., None], argument: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(callback, argument)
