"""A gpiozero pin factory on Linux's GPIO character device. It has no thread, and never polls.

The kernel stamps each edge by `time.monotonic()`'s clock and queues it. The asyncio loop that was running
when `when_changed` was set reads the queue, so a busy loop hears edges late but with their true times.
"""

import asyncio
import select
import time
from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import gpiod
from gpiod.line import Bias, Direction, Edge, Value
from gpiozero import Factory, Pin

from tabletally.backends.wired.keys import PULL_UP_SECONDS

_QUEUE = 1024  # edges for each pin. The kernel's usual 16 are one bouncing tap.
_INPUT = gpiod.LineSettings(direction=Direction.INPUT)
_BIASES = {"floating": Bias.DISABLED, "up": Bias.PULL_UP, "down": Bias.PULL_DOWN}

OnChange = Callable[[float, int], None]  # when, and the new level
Watched = dict[int, tuple["KernelPin", OnChange]]  # by file descriptor


class KernelPins(Factory):  # type: ignore[misc]
    def __init__(self, chip: str, holder: str) -> None:
        super().__init__()
        self._chip, self._holder = chip, holder
        self._watched: dict[asyncio.AbstractEventLoop, Watched] = {}

    def pin(self, name: int) -> "KernelPin":
        return KernelPin(self, name, gpiod.request_lines(self._chip, {name: _INPUT}, self._holder, _QUEUE))

    def reserve_pins(self, *_: object) -> None:
        """The kernel itself refuses a pin that is in use."""

    release_pins = reserve_pins

    def watch(self, pin: "KernelPin", on_change: OnChange | None) -> None:
        file = pin.fileno()
        for loop, pins in self._watched.copy().items():
            if pins.pop(file, None):
                loop.remove_reader(file)
        if on_change:
            loop = asyncio.get_running_loop()
            pins = self._watched.setdefault(loop, {})
            pins[file] = pin, on_change
            loop.add_reader(file, _deliver, pins)


def _deliver(pins: Watched) -> None:
    """Reads all of a loop's pins at once, so that keys are heard in the order they were pressed."""
    ready = [pins[file] for file in select.select(pins, [], [], 0)[0]]
    edges = [(at, level, on_change) for pin, on_change in ready for at, level in pin.read_edges()]
    for at, level, on_change in sorted(edges, key=lambda edge: edge[0]):
        on_change(at, level)


class KernelPin(Pin):  # type: ignore[misc]
    """As much of gpiozero's pin as a plain input or output uses."""

    def __init__(self, factory: KernelPins, number: int, line: gpiod.LineRequest) -> None:
        self._factory, self._number, self._line = factory, number, line
        self._settings, self._pull = _INPUT, ""

    def fileno(self) -> int:
        return self._line.fd

    def read_edges(self) -> list[tuple[float, int]]:
        events = self._line.read_edge_events(_QUEUE)
        return [(e.timestamp_ns / 1e9, int(e.event_type is e.Type.RISING_EDGE)) for e in events]

    def output_with_state(self, state: bool) -> None:
        self._configure(direction=Direction.OUTPUT, output_value=Value(int(state)))

    def close(self) -> None:
        self.when_changed = None
        self.function = "input"  # a Pi 5 goes on driving an output that has been released
        self._line.release()

    def _configure(self, **changes: Any) -> None:
        self._settings = replace(self._settings, **changes)
        self._line.reconfigure_lines({self._number: self._settings})

    def _get_info(self) -> SimpleNamespace:
        return SimpleNamespace(name=f"GPIO{self._number}")

    def _set_function(self, function: str) -> None:
        self._configure(direction=Direction[function.upper()])

    def _get_state(self) -> int:
        return self._line.get_value(self._number).value

    def _set_state(self, state: bool) -> None:
        self._line.set_value(self._number, Value(int(state)))

    def _get_pull(self) -> str:
        return self._pull

    def _set_pull(self, pull: str) -> None:
        self._configure(bias=_BIASES[pull])
        self._pull = pull
        if pull == "up" and not self.state:
            time.sleep(PULL_UP_SECONDS)

    def _set_edges(self, edges: str) -> None:
        self._configure(edge_detection=Edge[edges.upper()])

    def _set_when_changed(self, on_change: OnChange | None) -> None:
        self._factory.watch(self, on_change)
