"""One pod's port, and the sessions that come and go on it.

All of it runs on the event loop. So a table that hangs stops confirming its pods' pictures, and they say so.
"""

import asyncio
import logging
import math
import random
import time
from itertools import count
from typing import Protocol

from tabletally.backends import checksummed_lines
from tabletally.backends.pod_backend import Draw
from tabletally.backends.usb import protocol
from tabletally.backends.usb.key_reports import Edge, KeyReports
from tabletally.backends.usb.ports import Port, Ports
from tabletally.backends.usb.protocol import Hello, Report
from tabletally.backends.usb.session import CONFIRM_EVERY, Moment, Session

UNANSWERED_AFTER = 5.0

log = logging.getLogger(__name__)


class Listener(Protocol):
    def online(self, pod: "Connection", hello: Hello, keys_down: int) -> None: ...
    def keys(self, pod: "Connection", edges: list[Edge], until: float) -> None: ...
    def offline(self, pod: "Connection") -> None: ...
    def trouble(self, pod: "Connection", problem: str | None) -> None: ...
    def ready(self, pod: "Connection") -> None: ...
    def closed(self, pod: "Connection", problem: str | None) -> None: ...


def _now() -> Moment:
    return Moment(time.monotonic(), time.time())


class Connection:
    def __init__(self, ports: Ports, device: str, glitch: float, listener: Listener) -> None:
        self.device = device
        self.waiting: Draw | None = None  # the frame to draw next
        self.ignored_keys = 0
        self._glitch, self._listener = glitch, listener
        self._loop = asyncio.get_running_loop()
        self._numbers = count(random.randrange(1, 1_000_000))  # unlike those of the table's last run
        self._session: Session | None = None
        self._keys: KeyReports | None = None  # from the session's first report on
        self._problem: str | None = None
        self._answer_due = time.monotonic() + UNANSWERED_AFTER
        self._closed = False
        self._timer: asyncio.TimerHandle | None = None
        self.port = Port(ports, device, self._hear, self._port_closed)
        self._keep_up()

    @property
    def can_draw(self) -> bool:
        return bool(self.waiting) and self.is_up_to_date

    @property
    def is_up_to_date(self) -> bool:
        """Whether it has confirmed the last frame that it was sent."""
        return bool(self._session and self._session.ready)

    def draw(self) -> None:
        draw, self.waiting = self.waiting, None
        if draw and self._session:
            try:
                self._session.show(draw(), _now())
            except Exception:  # one bad screen must not freeze the pod
                log.exception("A pod's screen could not be drawn")
            self._wake_at(self._session.confirm_at)

    def close(self) -> None:
        """No more is heard of it. The pod keeps the last frame that it was given."""
        self.draw()
        if self._session:
            self._session.end()
        self._stop()
        self.port.close()

    def _keep_up(self) -> None:
        now = _now()
        if self._session and self._session.has_lapsed(now):
            self._end_session()
        if self._session:
            if now.monotonic >= self._session.confirm_at:
                self._session.confirm(now)
            self._wake_at(self._session.confirm_at)
            return
        self.port.send(checksummed_lines.IDENTIFY)
        self._wake_at(now.monotonic + CONFIRM_EVERY)
        if now.monotonic > self._answer_due:
            self._report("does not answer: plug it in again, or flash it (`tabletally pods flash`)")

    def _hear(self, line: bytes) -> None:
        message = None if self._closed else protocol.decode(line)
        if isinstance(message, Hello):
            self._greet(message)
        elif message and self._session and self._session.accept(message, _now()):
            self._wake_at(self._session.confirm_at)
            self._take(self._session, message)

    def _greet(self, hello: Hello) -> None:
        if hello.version != protocol.VERSION:
            self._answer_due = math.inf
            self._report("has other firmware than this table's: flash it (`tabletally pods flash`)")
        elif not self._session or self._session.hello != hello:
            self._end_session()
            self._session = Session(hello, self._glitch, self._numbers, self.port.send, _now())
            self._wake_at(self._session.confirm_at)

    def _take(self, session: Session, report: Report) -> None:
        now, self.ignored_keys = time.monotonic(), report.ignored_keys
        if not self._keys:
            self._keys, self._answer_due = KeyReports(report, now), math.inf
            self._listener.online(self, session.hello, report.ignored_keys)
        self._report(None if report.display_works else "has a display that does not answer: check its wires")
        keys = self._keys
        self._listener.keys(self, keys.read(report, now), keys.until)
        if report.edges:
            session.acknowledge(keys.counted)
        if self.can_draw:
            self._listener.ready(self)

    def _end_session(self) -> None:
        was_online, self._session, self._keys, self.waiting = self._keys, None, None, None
        if was_online:
            self._report(None)
            self._listener.offline(self)

    def _report(self, problem: str | None) -> None:
        if problem != self._problem:
            self._problem = problem
            self._listener.trouble(self, problem)

    def _wake_at(self, when: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(when - time.monotonic(), self._keep_up)

    def _port_closed(self, problem: str | None) -> None:
        if not self._closed:
            self._stop()
            self._end_session()
            self._listener.closed(self, problem)

    def _stop(self) -> None:
        self._closed = True
        if self._timer:
            self._timer.cancel()
