"""The wires in the dice tower. A test holds them to firmware/pins.py, which is not part of this package."""

from tabletally.wiring.design import LED_RESISTOR, ohms
from tabletally.wiring.harness import Diagram, Part, Wire

_PICO = Part("Raspberry Pi Pico", note="Its USB cable goes to the Pi")
_KEYPAD = Part("Keypad", "3 × 4 membrane", "Pin 1 is on the left,\nseen from the front")
_JUMPER = Part("Generate jumper", note="Closed: the tower draws numbers")
_LED = Part("Status LED")
_BEAM = Part("Break-beam pair", note="Four pairs: join all\nthe leads of each colour")

TOWER = Diagram(
    "tower",
    "In the dice tower",
    [
        Wire(_PICO.at(4, "GP2"), _KEYPAD.at(1, "row 1"), "row"),
        Wire(_PICO.at(5, "GP3"), _KEYPAD.at(2, "row 2"), "row"),
        Wire(_PICO.at(6, "GP4"), _KEYPAD.at(3, "row 3"), "row"),
        Wire(_PICO.at(7, "GP5"), _KEYPAD.at(4, "row 4"), "row"),
        Wire(_PICO.at(9, "GP6"), _KEYPAD.at(5, "column 1"), "column"),
        Wire(_PICO.at(10, "GP7"), _KEYPAD.at(6, "column 2"), "column"),
        Wire(_PICO.at(11, "GP8"), _KEYPAD.at(7, "column 3"), "column"),
        Wire(_PICO.at(19, "GP14"), _JUMPER.at(1), "generate"),
        Wire(_PICO.at(18, "GND"), _JUMPER.at(2), "GND"),
        Wire(_PICO.at(20, "GP15"), _LED.at("+", "long leg"), "light", ohms(LED_RESISTOR)),
        Wire(_PICO.at(13, "GND"), _LED.at("−", "short leg"), "GND"),
        Wire(_PICO.at(21, "GP16"), _BEAM.at("white", "the receivers'"), "beam"),
        Wire(_PICO.at(36, "3V3 OUT"), _BEAM.at("red", "all eight"), "3V3"),
        Wire(_PICO.at(38, "GND"), _BEAM.at("black", "all eight"), "GND"),
    ],
)
