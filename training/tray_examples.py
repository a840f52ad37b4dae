"""Draws the trays that the finder learns from."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from tabletally.backends.camera.finder import USUAL_RADIUS
from tabletally.backends.camera.pictures import FINDER_STEP, Picture, rotation
from tabletally.sim.camera_dice import draw_die, lay
from tabletally.sim.camera_faces import Digits
from training.dice import some_die
from training.surroundings import some_floor

TRAY = 96


def tray_examples(rng: Generator, fonts: list[Digits]) -> Iterator[tuple[Picture, Picture]]:
    """Pictures, each with maps of: d20s, other dice, the way to the nearest die, and its radius."""
    drawn = []
    for _ in range(250):
        die = some_die(rng, fonts, others=0.4)
        for _ in range(3):
            face, turn = int(rng.integers(die.sides)) + 1, rng.uniform(0, 7)
            drawn.append((die.sides, draw_die(rng, die, face, turn, rng.normal(0, 0.2, 2), 66)))
    cells = (np.mgrid[:TRAY:FINDER_STEP, :TRAY:FINDER_STEP][::-1]).astype(np.float32)
    while True:
        picture, maps = some_floor(rng, TRAY), np.zeros((5, *cells.shape[1:]), np.float32)
        usual, shadow = (
            np.exp(rng.uniform(np.log(7), np.log(30))),
            np.append(rng.normal(0, 0.2, 2), rng.uniform(0, 0.6)),
        )
        placed: list[tuple[Picture, float]] = []
        for _ in range(rng.integers(9)):
            middle, radius = rng.uniform(2, TRAY - 6, 2), usual * rng.uniform(0.88, 1.12)
            if placed and rng.random() < 0.5:  # dice often come to rest against each other
                middle = placed[-1][0] + rotation(rng.uniform(0, 7))[0] * (radius + placed[-1][1]) * 0.9
            if any(np.hypot(*middle - at) < (radius + other) * 0.85 for at, other in placed):
                continue
            placed.append((middle, radius))
            sides, die_picture = drawn[rng.integers(len(drawn))]
            die_picture = np.rot90(die_picture, rng.integers(4))[..., [*rng.permutation(3), 3]]
            lay(picture, die_picture, middle[0], middle[1], radius, shadow)
            way = (middle[:, None, None] - cells) / FINDER_STEP
            heat = np.exp(-np.minimum((way**2).sum(0) / (2 * max(0.65, radius / 24) ** 2), 20))
            nearest = heat > maps[:2].max(0)
            maps[2:4, nearest], maps[4, nearest] = way[:, nearest], np.log(radius / USUAL_RADIUS)
            maps[int(sides != 20)] = np.maximum(maps[int(sides != 20)], heat)
        picture *= np.exp(rng.normal(-0.1, 0.3) + rng.normal(0, 0.1, 3)).astype(np.float32)
        harsh = rng.random() < 0.3  # some webcams crush every shadow and burn out every colour
        picture = (picture - 0.3) * np.exp(rng.normal(0.6 * harsh, 0.25)).item() + 0.3
        picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.2, 0.8))
        picture += rng.standard_normal(picture.shape, np.float32) * rng.uniform(0, 0.02)
        yield np.clip(picture * 255, 0, 255).astype(np.uint8), maps
