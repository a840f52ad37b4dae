"""Gives the pure pods their edges and their clock."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tabletally.backends.pod_backend import PodBackend, PodEvents
from tabletally.config.wires import Wires
from tabletally.engine.logins import seat_of
from tabletally.pods.all_pods import Pods
from tabletally.table.table import Table

# Edges that were held up arrive one at a time, so after one, the end of a glitch may still be on its way.
SETTLE = 0.001
REST = 0.01  # between two rounds of screens in a flood of commands. The displays take longer to draw one


@contextmanager
def serve_pods(
    table: Table, wires: Wires, backend: PodBackend, shut_down: Callable[[], None] | None = None
) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    driver = Driver(loop, Pods(table, glitch=wires.glitch_ms / 1000, show=backend.show, shut_down=shut_down))

    def on_health(part: str, problem: str | None) -> None:
        loop.call_soon_threadsafe(table.health.report, part, problem)

    def player(pod: str) -> str:
        return next((seat.name for seat in table.view.seats if seat.seat == seat_of(pod)), "")

    unwatch = table.watch(lambda _update: driver.note_change())
    try:
        backend.start(
            PodEvents(driver.attach, driver.detach, driver.on_edge, driver.heard, on_health, player)
        )
        driver.wake()
        yield
    finally:
        unwatch()
        driver.stop()
        backend.close()


class Driver:
    def __init__(self, loop: asyncio.AbstractEventLoop, pods: Pods) -> None:
        self._loop, self._pods, self._thread = loop, pods, threading.get_ident()
        self._edges: deque[tuple[str, str, bool, float]] = deque()
        self._own_clocks: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._woken = self._edges_wait = self._resting = self._stopped = False
        self._settled_at = self._rested_at = 0.0
        self._known_until = 0.0  # every edge up to this time has been passed on

    def attach(self, pod: str, has_keys: bool, own_clock: bool) -> None:
        if own_clock:
            self._own_clocks.add(pod)
        self._pods.attach(pod, keys=has_keys, own_clock=own_clock)
        self.wake()

    def detach(self, pod: str) -> None:
        self._own_clocks.discard(pod)
        self._pods.detach(pod)
        self.wake()

    def heard(self, pod: str, until: float) -> None:
        self._pods.heard(pod, until)
        deadline = self._pods.deadline
        if deadline is not None and not (self._timer and self._timer.when() <= deadline):
            self.wake()

    def on_edge(self, pod: str, key: str, down: bool, at: float) -> None:
        """Called on any thread. A pod with its own clock calls it on the loop, and waits for the press."""
        if pod in self._own_clocks:
            self._pods.edge(pod, key, down, at)
            return
        self._settled_at = time.monotonic() + SETTLE
        self._edges.append((pod, key, down, at))
        if threading.get_ident() == self._thread:
            self._hear_edges()
        elif not self._edges_wait:  # a bounce is many edges, and one turn hears them all
            self._edges_wait = True
            self._loop.call_soon_threadsafe(self._hear_edges)

    def wake(self) -> None:
        if not self._woken:
            self._woken = True
            self._loop.call_soon(self._read_keys)

    def note_change(self) -> None:
        """A pod's own press wakes it, and so never waits for the rest."""
        if self._woken or self._resting:
            return
        if (rest := self._rested_at - time.monotonic()) > 0:
            self._resting = True
            self._loop.call_later(rest, self._end_rest)
        else:
            self._end_rest()

    def stop(self) -> None:
        self._stopped = True
        self._pods.stop()

    def _end_rest(self) -> None:
        self._resting, self._rested_at = False, time.monotonic() + REST
        self.wake()

    def _hear_edges(self) -> None:
        self._edges_wait = False
        was_woken, self._woken = self._woken, True
        try:
            if not self._stopped:
                self._pass_edges()
        finally:
            if not was_woken:
                self._read_keys()

    def _pass_edges(self) -> None:
        while self._edges:
            pod, key, down, at = self._edges.popleft()
            self._pods.edge(pod, key, down, at)
            self._known_until = max(self._known_until, at)

    def _read_keys(self) -> None:
        """Edges may be waiting in the kernel. The loop reads its files before it runs even a timer of 0."""
        self._loop.call_later(0, self._turn, time.monotonic())

    def _turn(self, now: float) -> None:
        if self._stopped:
            return
        self._woken = True  # this turn draws what its own presses change, or plans to
        # Every edge before `now` goes in first, or a late timer would take a glitch for a press.
        try:
            self._pass_edges()
            if now >= self._settled_at:
                self._known_until = max(self._known_until, now)
            self._pods.tick(self._known_until)
        finally:
            self._woken = False
            self._plan()

    def _plan(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if (deadline := self._pods.deadline) is not None:
            pause = max(deadline, self._settled_at) - time.monotonic()
            self._timer = self._loop.call_later(pause, self._read_keys)
