"""One stretch of time for which a pod is online. It does no I/O, and reads no clock.

Every `show` is numbered, and a pod stays online for a fixed time after the last one that it could obey. So
the host knows the earliest moment at which the pod could say that it is offline, and ends the session before.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tabletally.backends import checksummed_lines
from tabletally.backends.display_pages import pages_of
from tabletally.backends.usb import protocol
from tabletally.backends.usb.protocol import Hello, Report
from tabletally.pods.frame import Frame
from tabletally.pods.keys.keypad import RELEASE

TRUSTED_FOR = protocol.OFFLINE_AFTER - 0.2  # the rest is for saving a press
CONFIRM_EVERY = 0.25
ASK_AFTER = 0.06  # for a `show` that the pod has not confirmed; a whole frame takes 40 ms over I²C


class Moment(NamedTuple):
    """The monotonic clock stands still while a laptop sleeps, and the pod's does not."""

    monotonic: float
    wall: float

    def since(self, earlier: "Moment") -> float:
        return max(self.monotonic - earlier.monotonic, self.wall - earlier.wall)


class Session:
    def __init__(
        self, hello: Hello, glitch: float, numbers: Iterator[int], send: Callable[[bytes], None], now: Moment
    ) -> None:
        """`numbers` outlives the session, so that an answer to an earlier one is never taken for fresh."""
        self.hello = hello
        self._numbers, self._send = numbers, send
        self._welcome = protocol.welcome(hello.boot, glitch, RELEASE)
        self._sent: dict[int, Moment] = {}
        self._confirmed, self._confirmed_at = 0, now
        self._picture = 0  # the number of the last frame sent
        self._pages: list[bytes] = []
        self._brightness = 0
        self.confirm(now)

    @property
    def ready(self) -> bool:
        """Whether the pod has the last frame. Newer ones wait, so a slow display skips to the latest."""
        return self._confirmed >= self._picture

    @property
    def confirm_at(self) -> float:
        """Sooner while an answer is owed, or a few lost lines in a row would end the session."""
        return self._sent_at + (CONFIRM_EVERY if self._confirmed == self._last_sent else ASK_AFTER)

    def has_lapsed(self, now: Moment) -> bool:
        return now.since(self._confirmed_at) >= TRUSTED_FOR

    def confirm(self, now: Moment) -> None:
        if not self._confirmed:
            self._send(self._welcome)
        self._show(self._picture, b"", now)

    def show(self, frame: Frame, now: Moment) -> None:
        pages, brightness = pages_of(frame.image), max(frame.contrast, 1) if frame.lit else 0
        if (pages, brightness) != (self._pages, self._brightness):
            changes = protocol.frame_bytes(brightness, self._pages, pages)
            self._pages, self._brightness = pages, brightness
            self._picture = self._show(self._picture, changes, now)

    def accept(self, report: Report, now: Moment) -> bool:
        """Whether the pod is certainly still online, so that its report may count."""
        if report.boot != self.hello.boot or report.confirmed not in self._sent:
            return False
        self._confirmed, self._confirmed_at = report.confirmed, self._sent[report.confirmed]
        self._sent = {number: at for number, at in self._sent.items() if number >= report.confirmed}
        if self.has_lapsed(now):
            return False
        if report.confirmed < self._picture <= report.heard:  # the frame was lost on the way
            self._picture = self._show(0, protocol.frame_bytes(self._brightness, None, self._pages), now)
        return True

    def acknowledge(self, edge_number: int) -> None:
        self._send(checksummed_lines.acknowledgement(f"{self.hello.boot} {edge_number}"))

    def end(self) -> None:
        """The pod goes offline, but keeps its picture until a key is pressed."""
        self._send(protocol.bye(self.hello.boot, self._picture))

    def _show(self, base: int, frame: bytes, now: Moment) -> int:
        number = self._last_sent = next(self._numbers)
        self._sent[number], self._sent_at = now, now.monotonic
        self._send(protocol.show(self.hello.boot, number, base, frame))
        return number
