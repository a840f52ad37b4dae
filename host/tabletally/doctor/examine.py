"""The whole examination, in the order in which things are best mended."""

from collections.abc import Iterator
from pathlib import Path

from tabletally.backends.usb.ports import UsbPorts
from tabletally.backends.usb.seats import Seats
from tabletally.config import Config, load_config
from tabletally.config.wires import Wires
from tabletally.doctor import services
from tabletally.doctor.findings import Finding, ok, warning
from tabletally.doctor.guided import Person, guided_test
from tabletally.doctor.pi_setup import Examined, examine_pi
from tabletally.doctor.rewrite_config import is_as_configured, offer_to_write
from tabletally.doctor.simulated import SimulatedPerson
from tabletally.doctor.usb_pods import examine_other_boards, examine_usb_pods
from tabletally.doctor.wiring import examine_wiring
from tabletally.sim.wires import MockWires


def examine(config: Config, mock: MockWires | None, guided_file: Path | None) -> Iterator[Finding]:
    """With `guided_file`, it includes the guided test, which may offer to change that file."""
    wires, folder = config.wires, config.data_folder(sim=mock is not None)
    if not wires.displays:
        examined = Examined([])
    else:
        examined = Examined([], mock.connection) if mock else examine_pi(wires)
    findings, connection, taken_pins = examined
    yield from findings
    if connection and guided_file:
        observed = guided_test(wires, connection, taken_pins, SimulatedPerson(mock) if mock else Person())
        if observed.problems:
            yield from observed.problems
        elif is_as_configured(wires, observed):
            yield ok("configuration", "The table is wired just as the configuration says.")
        else:
            yield (written := offer_to_write(wires, observed, guided_file, folder))
            if written.status == "ok":
                wires = load_config(guided_file).wires  # what it has just mended is no longer a problem
    if connection:
        yield from examine_wiring(wires, connection)
    if services.table_is_running(folder):
        yield warning("port", "The table is running, so its ports, USB pods and tower were not tested.")
    else:
        yield from _examine_usb(wires, folder, mock, guided=guided_file is not None)
        if config.tower.port or not mock:  # the simulator brings its own
            yield services.examine_tower(config.tower)
        yield from services.examine_ports(config, config.listening_host(sim=mock is not None))
    yield services.examine_broker(config.mqtt)
    yield services.examine_disk(folder)


def _examine_usb(wires: Wires, folder: Path, mock: MockWires | None, guided: bool) -> Iterator[Finding]:
    if mock:
        yield from examine_usb_pods(wires, mock.hub, mock.hub.seats, mock.hub.tap if guided else None)
        return
    yield from examine_usb_pods(wires, UsbPorts(), Seats(folder), (lambda *_: None) if guided else None)
    if wires.build == "usb":
        yield from examine_other_boards()
