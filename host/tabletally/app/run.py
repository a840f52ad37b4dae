"""One run of the program. It outlasts the table, which closes and opens again when a backup is restored."""

import asyncio
from collections.abc import Callable

from msgspec import Struct, field

from tabletally.app.simulator import Simulator
from tabletally.backends.pod_backend import PodBackend
from tabletally.backends.usb.usb_pods import UsbPods
from tabletally.config import Config
from tabletally.pi import power


class Run(Struct):
    config: Config
    pods: PodBackend
    usb: UsbPods | None = None  # the real ones among `pods`
    simulator: Simulator | None = None
    opens_browser: bool = False

    has_opened_browser: bool = False
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    closing: asyncio.Event = field(default_factory=asyncio.Event)  # the table, though perhaps not the run
    while_closed: Callable[[], str] | None = None  # what to do before it opens again
    outcome: str = ""  # what that said, for the GM
    is_flashing: bool = False

    @property
    def host(self) -> str:
        return self.config.listening_host(sim=self.simulator is not None)

    @property
    def is_pi_service(self) -> bool:
        return not self.simulator and power.can_shut_down()

    @property
    def is_personal(self) -> bool:
        """On somebody's own computer, where a Pi's table is a thing that is switched on."""
        return not (self.simulator or self.config.wires.displays or self.is_pi_service)

    def stop(self) -> None:
        self.stopping.set()
        self.closing.set()
