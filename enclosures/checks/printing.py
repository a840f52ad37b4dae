"""Whether a part, lying as it will on the bed, can be printed."""

from collections.abc import Iterator

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold
from numpy.typing import NDArray
from trimesh import Trimesh

from enclosures.dimensions import Printer
from enclosures.shapes import Array, bounds, cos, measurements, normals, triangles

LAYER = 0.2
LEDGE_LAYERS = 4  # a ledge prints if, over this many layers, it is no worse than a slope of 45°
SLACK = 0.02  # for rounding, and curves drawn as polygons
FACING = cos(25)  # surfaces that meet at a blunter angle than this make an edge, not a wall
SAMPLE_AREA = 12.0  # mm² of surface for each measurement of thickness


def leaks(mesh: Trimesh) -> Iterator[str]:
    if not mesh.is_volume:
        yield "is not watertight"


def too_large(part: Manifold, printer: Printer) -> Iterator[str]:
    if np.ptp(bounds(part), axis=0).max() > printer.bed:
        yield f"is {measurements(part)} mm, too large for a bed of {printer.bed:g} mm"


def thin_walls(part: Manifold, printer: Printer) -> Iterator[str]:
    """Looks inward from every triangle, and from many places on a large one, for a surface facing away."""
    faces = triangles(part)
    outward, area = normals(faces)
    chosen = np.repeat(np.arange(len(faces)), np.ceil((area - 0.01) / SAMPLE_AREA).astype(int))
    weights = np.random.default_rng(0).dirichlet((1, 1, 1), len(chosen))
    points = np.einsum("ij,ijk->ik", weights, faces[chosen])
    thinnest, where = printer.thinnest_wall - SLACK, None
    for point, normal in zip(points, outward[chosen], strict=True):
        hits = part.ray_cast(point - normal * 1e-4, point - normal * thinnest)
        if hits and normal @ hits[0].normal < -FACING:
            thinnest, where = float(np.linalg.norm(hits[0].position - point)), point
    if where is not None:
        yield f"has a wall {thinnest:.2f} mm thick at {where.round(1).tolist()}"


def overhangs(part: Manifold, printer: Printer) -> Iterator[str]:
    """Each layer must rest on the one below, or bridge in a straight line between two places that do."""
    heights = np.arange(LAYER / 2 + 0.003, bounds(part)[1, 2], LAYER)
    layers = [part.slice(z) for z in heights]
    for n, layer in enumerate(layers[1:], 1):
        if (layer - layers[n - 1]).area() > 1e-3:
            below, ledge = _reach(layers[n - 1], 1), min(n, LEDGE_LAYERS)
            if (beyond := layer - below).is_empty():
                continue
            loose = beyond - _reach(layers[n - ledge], ledge)
            stranded = _unbridged(_samples(loose), layer, below, printer.longest_bridge)
            if len(stranded):
                yield f"needs support at {np.append(stranded[0], heights[n]).round(1).tolist()}"
                return


def _reach(layer: CrossSection, layers_up: int) -> CrossSection:
    return layer.offset(layers_up * LAYER + SLACK, JoinType.Miter)


def _samples(area: CrossSection) -> Array:
    """Points just inside its outline, at its corners and along its edges."""
    points = [np.empty((0, 2))]
    for outline in area.offset(-0.005, JoinType.Miter).to_polygons():
        for start, end in zip(outline, np.roll(outline, 1, axis=0), strict=True):
            points.append(np.linspace(start, end, 1 + int(np.linalg.norm(end - start)), endpoint=False))
    return np.concatenate(points)


def _unbridged(points: Array, layer: CrossSection, below: CrossSection, longest: float) -> Array:
    steps = np.arange(0.25, longest, 0.25)
    for angle in np.radians([0, 90, 45, 135]):
        if len(points):
            line = steps[:, None] * (np.cos(angle), np.sin(angle))
            span = sum(_to_support(points[:, None] + way * line, steps, layer, below) for way in (1, -1))
            points = points[span > longest]
    return points


def _to_support(lines: Array, steps: Array, layer: CrossSection, below: CrossSection) -> Array:
    """How far each line runs within the layer before it is over the one below: infinite if it never is."""

    def within(section: CrossSection) -> NDArray[np.bool_]:
        return np.array(section.winding_number(lines.reshape(-1, 2)), dtype=bool).reshape(lines.shape[:2])

    over = within(below)
    landed = over & np.logical_and.accumulate(within(layer) | over, axis=1)
    return np.where(landed.any(axis=1), steps[landed.argmax(axis=1)], np.inf)
