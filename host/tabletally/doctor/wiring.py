"""Is everything that the configuration names really there, and does it work?"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from tabletally.backends.pod_backend import PodEvents
from tabletally.backends.wired.bus import Bus
from tabletally.backends.wired.pins_and_bus import Connection
from tabletally.backends.wired.wired_pods import WiredPods
from tabletally.config.parts import MULTIPLEXER_ADDRESSES, Display, pin_name
from tabletally.config.wires import Wires
from tabletally.doctor.bus_rate import examine_rate
from tabletally.doctor.findings import Finding, ok, problem, warning
from tabletally.doctor.i2c_scan import Scan, scan
from tabletally.pods.selftest import test_card

LISTEN_SECONDS = 0.5
CHATTER_EDGES = 6
_GUIDED = "run `tabletally doctor --guided`"
_HUB_WIRES = "Check its 3.3 V, ground, SDA and SCL, and that A0 to A2 give that address"


def examine_wiring(wires: Wires, connection: Connection) -> Iterator[Finding]:
    with closing(Bus(connection, MULTIPLEXER_ADDRESSES, wires.reset)) as bus:
        found = scan(bus)
        if connection.hertz:
            yield examine_rate(bus, connection.hertz, found.displays)
    edges, troubled = asyncio.run(_run_briefly(wires, connection))
    yield from _jams(wires, found)
    if not found.jammed:
        yield from _chips("multiplexer", wires.multiplexers, found.multiplexers)
        yield from _reset(wires, found)
        yield from _chips("expander", list(wires.expanders), found.expanders)
        yield from _displays(wires, found, troubled)
    yield from list(_keys(wires, edges)) or [ok("key", "No key is stuck or chattering.")]
    if connection.low_voltage():
        yield problem(
            "power",
            "The Pi's supply voltage is too low.",
            "Use the official supply for this model, with a short, thick cable.",
        )
    else:
        yield ok("power", "The Pi reports no low voltage.")


async def _run_briefly(
    wires: Wires, connection: Connection
) -> tuple[dict[tuple[str, str], list[bool]], set[str]]:
    """Run the table's own drivers for a moment: each key's edges, and the parts that had trouble."""
    edges: dict[tuple[str, str], list[bool]] = defaultdict(list)
    troubled: set[str] = set()
    with closing(WiredPods(wires, connection)) as pods:
        pods.start(
            PodEvents(
                edge=lambda pod, key, down, _: edges[pod, key].append(down),
                trouble=lambda part, _: troubled.add(part),
            )
        )
        for name in wires.displays:
            pods.show(name, partial(test_card, name))
        await asyncio.sleep(LISTEN_SECONDS)
    return edges, troubled


def _jams(wires: Wires, found: Scan) -> Iterator[Finding]:
    shorts = "Look for SDA or SCL touching ground, and for a display with VCC and GND swapped."
    for channel in found.jamming:
        owners = [f"{name}'s cable, on " for name, at in wires.displays.items() if at.channel == channel]
        yield problem("bus", f"The bus jams through {''.join(owners[:1])}{channel}.", shorts)
    if found.jammed:
        yield problem("bus", "The I²C bus is jammed.", f"Unplug the pods one at a time. {shorts}")
    elif not (found.multiplexers or found.expanders or found.displays):
        yield warning(
            "bus",
            "Nothing answers on the bus. A line that is held low can look just like this.",
            f"If all is plugged in, unplug the pods and try again. {shorts}",
        )


def _chips(kind: str, expected: list[int], present: list[int]) -> Iterator[Finding]:
    unexpected = " and ".join(f"{address:#x}" for address in present if address not in expected)
    for address in expected:
        if address in present:
            yield ok(kind, f"The {kind} at {address:#x} answers.")
        else:
            instead = f", but something does at {unexpected}" if unexpected else ""
            yield problem(
                kind,
                f"No {kind} answers at {address:#x}{instead}.",
                f"{_HUB_WIRES}. If the table is wired another way, {_GUIDED}.",
            )


def _reset(wires: Wires, found: Scan) -> Iterator[Finding]:
    for address in found.not_reset:
        if address in wires.multiplexers:
            pin = "a free pin, named in reset_pin" if wires.reset is None else pin_name(wires.reset)
            yield warning(
                "reset",
                f"RESET does not reach multiplexer {address:#x}, so one bad cable can stop every display.",
                f"Wire its RST to {pin}.",
            )


def _displays(wires: Wires, found: Scan, troubled: set[str]) -> Iterator[Finding]:
    unexpected = list(found.displays)
    for name, display in wires.displays.items():
        where = f"{name}'s display, at {display.place},"
        if (place := Display(display.channel, display.address)) in unexpected:
            unexpected.remove(place)
            if f"pod {name}" in troubled:
                yield problem(
                    "display",
                    f"{where} answers but fails in mid-frame.",
                    "Look for a loose wire. A cable over 2 m needs a slower bus.",
                )
            else:
                yield ok("display", f"{where} answers and has been sent its name.")
        elif not display.channel or (
            display.channel.multiplexer in found.multiplexers and display.channel not in found.jamming
        ):
            yield problem(
                "display",
                f"{where} does not answer.",
                "Check its cable, and VCC and GND, which makers put in either order. "
                f"If it is elsewhere or not fitted, {_GUIDED}.",
            )
    for display in unexpected:
        yield warning(
            "display",
            f"A display answers at {display.place}, where the configuration has none.",
            f"To use it, {_GUIDED}.",
        )


def _keys(wires: Wires, edges: dict[tuple[str, str], list[bool]]) -> Iterator[Finding]:
    for pin, (pod, key) in wires.keys.items():
        heard, which = edges.get((pod, key), []), f"{pod}'s {key} key, on {pin_name(pin)},"
        if len(heard) >= CHATTER_EDGES:
            yield problem("key", f"{which} chatters.", "Look for a loose wire, or replace the switch.")
        elif heard and heard[-1]:
            yield problem(
                "key",
                f"{which} is stuck down.",
                "Free its cap and look for a short to ground. A four-legged switch may need a quarter turn.",
            )
