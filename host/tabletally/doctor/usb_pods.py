"""Does each USB pod answer, with current firmware, a seat, a display and keys at rest?"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from tabletally.backends.usb import firmware
from tabletally.backends.usb.connection import Connection
from tabletally.backends.usb.flashing import finding
from tabletally.backends.usb.flashing.self_test import SelfTest
from tabletally.backends.usb.key_reports import Edge
from tabletally.backends.usb.ports import STALL_SECONDS, Ports, is_pod
from tabletally.backends.usb.protocol import Hello
from tabletally.backends.usb.seats import Seats
from tabletally.config.wires import Wires
from tabletally.doctor import wiring
from tabletally.doctor.findings import Finding, ok, problem, warning
from tabletally.doctor.guided import say
from tabletally.engine.ruleset import KEYS
from tabletally.pods.selftest import test_card
from tabletally.util.errors import UserError
from tabletally.util.wording import capital

ANSWER_SECONDS = 3.0
_FLASH = "Run `tabletally pods flash`."

Ask = Callable[[str, str], None]  # a pod's device, and the key that someone is asked to press on it


def examine_usb_pods(wires: Wires, ports: Ports, seats: Seats, ask: Ask | None) -> Iterator[Finding]:
    """With `ask`, each pod's keys are tested too."""
    probes = [_Probe(device, seats) for device in sorted(ports.find())]
    asyncio.run(_run_all(probes, ports))
    for probe in probes:
        findings = list(_findings(probe, wires))
        yield from findings
        if ask and probe.seat != "table" and all(each.status != "problem" for each in findings):
            yield _guided(probe, ports, ask)
    if all(probe.hello for probe in probes):  # otherwise a silent pod may be the missing one
        for seat in seats.ids:
            if seat not in wires.displays and all(probe.seat != seat for probe in probes):
                cure = f"Check its cable and the hub. If it has gone, run `tabletally pods forget {seat}`."
                yield problem("usb", f"{seat}'s pod is not plugged in.", cure)
    if wires.build == "usb" and not probes and not seats.ids:
        yield warning(
            "usb",
            "No USB pod is plugged in. A table that is played on phones needs none.",
            "A new board needs `tabletally pods flash`. For a pod, try a cable that is not charge-only.",
        )


def examine_other_boards() -> Iterator[Finding]:
    """Nothing is opened to find them."""
    boards = [port.device for port in finding.micropython_ports() if not is_pod(port.serial_number)]
    for place in (*boards, *(drive.folder for drive in finding.drives() if drive.chip)):
        yield warning("usb", f"The board at {place} is not a pod.", f"Should it be one? {_FLASH}")


def _findings(probe: "_Probe", wires: Wires) -> Iterator[Finding]:
    which = probe.title
    if probe.problem:
        yield problem("usb", *probe.problem)
    elif not probe.hello or not probe.lit_at:
        yield problem("usb", f"{which} does not answer.", f"Try another cable. If that fails: {_FLASH}")
    else:
        yield ok("usb", f"{which} answers and has been sent its name. Its board is {probe.hello.board}.")
        if probe.hello.firmware != firmware.fingerprint():
            yield warning("firmware", f"{which} has firmware from another release.", _FLASH)
        if not probe.seat or probe.seat in wires.displays:
            yield warning("seat", f"{which} has no seat.", "It will ask for one when the table runs.")
    for bit, key in enumerate(KEYS):
        heard = probe.edges[key]
        if probe.restless >> bit & 1 or heard[-1:] == [True] or len(heard) >= wiring.CHATTER_EDGES:
            cure = "Free its cap, or replace the switch."
            yield problem("key", f"{which} has its {key} key stuck down or chattering.", cure)


def _guided(probe: "_Probe", ports: Ports, ask: Ask) -> Finding:
    def prompt(key: str) -> None:
        say(f"Press {key} on the pod that asks for it.")
        ask(probe.device, key)

    try:
        asyncio.run(SelfTest(prompt, with_keys=True, name=probe.seat or "new pod").run(ports, probe.device))
    except UserError as error:
        return problem("key", f"{probe.title} failed its test.", str(error))
    return ok("key", f"{probe.title} has four keys that work.")


async def _run_all(probes: list["_Probe"], ports: Ports) -> None:
    await asyncio.gather(*(probe.run(ports) for probe in probes))


class _Probe:
    """Shows one pod its name, as a table would, and listens to it for a moment."""

    def __init__(self, device: str, seats: Seats) -> None:
        self.device, self._seats = device, seats
        self.hello: Hello | None = None
        self.seat: str | None = None
        self.problem: tuple[str, str] | None = None  # and its cure
        self.edges: dict[str, list[bool]] = defaultdict(list)
        self.restless = 0  # keys that were never at rest
        self.lit_at = 0.0
        self._done = asyncio.Event()

    @property
    def title(self) -> str:
        return f"{self.seat}'s pod, on {self.device}," if self.seat else f"The pod on {self.device}"

    async def run(self, ports: Ports) -> None:
        pod = Connection(ports, self.device, 0, self)
        await asyncio.wait([done := asyncio.create_task(self._done.wait())], timeout=ANSWER_SECONDS)
        done.cancel()
        pod.close()
        await asyncio.to_thread(pod.port.wait_closed, STALL_SECONDS)

    def online(self, pod: Connection, hello: Hello, keys_down: int) -> None:
        self.hello, self.seat = hello, self._seats.of(hello.id)
        pod.waiting = partial(test_card, self.seat or "new pod")

    def keys(self, pod: Connection, edges: list[Edge], until: float) -> None:
        for key, down, _ in edges:
            self.edges[key].append(down)
        self.restless, now = pod.ignored_keys, time.monotonic()
        if self.lit_at and now - self.lit_at >= wiring.LISTEN_SECONDS:
            self._done.set()
        elif not self.lit_at and not pod.waiting and pod.is_up_to_date:
            self.lit_at = now

    def offline(self, pod: Connection) -> None:
        self.lit_at = 0.0

    def trouble(self, pod: Connection, problem: str | None) -> None:
        if problem:
            self._fail(f"{self.title} {problem}")

    def ready(self, pod: Connection) -> None:
        pod.draw()

    def closed(self, pod: Connection, problem: str | None) -> None:
        self._fail(problem or f"{self.title} went away: check its cable and the hub's power")

    def _fail(self, problem: str) -> None:
        message, _, cure = problem.partition(": ")
        self.problem = f"{message}.", f"{capital(cure)}."
        self._done.set()
