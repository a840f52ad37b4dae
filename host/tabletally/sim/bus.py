"""A mock I²C bus with TCA9548A multiplexers. It routes each transaction and fails as the kernel does."""

import errno
import os
import threading
import time
from collections.abc import Callable
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct, field

from tabletally.config.parts import Channel

_EREMOTEIO = 121  # Linux's "nobody acknowledged"; other systems have no name for it
_LOOSE_BYTES = 300  # how many get through a loose wire between two errors

Line = Literal["clock", "data"]


class Controller(NamedTuple):
    """The errors that the Pi's end of the bus gives. A write that nobody answers is always EREMOTEIO."""

    unanswered_read: int
    held_clock: int
    held_data: int | None  # None: every bit reads as 0, and so does every acknowledgement


CONTROLLERS = {
    # Up to the Pi 4. Which error comes depends on the kernel, and on which of two time-outs is the shorter.
    "bcm2835": Controller(_EREMOTEIO, errno.ETIMEDOUT, None),
    "bcm2835-eio": Controller(errno.EIO, errno.EIO, None),
    # The Pi 5 reports a held data line as stuck, as an abort of no known kind, or as lost arbitration.
    "rp1": Controller(_EREMOTEIO, errno.ETIMEDOUT, _EREMOTEIO),
    "rp1-eio": Controller(_EREMOTEIO, errno.ETIMEDOUT, errno.EIO),
    "rp1-eagain": Controller(_EREMOTEIO, errno.ETIMEDOUT, errno.EAGAIN),
}


class Chip(Protocol):
    def write(self, message: bytes) -> None: ...
    def read(self, count: int) -> bytes: ...
    def power_on(self) -> None: ...


C = TypeVar("C", bound=Chip, covariant=True)


class Socket(Struct, Generic[C]):
    """Where a chip sits on the bus, and the state of its cable."""

    chip: C
    address: int
    channel: Channel | None = None
    on_write: Callable[[], None] = lambda: None
    plugged: bool = True
    loose: bool = False
    holds: set[Line] = field(default_factory=set)
    received: int = 0  # bytes written to it, with the address byte of each message

    def plug(self, plugged: bool) -> None:
        if plugged != self.plugged:
            self.plugged = plugged
            self.chip.power_on()


class MockMultiplexer:
    """One register, with a bit for each channel that is connected."""

    def __init__(self) -> None:
        self.channels = 0

    def power_on(self) -> None:
        self.channels = 0

    def write(self, message: bytes) -> None:
        self.channels = message[-1]

    def read(self, count: int) -> bytes:
        return bytes([self.channels]) * count


class MockBus:
    """With `hertz`, a transaction takes as long as it would on a wire, or fails at `timeout`."""

    controller = CONTROLLERS["bcm2835"]
    timeout = 1.0

    def __init__(self, multiplexers: list[int], *, has_reset: bool, hertz: int | None = None) -> None:
        self.multiplexers = {address: Socket(MockMultiplexer(), address) for address in multiplexers}
        self.sockets: list[Socket[Chip]] = list(self.multiplexers.values())
        self.carried = 0  # every byte in either direction, addresses included
        self.lock = threading.RLock()  # over the chips, but not over the time that a transaction takes
        self._has_reset = has_reset
        self.hertz = hertz
        self._held: set[Line] = set()

    def reset(self) -> None:
        with self.lock:
            self._held.clear()
            for multiplexer in self.multiplexers.values():
                multiplexer.chip.power_on()

    def transfer(self, address: int, write: bytes, read: int = 0) -> bytes:
        size = sum(1 + length for length in (len(write), read) if length)
        if self.hertz:
            seconds = (9 * size + 2) / self.hertz
            time.sleep(min(seconds, self.timeout))
            if seconds > self.timeout:
                raise _failure(errno.ETIMEDOUT)
        with self.lock:
            self.carried += size
            live = [socket for socket in self.sockets if socket.plugged and self._connects(socket.channel)]
            if self._is_held(live):
                return bytes(read)
            listeners = [socket for socket in live if socket.address == address]
            if not listeners:
                raise _failure(self.controller.unanswered_read if read else _EREMOTEIO)
            for socket in listeners if write else ():
                _deliver(socket, write, counted=not read)
            answer = listeners[0].chip.read(read) if read else b""
        for socket in () if read else listeners:
            socket.on_write()
        return answer

    def _connects(self, channel: Channel | None) -> bool:
        return not channel or bool(self.multiplexers[channel.multiplexer].chip.channels >> channel.number & 1)

    def _is_held(self, live: list[Socket[Chip]]) -> bool:
        """Where RESET is wired, nothing else ends a jam: not even the end of its cause."""
        held = self._held.union(*(socket.holds for socket in live))
        if self._has_reset:
            self._held = held
        if "clock" in held:
            raise _failure(self.controller.held_clock)
        if held and self.controller.held_data:
            raise _failure(self.controller.held_data)
        return bool(held)


def _deliver(socket: Socket[Chip], message: bytes, *, counted: bool) -> None:
    room = _LOOSE_BYTES - socket.received % _LOOSE_BYTES
    socket.received += counted * (1 + len(message))
    if socket.loose and len(message) >= room:
        socket.chip.write(message[:room])
        raise _failure(errno.EIO)
    socket.chip.write(message)


def _failure(number: int) -> OSError:
    return OSError(number, os.strerror(number))
