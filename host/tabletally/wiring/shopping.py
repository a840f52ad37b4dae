"""The parts list. Prices are rough guesses in US dollars, without shipping."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tabletally.config.wires import Wires
from tabletally.wiring import design, header
from tabletally.wiring.electrical import CABLE_METRES
from tabletally.wiring.harness import Diagram, every_wire
from tabletally.wiring.tower import TOWER

JACKS_A_CASE = 7
_DISPLAY_PRICES = {"ssd1306": 3, "sh1106": 4, "ssd1309": 14}
_CASE_SCREWS = {"pod": 6, "threat": 6, "hub": 4, "tower": 10}


class Item(NamedTuple):
    quantity: int
    part: str
    search: str
    each: float


def shopping_list(wires: Wires, diagrams: list[Diagram]) -> dict[str, list[Item]]:
    """Items under their headings."""
    if design.plugs_together(wires):
        bonnet = Item(1, "OLED Bonnet, 128 × 64", "Adafruit 3531", 23)
        return {"Computer": list(_computer()), "Pod": [bonnet]} if wires.displays else {}
    table = [diagram for diagram in diagrams if diagram != TOWER]
    groups = {"Computer": _computer(), "Electronics": _electronics(wires, table)}
    if design.is_cabled(wires):
        groups |= {"Hub and cables": _hub(wires), "Cases": _cases(wires), "Dice tower (optional)": _tower()}
    else:
        groups["Breadboard"] = _breadboard(wires, table)
    return {heading: [item for item in items if item.quantity] for heading, items in groups.items()}


def _computer() -> Iterator[Item]:
    yield Item(
        1, "Raspberry Pi Zero 2 W with its header, or a Pi 3, 4 or 5", "Raspberry Pi Zero 2 WH, SC0721", 20
    )
    yield Item(1, "The official power supply for that Pi", "Raspberry Pi official power supply", 10)
    yield Item(1, "microSD card, 16 GB or more", "microSD A1 32GB", 8)


def _electronics(wires: Wires, diagrams: list[Diagram]) -> Iterator[Item]:
    for driver, count in Counter(display.driver for display in wires.displays.values()).items():
        size, name = design.DISPLAY_INCHES[driver], driver.upper()
        yield Item(
            count, f"{size} OLED, 128 × 64, I²C", f"{size} OLED {name} I2C 4 pin", _DISPLAY_PRICES[driver]
        )
    yield Item(len(wires.multiplexers), "I²C multiplexer board", "TCA9548A breakout", 2)
    yield Item(len(wires.expanders), "Pin expander, with a socket", "MCP23017-E/SP, narrow DIP-28 socket", 3)
    yield Item(len(wires.expanders), "100 nF ceramic capacitor", "100nF 104 through hole", 0.1)
    yield from _in_series(diagrams)


def _in_series(diagrams: list[Diagram]) -> Iterator[Item]:
    for part, count in Counter(wire.through for wire in every_wire(diagrams) if wire.through).items():
        if part == design.FUSE:
            yield Item(count, f"{part}, resettable", f"{design.FUSE_PART} PTC radial", 0.5)
        elif part.endswith("nF"):
            yield Item(count, f"{part} ceramic capacitor", f"{part} X7R through hole", 0.05)
        else:
            yield Item(count, f"{part} resistor", f"{part} 1/8 W through hole", 0.05)


def _breadboard(wires: Wires, diagrams: list[Diagram]) -> Iterator[Item]:
    yield Item(len(wires.keys), "Tactile switch, 12 mm", "12x12 tactile switch breadboard", 0.2)
    yield Item(1, "Breadboard", "830 point breadboard", 4)
    yield Item(len(header.uses(diagrams)), "Jumper lead, female to male", "Dupont 20 cm female male", 0.1)
    yield Item(len(wires.keypads) * 4, "Jumper lead, male to male", "Dupont 10 cm male male", 0.1)


def _hub(wires: Wires) -> Iterator[Item]:
    ports = len(wires.displays)
    yield Item(len(wires.keys), "Arcade button, 24 mm", "24mm arcade push button", 1)
    yield Item(2 * ports, "RJ45 keystone jack, unshielded", "Cat 6 keystone jack punch down", 1)
    yield Item(
        ports, f"Cat 6 patch cable, straight, at most {CABLE_METRES} m", "Cat 6 UTP patch cable 24 AWG", 2
    )
    yield Item(1, "Step-down regulator, 3.3 V, 1 A", design.REGULATOR, 10)
    own = sum(design.has_own_regulator(display.driver) for display in wires.displays.values())
    yield Item(own, "Step-down regulator, 3.3 V, 0.5 A", design.SMALL_REGULATOR, 8)
    yield Item(
        2 * ports, "10 kΩ resistor, in case the displays' pull-ups are weak", "10 kΩ 1/8 W through hole", 0.05
    )
    yield Item(1, "220 µF electrolytic capacitor", "220uF 10V radial", 0.3)
    yield Item(_boards(wires), "Perfboard, 70 × 90 mm", "7x9 cm double sided prototype PCB", 1)
    yield Item(
        1, "Ribbon of 40 female jumper leads, and a pin strip", "Dupont 20 cm female female, 2.54 header", 3
    )
    yield Item(ports, "Metres of solid-core network cable, to strip for wire", "Cat 5e solid copper", 0.6)


def _cases(wires: Wires) -> Iterator[Item]:
    cases = {"pod": len(wires.keypads), "threat": int("table" in wires.displays), "hub": _hubs(wires)}
    yield Item(
        sum(_CASE_SCREWS[case] * count for case, count in cases.items()),
        "M3 × 8 countersunk screw",
        "M3x8 countersunk self-tapping",
        0.05,
    )
    yield Item(4, "M2.5 × 6 screw, for the Pi", "M2.5x6 self-tapping pan head", 0.05)
    yield Item(4 * _boards(wires), "M2 × 6 screw, for the boards", "M2x6 self-tapping pan head", 0.05)
    yield Item(4 * sum(cases.values()), "Rubber foot, 10 mm", "10mm adhesive rubber feet", 0.05)


def _tower() -> Iterator[Item]:
    yield Item(1, "Raspberry Pi Pico", "Raspberry Pi Pico", 4)
    yield Item(1, "Micro-USB data cable; a Zero also needs an OTG adapter", "micro USB data cable", 3)
    yield Item(4, "Infrared break-beam pair, 3 mm", "Adafruit 2167", 3)
    yield Item(1, "Membrane keypad, 3 × 4", "3x4 membrane matrix keypad", 2)
    yield Item(7, "Jumper lead with a male end, for the keypad's plug", "Dupont 20 cm male", 0.1)
    yield Item(1, "LED, 3 mm", "3mm LED diffused", 0.1)
    yield Item(1, "Two-pin header with a jumper cap", "2.54 jumper shunt", 0.1)
    yield from _in_series([TOWER])
    yield Item(_CASE_SCREWS["tower"], "M3 × 8 countersunk screw", "M3x8 countersunk self-tapping", 0.05)
    yield Item(4, "M2 × 6 screw, for the Pico", "M2x6 self-tapping pan head", 0.05)
    yield Item(10, "Rubber foot, 10 mm", "10mm adhesive rubber feet", 0.05)


def _hubs(wires: Wires) -> int:
    """The hub, and its annex if the jacks or the expanders need the room."""
    return 2 if len(wires.displays) > JACKS_A_CASE or wires.expanders else 1


def _boards(wires: Wires) -> int:
    return -(-len(wires.displays) // JACKS_A_CASE) + bool(wires.expanders)
