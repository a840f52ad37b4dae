"""Finds the dice in a picture. It needs no picture of the empty tray, so a tray may be moved or changed."""

from __future__ import annotations

import cv2
import numpy as np
from msgspec import Struct

from tabletally.backends.camera.neural_network import Network
from tabletally.backends.camera.pictures import (
    FINDER_STEP,
    OUTLINE_RADIUS,
    OUTLINE_SIZE,
    Picture,
    level_outlines,
    level_trays,
)

WIDTHS = (400, 160)  # the network knows dice that are 14 to 60 pixels across, so it looks at two sizes
USUAL_RADIUS = 14
LIKELY, FOUND = 0.2, 0.85  # by the finder, and then by the outline network
SETTLED = 0.07  # in radii: a look that moves a spot less than this has found its middle
PLAINLY_A_D20 = 0.95
WITHOUT_SHADOW = 0.72  # the share of its radius that a die has, when its shadow was taken for part of it
MOST_DICE = 20


class Spot(Struct, frozen=True):
    """Where a die is, in the picture's pixels."""

    x: float
    y: float
    radius: float
    d20: float = 1  # how much more it looks like a d20 than like anything else, from 0 to 1

    def distance(self, other: Spot) -> float:
        """In radii."""
        return float(np.hypot(self.x - other.x, self.y - other.y) / max(self.radius, other.radius))


def cut(picture: Picture, spot: Spot, size: int, radius: float) -> Picture:
    """The square round a die, `size` pixels across, scaled so that the die has that radius."""
    across = max(2, round(spot.radius * size / radius))
    middle = np.clip((spot.x, spot.y), 0, np.array(picture.shape[1::-1]) - 1)
    square = cv2.getRectSubPix(picture, (across, across), middle.tolist())
    return cv2.resize(
        square, (size, size), interpolation=cv2.INTER_AREA if across > size else cv2.INTER_CUBIC
    )


class Finder:
    def __init__(self) -> None:
        self._network, self._outline = Network("finder"), Network("outline")

    def find(self, picture: Picture, widths: tuple[int, ...] = WIDTHS) -> list[Spot]:
        """From left to right."""
        likely, smaller = [], picture
        for width in widths:
            size = np.maximum(np.array(picture.shape[1::-1]) * width // max(picture.shape[:2]), FINDER_STEP)
            smaller = cv2.resize(smaller, size.tolist(), interpolation=cv2.INTER_AREA)
            likely += self._peaks(smaller, picture.shape[1::-1] / size)
        looked = [self.look_closely(picture, spot) for spot in _apart(likely, 0.6)]
        # One face of a d20 can pass for another die, so the d20 comes first.
        found = [(chance + spot.d20, spot) for chance, spot in looked if chance > FOUND]
        return sorted(_apart(found, 1.1), key=lambda spot: spot.x)

    def _peaks(self, picture: Picture, scale: Picture) -> list[tuple[float, Spot]]:
        maps = self._network.run(level_trays(picture[None]))[0]
        heat, peaks = _chances(maps[:2]).sum(0), []
        for row, column in np.argwhere((heat > LIKELY) & (heat == cv2.dilate(heat, np.ones((3, 3))))):
            right, down, size = maps[2:, row, column]
            x, y = (np.array([column + right, row + down]) * FINDER_STEP + 0.5) * scale - 0.5
            radius = USUAL_RADIUS * np.exp(size) * scale.max()
            peaks.append((float(heat[row, column]), Spot(float(x), float(y), float(radius))))
        return peaks

    def look_closely(self, picture: Picture, spot: Spot) -> tuple[float, Spot]:
        """The chance that a die is there, and just where. With its shadow it can pass for a larger die."""
        chance, whole = self._settled(picture, spot)
        if chance > FOUND and whole.d20 < PLAINLY_A_D20:
            inner = self._settled(picture, Spot(whole.x, whole.y, whole.radius * WITHOUT_SHADOW))
            if inner[1].d20 >= PLAINLY_A_D20:
                return inner
        return chance, whole

    def _settled(self, picture: Picture, spot: Spot) -> tuple[float, Spot]:
        for turn in range(4):
            before, (_, spot) = spot, self._moved(picture, spot, turns=(turn,))
            if max(spot.distance(before), abs(spot.radius / before.radius - 1)) < SETTLED:
                break
        return self._moved(picture, spot, turns=(1, 2, 3))

    def _moved(self, picture: Picture, spot: Spot, turns: tuple[int, ...]) -> tuple[float, Spot]:
        """The die is shown at several quarter turns, so that the network's errors cancel."""
        square = cut(picture, spot, OUTLINE_SIZE, OUTLINE_RADIUS)
        answers = self._outline.run(level_outlines(np.array([np.rot90(square, turn) for turn in turns])))
        scores, (right, down, size) = answers[:, :3].mean(0), answers[:, 3:].T / 10
        d20, other, nothing = np.exp(scores - scores.max()).tolist()
        way = np.mean((right + 1j * down) * 1j ** np.array(turns)) * spot.radius
        radius = spot.radius * float(np.exp(size.mean()))
        moved = Spot(
            float(spot.x + way.real), float(spot.y + way.imag), radius, d20 / (d20 + other + nothing)
        )
        return 1 - nothing / (d20 + other + nothing), moved


def _chances(scores: Picture) -> Picture:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)


def _apart(peaks: list[tuple[float, Spot]], radii: float) -> list[Spot]:
    """Of spots that overlap, the likeliest. A numeral that looks like a small die must not hide its own."""
    spots: list[Spot] = []
    for _, spot in sorted(peaks, key=lambda peak: -peak[0]):
        rivals = [other for other in spots if other.radius * 2 > spot.radius]
        if len(spots) < MOST_DICE and all(spot.distance(other) > radii for other in rivals):
            spots.append(spot)
    return spots
