"""The row of infrared beams across the keypad tower's throat, and the racks that hold their sensors."""

from dataclasses import dataclass

from enclosures.assembly import Finish, Mount, Piece, room, together
from enclosures.cases.chute import Chute
from enclosures.shapes import OVERLAP, Point, across, block, circle, frame, loft, octagon, rectangle

RACK_WALL = 1.6


@dataclass(frozen=True)
class Beams:
    chute: Chute

    @property
    def places(self) -> list[Point]:
        """The y and z of each. They are so close that the smallest die covers one wherever it falls."""
        size, (tip, low) = self.chute.dims.tower, self.chute.tip
        first, span = tip + size.smallest_die / 2, size.throat - size.smallest_die
        count = size.beam.count
        return [(first + (n + 0.5) * span / count, low + self.chute.dims.case.wall / 2) for n in range(count)]

    @property
    def lens_x(self) -> float:
        """Each lens looks through a tube, so long that no receiver can see another's emitter."""
        size = self.chute.dims.tower
        return size.shaft[0] / 2 + size.beam.tube

    @property
    def outside(self) -> float:
        """The x of a rack's outer face."""
        dims = self.chute.dims
        return self.lens_x + dims.tower.beam.housing[2] + dims.printer.clearance + RACK_WALL

    def mount(self) -> Mount:
        """Neighbouring beams shine opposite ways, which halves the length that the tubes need."""
        mounts = [self._rack(side) for side in (-1, 1)]
        for n, at in enumerate(self.places):
            aperture, turn = self.chute.dims.tower.beam.aperture, 180 * (n % 2)
            light = across(octagon(aperture - 0.1).translate(at), 2 * self.lens_x)
            mounts += [
                Mount(
                    cut=across(octagon(aperture).translate(at), 2 * self.lens_x),
                    pieces=(room("beam", light),),
                ),
                self._sensor("beam emitter").placed(frame(0, *at, spin=turn + 180)),
                self._sensor("beam receiver").placed(frame(0, *at, spin=turn)),
            ]
        return together(mounts)

    def _rack(self, side: int) -> Mount:
        dims, wall = self.chute.dims, self.chute.half_width
        (first, z), (last, _) = self.places[0], self.places[-1]
        width, length, _ = dims.tower.beam.housing
        depth, reach = last - first + width + 2 * (dims.printer.clearance + RACK_WALL), self.outside - wall
        plan = rectangle(reach + 1, depth).translate((side * (wall + (reach - 1) / 2), (first + last) / 2))
        root = rectangle(1, depth).translate((side * (wall - 0.5), (first + last) / 2))
        top = z + dims.tower.beam.lens_below_top
        rack = loft((plan, top - length), (plan, top + RACK_WALL), (root, top + RACK_WALL + reach))
        under_the_roof = self.chute.solid().hull().scale((2, 1, 1))
        return Mount(rack ^ under_the_roof)

    def _sensor(self, name: str) -> Mount:
        """It is pushed up into its pocket, and its leads hang down. The lens looks toward -x, along z = 0."""
        beam, gap = self.chute.dims.tower.beam, self.chute.dims.printer.clearance
        (width, length, thickness), top = beam.housing, beam.lens_below_top
        pocket = block((thickness + 2 * gap, width + 2 * gap), top - length - 1, top + OVERLAP)
        eye = across(circle(beam.aperture), 1).translate((-thickness / 2, 0, 0))
        housing = Piece(
            name,
            {Finish.BLACK: block((thickness, width), top - length, top) - eye},
            ((0, 0, -30),),
            fitted_to="shaft",
        )
        return Mount(cut=pocket, pieces=(housing,)).placed(frame(self.lens_x + thickness / 2))
