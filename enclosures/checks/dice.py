"""Whether dice get through the tower, and are seen on the way. A die is taken as a ball."""

from collections.abc import Iterator

import numpy as np
from manifold3d import Manifold

from enclosures.shapes import FAR, OVERLAP, Point, block, bounds, frame, grow, merge, place, rectangle, repeat

CELL = 0.5
ROLL = 3  # cells sideways for each one down: a ball stops on a slope of less than 18°
ARCH = 3  # dice to a gap's width. The rule of thumb for a slot over which coarse grains build no arch


def jams(tower: Manifold, ball: float, shaft: Point, door_y: float) -> Iterator[str]:
    """Drops the ball everywhere across the mouth, and follows every way down to the tray.

    Whatever stands anywhere across the width of the shaft is taken to block all of it.
    """
    width, depth = shaft
    slab = tower ^ block((max(width - 0.1, ball), FAR), -FAR, FAR)
    side_view = place(slab, frame(tilt=-90) @ frame(spin=-90)).project()
    blocked = grow(side_view, ball / 2)
    (front, bottom), (back, top) = bounds(slab)[:, 1:]
    ys, spread = np.arange(front, back, CELL), np.ones(2 * ROLL + 1)
    here = np.abs(ys) <= max(depth - ball, CELL) / 2
    for z in np.arange(top, bottom, -CELL):
        free = np.array(blocked.winding_number(np.column_stack([ys, np.full(len(ys), z)]))) == 0
        stuck = here & (np.convolve(free, spread, "same") == 0) & (ys > door_y)
        if stuck.any():
            yield f"a ball of {ball:g} mm stops inside at y = {ys[stuck][0]:.0f}, z = {z:.0f}"
            return
        here = free & (np.convolve(here, spread, "same") > 0)


def arches(tower: Manifold, die: float, shaft: Point, door_y: float) -> Iterator[str]:
    """Every gap on the way is wide enough if a ball as wide as that many dice gets through."""
    for fault in jams(tower, ARCH * die, shaft, door_y):
        yield f"a handful of dice can jam, since a gap is less than {ARCH} dice wide: {fault}"


def misses(tower: Manifold, ball: float, beams: list[Point], aperture: float) -> Iterator[str]:
    """Wherever the ball can be as its centre comes down to the beams, it must cover one's aperture."""
    z = beams[0][1]
    spaces = (block((FAR, FAR), z - OVERLAP, FAR) - tower).decompose()
    open_from_above = max(spaces, key=Manifold.volume)
    centres = grow(open_from_above.slice(z), -ball / 2).decompose()
    _outside, *passages = sorted(centres, key=lambda area: -area.area())
    watched = repeat(rectangle(FAR, ball - aperture), [(0, y) for y, _ in beams])
    if not passages or not (merge(passages) - watched).is_empty():
        yield f"a ball of {ball:g} mm can pass without breaking a beam"


def stray_light(beams: list[Point], aperture: float, tube: float, length: float) -> Iterator[str]:
    """A receiver that sees the next emitter on the far side would stay lit while a die hides its own."""
    for (y, _), (other, _) in zip(beams, beams[2:], strict=False):
        if (other - y - aperture) / length < aperture / tube:
            yield "a receiver can see another beam's emitter, so the tubes must be longer"
