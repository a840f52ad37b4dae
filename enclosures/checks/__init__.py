"""Checks of the models. Each yields a sentence for every fault that it finds."""

from collections.abc import Iterator

from manifold3d import Manifold

from enclosures.assembly import Enclosure
from enclosures.cases.beams import Beams
from enclosures.cases.camera_arm import arm_boom
from enclosures.cases.camera_tower import tower_boom
from enclosures.cases.chute import Chute
from enclosures.catalogue import printed
from enclosures.checks import camera, dice, fitting, printing
from enclosures.dimensions import Dimensions, Printer
from enclosures.shapes import union
from enclosures.stl import as_saved


def part_faults(part: Manifold, printer: Printer) -> Iterator[str]:
    yield from printing.leaks(as_saved(part))
    for check in (printing.too_large, printing.thin_walls, printing.overhangs):
        yield from check(part, printer)


def assembly_faults(case: Enclosure) -> Iterator[str]:
    for check in (fitting.fragments, fitting.collisions, fitting.loose_screws, fitting.blocked_ways):
        yield from check(case)


def chute_faults(tower: Enclosure, dims: Dimensions) -> Iterator[str]:
    size, plastic, door = dims.tower, _chute_of(tower), Chute(dims).front
    mouth = size.shaft[0], size.throat
    yield from dice.arches(plastic, size.die, mouth, door)
    yield from dice.jams(plastic, size.smallest_die, mouth, door)


def beam_faults(tower: Enclosure, dims: Dimensions) -> Iterator[str]:
    size, plastic, beams = dims.tower, _chute_of(tower), Beams(Chute(dims))
    yield from dice.misses(plastic, size.smallest_die, beams.places, size.beam.aperture)
    yield from dice.stray_light(beams.places, size.beam.aperture, size.beam.tube, 2 * beams.lens_x)


def _chute_of(tower: Enclosure) -> Manifold:
    return union(piece.solid for piece in tower.pieces if piece.name in ("tray", "ramp", "shaft"))


def _faults_in_use(case: Enclosure, dims: Dimensions) -> Iterator[str]:
    match case.name:
        case "tower":
            yield from chute_faults(case, dims)
            yield from beam_faults(case, dims)
        case "camera-tower":
            yield from chute_faults(case, dims)
            yield from camera.poor_views(tower_boom(dims))
        case "camera-arm":
            yield from camera.poor_views(arm_boom(dims))


def faults(cases: list[Enclosure], dims: Dimensions) -> Iterator[str]:
    for case in cases:
        yield from (f"{case.name}: {fault}" for fault in assembly_faults(case))
        yield from (f"{case.name}: {fault}" for fault in _faults_in_use(case, dims))
    for name, part in printed(cases).items():
        yield from (f"{name}.stl {fault}" for fault in part_faults(part, dims.printer))
