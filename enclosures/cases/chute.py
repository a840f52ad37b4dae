"""The way that dice take through either tower: a shaft, a ramp and a tray. The shaft prints on its mouth.

The origin is on the floor, under the middle of the mouth. Dice leave toward -y.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from manifold3d import CrossSection, Manifold

from enclosures.assembly import Finish, Mount, Piece
from enclosures.cases.wedge import base_plate, underside
from enclosures.dimensions import Dimensions
from enclosures.lettering import d20
from enclosures.mounts.fasteners import countersunk, feet, post_width
from enclosures.mounts.jack import engraving
from enclosures.shapes import (
    FAR,
    OVERLAP,
    Array,
    Point,
    across,
    block,
    corners,
    cos,
    grow,
    loft,
    place,
    polygon,
    prism,
    rectangle,
    tan,
    union,
)

PIER = 10.0  # the square that takes a screw, outside the shaft's wall
APRON = 16.0  # of the tray's floor, under the front piers


@dataclass(frozen=True)
class Chute:
    """A baffle on the front wall throws dice back, under a sloping roof, and onto the ramp."""

    dims: Dimensions

    @property
    def front(self) -> float:
        """The outside of the front wall."""
        return -self.dims.tower.throat / 2 - self.dims.case.wall

    @property
    def back(self) -> float:
        """The inside of the back wall."""
        return self.front + self.dims.case.wall + self.dims.tower.shaft[1]

    @property
    def half_width(self) -> float:
        return self.dims.tower.shaft[0] / 2 + self.dims.case.wall

    @property
    def door_height(self) -> float:
        return self.headroom(self.front + self.dims.case.wall)

    @property
    def piers(self) -> list[Point]:
        """The first two stand on the tray, and the others on the ramp's plate."""
        x = self.half_width + PIER / 2 - 1
        rows = (self.front + APRON / 2, self.front + APRON + PIER, self.back - PIER / 2)
        return [(side * x, y) for y in rows for side in (-1, 1)]

    @property
    def tip(self) -> Point:
        """The y and z of the baffle's lower edge. The throat lies between it and the back wall."""
        y = self.back - self.dims.tower.throat
        return y, self.headroom(y)

    @property
    def bed(self) -> CrossSection:
        """The floor of the tray."""
        (width, depth, _), case = self.dims.tower.tray, self.dims.case
        middle = self.front - self.dims.printer.clearance - case.floor - depth / 2
        return rectangle(width, depth, case.corner).translate((0, middle))

    @property
    def plate_ends(self) -> Point:
        """The front and the back of the ramp's plate."""
        return self.front + APRON + self.dims.printer.clearance, self.back + self.dims.case.wall + 2

    def ramp_height(self, y: float) -> float:
        return (y - self.front) * tan(self.dims.tower.ramp_slope)

    def headroom(self, y: float) -> float:
        """The height that is a throat's width from the ramp."""
        return self.ramp_height(y) + self.dims.tower.throat / cos(self.dims.tower.ramp_slope)

    def solid(self) -> Manifold:
        size, wall = self.dims.tower, self.dims.case.wall
        (width, _, height), front, back = size.shaft, self.front + wall, self.back
        (tip, low), thick = self.tip, wall * 2**0.5
        root = low + tip - front + 1
        baffle = polygon([(tip, low), (tip, low + thick), (front - 1, root + thick), (front - 1, root)])
        eaves = low + thick + size.throat * (2**0.5 - 1)
        ridge = max(size.throat / 2, back - height + eaves)
        roof = [(back, eaves), (ridge, eaves + back - ridge), (ridge, height + wall + 1)]
        inside = polygon([(front, -wall - 1), (back, -wall - 1), *roof, (front, height + wall + 1)])
        side = grow(inside, wall) ^ rectangle(FAR, height).translate((0, height / 2))
        door = block((width, 2 * wall + 1), -1, self.door_height).translate((0, front, 0))
        walls = across(side, 2 * self.half_width) - across(inside - baffle, width) - door
        return walls + union(map(self._pier, self.piers))

    def _pier(self, at: Point) -> Manifold:
        x, y = at
        foot = rectangle(PIER, PIER).translate(at)
        wall = rectangle(1, PIER).translate(((self.half_width - 0.5) * (1 if x > 0 else -1), y))
        return loft((foot, 0), (foot, 2 * post_width(self.dims.screws.case)), (wall, 3 * PIER))

    def ramp(self) -> Manifold:
        """On a plate of its own, since the ramp and the tray together are too long for the bed."""
        gap, front = self.dims.printer.clearance, self.front + self.dims.printer.clearance
        back, width = self.back - gap, self.dims.tower.shaft[0] - 2 * gap
        floor = self.dims.case.floor
        side = polygon([(front, -floor), (back, -floor), (back, self.ramp_height(back)), (front, 0)])
        start, end = self.plate_ends
        plate = rectangle(2 * (self.half_width + PIER + 1), end - start, 2).translate((0, (start + end) / 2))
        return across(side, width) + base_plate(self.dims, plate)

    def tray(self) -> Piece:
        dims, width = self.dims, self.dims.tower.shaft[0]
        outline = grow(self.bed, dims.case.floor)
        apron = rectangle(2 * (self.half_width + PIER + 1), 2 * APRON, 2).translate((0, self.front))
        ramp = block((width, FAR), -FAR, FAR).translate((0, self.front + FAR / 2, 0))
        door = block((width, 4 * dims.case.floor), -1, FAR).translate((0, self.front, 0))
        rim = prism(outline - self.bed, -OVERLAP, dims.tower.tray[2]) - door
        tray = base_plate(dims, outline) + base_plate(dims, apron) - ramp + rim
        return Piece("tray", {Finish.TRIM: self.screws().on(tray)}, file="tower-tray")

    def screws(self) -> Mount:
        return countersunk(self.dims, self.piers, 0, 25)

    def feet(self, more: Iterable[Point] = ()) -> list[Piece]:
        """Under the ramp and the tray, and at any `more` places."""
        left, front, right, back = self.bed.bounds()
        under_ramp = [(x, y + (self.front + self.back) / 2) for x, y in corners(70, 70)]
        under_tray = [(x, y) for x in (left + 12, right - 12) for y in (front + 12, back - 12)]
        places = [(x, -y) for x, y in (*under_ramp, *under_tray, *more)]
        return [foot.placed(underside(self.dims)) for foot in feet(self.dims, places, 25)]

    def ornament(self, where: Array) -> Manifold:
        """A d20, to be cut from a wall."""
        return place(engraving(self.dims, d20(64, 2.2)), where)
