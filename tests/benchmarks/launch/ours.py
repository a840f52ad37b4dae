"""`tabletally`, unchanged, with a finger on its mock pins."""

import os

import finger

from tabletally.util.imports import importing_for_good

with importing_for_good():  # as the program itself would import them
    from gpiozero.pins import mock

    from tabletally.cli import main
    from tabletally.sim.wires import MockWires

build = MockWires.__init__


def build_and_finger(wires, *arguments, **options):
    build(wires, *arguments, **options)

    def ground(pin, closed, due):
        if "KERNEL_STAMPS" in os.environ:  # a stalled finger then delivers an edge late, but does not move it
            mock.monotonic = lambda: due
        wires.connection.pins.pin(pin).ground(closed)

    finger.start(ground)


MockWires.__init__ = build_and_finger
main()
