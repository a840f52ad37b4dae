"""Whether the pieces of a case fit together, and can be put together in their order."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from manifold3d import Manifold

from enclosures.assembly import Enclosure, Piece
from enclosures.shapes import Array, bounds, union

TOUCH = 0.02  # mm³ of overlap that is only rounding
STEP = 1.0  # less than any wall is thick, so that nothing slips through one
CLEAR = 200.0  # the last move goes on this far, to end outside the case
BITE = 0.75  # of a screw's thread must be in plastic


def _overlap(one: Manifold, other: Manifold) -> bool:
    return bool((one ^ other).volume() > TOUCH)


def _where(solid: Manifold) -> str:
    return str(bounds(solid).mean(axis=0).round(1).tolist())


def collisions(case: Enclosure) -> Iterator[str]:
    for one, other in combinations(case.pieces, 2):
        if _overlap(one.solid, other.solid):
            yield f"the {one.name} and the {other.name} collide at {_where(one.solid ^ other.solid)}"


def fragments(case: Enclosure) -> Iterator[str]:
    for piece in case.pieces:
        if piece.file and (count := len(piece.solid.decompose())) != 1:
            yield f"the {piece.name} is in {count} pieces"


def loose_screws(case: Enclosure) -> Iterator[str]:
    plastic = [piece.solid for piece in case.pieces if piece.file]
    for piece in case.pieces:
        if (thread := piece.thread) and sum(
            (part ^ thread).volume() for part in plastic
        ) < BITE * thread.volume():
            yield f"the {piece.name} at {_where(thread)} has too little to bite"


def blocked_ways(case: Enclosure) -> Iterator[str]:
    """Takes each piece out along its way, past everything that went in before it."""
    for n, piece in enumerate(case.pieces):
        earlier = [other for other in case.pieces[:n] if other.matter]
        if piece.fitted_to:
            earlier = [other for other in earlier if piece.fitted_to in (other.name, other.fitted_to)]
        group = [piece, *(other for other in case.pieces if other.fitted_to == piece.name)]
        # Leads bend out of the way; a plug is modelled only as the room that it takes.
        moving = union(solid for each in group for solid in (each.matter or each.solids).values())
        if blocker := _first_in_the_way(moving, piece, earlier):
            yield f"the {piece.name} cannot be put in past the {blocker.name}"


def _first_in_the_way(moving: Manifold, piece: Piece, others: Sequence[Piece]) -> Piece | None:
    for n, leg in enumerate(piece.way_out, 1):
        move = np.array(leg, dtype=float)
        if n == len(piece.way_out):
            move *= CLEAR / np.linalg.norm(move)
        swept = (moving + moving.translate(move)).hull()
        for other in others:
            if _meets(moving, move, union(other.matter.values()) ^ swept):
                return other
        moving = moving.translate(move)
    return None


def _meets(moving: Manifold, move: Array, obstacle: Manifold) -> bool:
    if obstacle.volume() <= TOUCH:
        return False
    steps = np.linspace(0, move, 2 + int(np.linalg.norm(move) / STEP))[1:]
    (low, high), (obstacle_low, obstacle_high) = bounds(moving), bounds(obstacle)
    is_near = ((low + steps <= obstacle_high) & (high + steps >= obstacle_low)).all(axis=1)
    return any(_overlap(moving.translate(step), obstacle) for step in steps[is_near])
