"""The tower on which faces are typed: the chute with its beams, and beside it the keypad's console."""

from dataclasses import replace

from enclosures.assembly import DOWN, Enclosure, Finish, Mount, Piece, draw_out, room
from enclosures.cases.beams import Beams
from enclosures.cases.chute import Chute
from enclosures.cases.wedge import Shell, base_plate
from enclosures.dimensions import Dimensions
from enclosures.lettering import text
from enclosures.mounts.board import board, ports
from enclosures.shapes import (
    FAR,
    Array,
    across,
    block,
    circle,
    frame,
    grow,
    merge,
    place,
    polygon,
    prism,
    rectangle,
    rod,
)

MARGIN = 2.0  # of deck around the console
DUCT = 9.0  # the width of the passage for the sensors' leads


def tower(dims: Dimensions) -> Enclosure:
    chute, console, gap = Chute(dims), Shell(dims, dims.tower.console), dims.printer.clearance
    beams, (width, depth), (front, back) = Beams(chute), console.wedge.size, chute.plate_ends
    beside = frame(beams.outside + width / 2, back - MARGIN - depth / 2)
    sensors, duct = beams.mount(), _duct(beams)
    pico, usb = _pico(dims, beside)
    keypad = _keypad(dims).placed(beside @ console.face)
    screws = chute.screws() + console.screws(25).placed(beside)

    # The deck reaches under the shaft's right-hand piers, whose screws then hold the two together.
    left, right = dims.tower.shaft[0] / 2, beams.outside + width + MARGIN
    outline = rectangle(right - left, back - front, 2).translate(((left + right) / 2, (front + back) / 2))
    deck = (pico + screws).on(base_plate(dims, outline))
    ramp = (duct + screws).on(
        chute.ramp() - block((FAR, FAR), -FAR, FAR).translate((left - gap + FAR / 2, 0, 0))
    )
    walls = chute.solid() - chute.ornament(
        frame(0, chute.front, (chute.door_height + dims.tower.shaft[2]) / 2, tilt=90)
    )
    shaft = (sensors + duct + screws).on(walls)
    cover = (keypad + usb + duct + screws).on(place(console.solid(), beside))
    pieces = (
        chute.tray(),
        Piece("ramp", {Finish.TRIM: ramp}, ((0, 30, 0),), file="tower-ramp"),
        Piece("deck", {Finish.TRIM: deck}, ((25, 0, 0),), file="tower-deck"),
        *(replace(piece, fitted_to="deck") for piece in pico.pieces),
        *duct.pieces,
        Piece("shaft", {Finish.SHELL: shaft}, ((0, 0, 70),), file="tower-shaft", print_up=DOWN),
        *sensors.pieces,
        Piece(
            "console", {Finish.SHELL: cover}, ((0, 0, 95),), file="tower-console", print_up=console.print_up
        ),
        *(replace(piece, fitted_to="console") for piece in keypad.pieces),
        *(usb + screws).pieces,
        *chute.feet([(right - 24, y) for y in (front + 20, back - 12)]),
    )
    return Enclosure("tower", "Dice tower", pieces, seen_from=18, seen_above=20, cut_open=True)


def _duct(beams: Beams) -> Mount:
    """From the far side of the shaft, under the ramp, into the console."""
    half, y = DUCT / 2, (beams.places[0][0] + beams.places[-1][0]) / 2
    arch = polygon([(-half, 0), (half, 0), (half, half + 2), (0, DUCT + 2), (-half, half + 2)]).translate(
        (y, 0)
    )
    start, end = -beams.chute.half_width - 1, beams.outside + 2 * beams.chute.dims.case.wall
    passage = across(arch, end - start).translate(((start + end) / 2, 0, 0))
    leads = across(circle(7).translate((y, 4)), end - start).translate(((start + end) / 2, 0, 0))
    return Mount(cut=passage, pieces=(room("leads of the beams", leads),))


def _pico(dims: Dimensions, console: Array) -> tuple[Mount, Mount]:
    """The board on the deck, and the opening for its cable in the back of the console."""
    size = dims.tower.pico
    inset = dims.case.wall + 2
    where = console @ frame(size.size[0] / 2, dims.tower.console.size[1] / 2 - inset, spin=180)
    return board("Pico", size, dims.screws.board, ((0, 0, 35),)).placed(where), ports(
        dims, size, {"front": inset}
    ).placed(where)


def _keypad(dims: Dimensions) -> Mount:
    """It sticks to the face; its ribbon goes through a slot below it, and the status light is above."""
    width, height, thickness = dims.tower.keypad
    gap, face, led = dims.printer.clearance, dims.case.face, dims.tower.led
    cells = [
        ((column - 1) * width * 0.3, (1.5 - row) * height * 0.23) for row in range(4) for column in range(3)
    ]
    keys = merge(rectangle(width * 0.24, height * 0.18, 2).translate(at) for at in cells)
    legends = merge(text(key, 1.3).translate(at) for key, at in zip("123456789*0#", cells, strict=True))
    ribbon = frame(y=-height / 2 - dims.tower.ribbon[1] / 2)
    solids = {
        Finish.BLACK: prism(rectangle(width, height, 3), 0, thickness)
        + place(block(dims.tower.ribbon, -face, thickness / 2), ribbon),
        Finish.BLUE: prism(keys, thickness, thickness + 0.2),
        Finish.IVORY: prism(legends, thickness + 0.2, thickness + 0.25),
        Finish.ROOM: place(block(dims.tower.ribbon, -face - 15, 0), ribbon),
    }
    slot = place(prism(grow(rectangle(*dims.tower.ribbon), gap), -face - 1, 1), ribbon)
    bulb = rod(led, -face, 1.5) + rod(led + 0.8, -face - 1, -face)
    light = Piece(
        "status LED",
        {Finish.RED: bulb, Finish.METAL: block((2.5, 0.5), -face - 7, -face - 1)},
        draw_out(dims.tower.console.tilt, 100),
    )
    return Mount(cut=slot, pieces=(Piece("keypad", solids, ((0, 0, 30),)),)) + Mount(
        cut=rod(led + gap, -face - 1, 1), pieces=(light,)
    ).placed(frame(y=height / 2 + 4))
