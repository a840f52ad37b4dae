"""Talks to a board that has MicroPython: asks a pod what it is, stops it, and copies the firmware to it."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout, suppress

import msgspec
import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from tabletally.backends import checksummed_lines
from tabletally.backends.serial_errors import PORT_ERRORS
from tabletally.backends.usb import protocol
from tabletally.backends.usb.board import Board
from tabletally.backends.usb.flashing.finding import HOLD_BOOTSEL, wait_for
from tabletally.backends.usb.ports import UsbPorts, explain
from tabletally.util.errors import UserError

ANSWER_SECONDS = 3.0
PROMPT_SECONDS = 10.0
SET_ASIDE = ".before-tabletally"


@contextmanager
def opened(device: str) -> Iterator[serial.Serial]:
    """A port that has just appeared may not have its permissions yet."""
    deadline = time.monotonic() + ANSWER_SECONDS
    while True:
        try:
            port = UsbPorts().open(device)
            break
        except PORT_ERRORS as error:
            if time.monotonic() > deadline:
                raise UserError(f"{explain(error, device) or f'Cannot open {device}: {error}'}.") from None
            time.sleep(0.1)
    with port:
        port.timeout = 0.2
        yield port


def ask_pod(device: str) -> protocol.Hello | None:
    """None if its program is not running."""

    def ask() -> protocol.Hello | None:
        port.write(checksummed_lines.IDENTIFY)
        messages = map(protocol.decode, port.read(4096).splitlines())
        return next((message for message in messages if isinstance(message, protocol.Hello)), None)

    with opened(device) as port, suppress(*PORT_ERRORS):
        return wait_for(ask, ANSWER_SECONDS)
    return None


def stop_pod(device: str) -> None:
    """It comes back as a board with plain MicroPython."""
    with opened(device) as port, suppress(*PORT_ERRORS):
        port.write(protocol.STOP)
        port.flush()


class Prompt:
    """MicroPython's prompt on one board."""

    def __init__(self, transport: SerialTransport) -> None:
        self._board = transport
        transport.exec("import machine, os")
        if not transport.eval("hasattr(machine, 'USBDevice')"):
            raise UserError(
                f"This board's MicroPython is too old for a pod. Unplug it, {HOLD_BOOTSEL}, and try again."
            )
        self.id: str = transport.eval("machine.unique_id()").hex()
        self._files: list[str] = transport.eval("os.listdir()")

    def stored_board(self) -> tuple[str, Board] | None:
        """What it was last flashed as."""
        if "pod.py" in self._files and "settings.json" in self._files:
            with suppress(msgspec.MsgspecError, KeyError):
                settings = msgspec.json.decode(self._board.fs_readfile("settings.json"), type=dict)
                del settings["firmware"]
                return settings.pop("board"), msgspec.convert(settings, Board)
        return None

    def install(self, files: dict[str, bytes], copied: Callable[[int], None]) -> list[str]:
        """Returns the names of the board's own files that were in the way, and were renamed."""
        was_pod = "no_table.bin" in self._files
        in_the_way = [] if was_pod else [name for name in files if name in self._files]
        for name in in_the_way:
            self._board.exec(f"os.rename({name!r}, {name + SET_ASIDE!r})")
        for name, content in files.items():
            self._board.fs_writefile("part", content, chunk_size=1024)
            self._board.exec(f"os.rename('part', {name!r})")
            copied(len(content))
        with suppress(TransportError, *PORT_ERRORS):  # the port goes away at once
            self._board.exec_raw_no_follow("machine.reset()")
        return in_the_way


@contextmanager
def prompt_of(device: str) -> Iterator[Prompt]:
    with opened(device):
        pass  # mpremote would not say why it cannot open a port
    try:
        transport = SerialTransport(device, timeout=PROMPT_SECONDS)
        with closing(transport.serial):
            with redirect_stdout(io.StringIO()):  # it prints the bytes that it did not expect
                transport.enter_raw_repl(soft_reset=False, timeout_overall=PROMPT_SECONDS)
            yield Prompt(transport)
    except (TransportError, *PORT_ERRORS) as error:
        reason = str(getattr(error, "error_output", error)).strip().rpartition("\n")[2]
        raise UserError(
            f"The board on {device} could not be flashed ({reason}). "
            "Plug it in again and retry. If it was a pod, hold Gain and Undo while you plug it in."
        ) from None
