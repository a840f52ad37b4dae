"""The one thread that draws on the displays, and that notices when one goes or comes back."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from msgspec import Struct

from tabletally.backends.pod_backend import Draw
from tabletally.backends.wired.bus import Bus, BusFault, Cause
from tabletally.backends.wired.oled import Oled
from tabletally.config.parts import Display, pod_title
from tabletally.pods.frame import Frame

CHECK_SECONDS = 1.0

log = logging.getLogger(__name__)


class _Screen(Struct):
    name: str
    oled: Oled
    frame: Frame | None = None
    fault: Cause | None = None  # stays until it has both answered a check and taken a whole frame
    answered: bool = False
    absent: bool = False  # frames are kept but not sent until the next check


class Displays:
    """After each round of checks, and at once on a fault, `report` gets every problem by part."""

    def __init__(
        self, bus: Bus, displays: Mapping[str, Display], report: Callable[[dict[str, str]], None]
    ) -> None:
        self._bus = bus
        self._report = report
        self._screens = {name: _Screen(name, Oled(bus, display)) for name, display in displays.items()}
        self._waiting: dict[str, Draw | None] = {}  # None: carry on with the frame that it has
        self._pressed: dict[str, None] = {}  # those of the waiting that go first, in order
        self._check_at = time.monotonic() + CHECK_SECONDS
        self._closing = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="displays", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def show(self, name: str, draw: Draw, first: bool) -> None:
        with self._changed:
            self._waiting[name] = draw
            if first:
                self._pressed[name] = None
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join()

    def _work(self) -> None:
        while self._waiting or not self._closing:
            try:
                with self._changed:
                    self._changed.wait_for(
                        lambda: self._waiting or self._closing, self._check_at - time.monotonic()
                    )
                if self._waiting:
                    self._draw_next()
                if time.monotonic() >= self._check_at and not self._closing:
                    self._check_all()
            except Exception:  # one bad screen must not freeze all the others
                log.exception("The display thread met an error")

    def _draw_next(self) -> None:
        with self._changed:
            pressed = bool(self._pressed)
            name = next(iter(self._pressed or self._waiting))
            self._pressed.pop(name, None)
            draw = self._waiting.pop(name)
        screen = self._screens[name]
        screen.frame = draw() if draw else screen.frame
        self._send(screen, give_way=lambda: not pressed and bool(self._pressed))

    def _send(self, screen: _Screen, give_way: Callable[[], bool]) -> None:
        if screen.absent or not screen.frame or screen.oled.shows(screen.frame):
            return
        try:
            with self._bus.reach(screen.oled.display.channel):
                finished = screen.oled.draw(screen.frame, give_way)
        except BusFault as fault:
            self._fail(screen, fault.cause)
            return
        if not finished:
            self._resume(screen)
        elif screen.fault and screen.answered:
            screen.fault = None
            self._report_faults()

    def _check_all(self) -> None:
        for screen in self._screens.values():
            self._check(screen)
        self._check_at = time.monotonic() + CHECK_SECONDS
        self._report_faults()

    def _check(self, screen: _Screen) -> None:
        try:
            with self._bus.reach(screen.oled.display.channel):
                screen.oled.check()
        except BusFault as fault:
            self._fail(screen, fault.cause)
            return
        screen.absent, screen.answered = False, True
        if screen.frame and not screen.oled.shows(screen.frame):
            self._resume(screen)
        else:
            screen.fault = None

    def _fail(self, screen: _Screen, cause: Cause) -> None:
        screen.oled.forget()
        screen.absent = screen.fault is not None  # a first error gets a second try at once
        screen.fault, screen.answered = cause, False
        self._resume(screen)
        self._report_faults()

    def _resume(self, screen: _Screen) -> None:
        with self._changed:
            self._waiting.setdefault(screen.name, None)

    def _report_faults(self) -> None:
        faults = {
            s.name: _describe(s.name, s.oled.display, s.fault) for s in self._screens.values() if s.fault
        }
        problems = dict(faults.values())
        if "gm" in faults and faults["gm"][0] != "bus":  # so that the other displays speak for the GM's
            problems["pod gm"] = problems.pop(faults["gm"][0])
        self._report(problems)


def _describe(name: str, display: Display, cause: Cause) -> tuple[str, str]:
    """The part to blame when a display cannot be reached, and what to tell the GM."""
    whose = f"{pod_title(name)}'s"
    if cause is Cause.JAMMED_BUS:
        return "bus", "The display bus is jammed: unplug the pods one at a time"
    if cause is Cause.NO_MULTIPLEXER and display.channel:
        multiplexer = f"multiplexer {display.channel.multiplexer:#x}"
        return multiplexer, f"The hub's {multiplexer} does not answer"
    jams = cause is Cause.JAMMED_CHANNEL
    trouble = "cable jams the bus and is cut off" if jams else "display is unplugged or loose"
    return f"pod {name}", f"{whose[0].upper()}{whose[1:]} {trouble}"
