"""Draws what is in a picture besides the dice."""

from __future__ import annotations

import string

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from tabletally.backends.camera.pictures import Picture
from tabletally.sim.camera_dice import clouds

CAPTION_SIZE = 88  # for a die that fills a picture this wide


def some_floor(rng: Generator, size: int) -> Picture:
    """Felt or wood, with what else is near a tray: walls, cables, fingers, chips and print."""

    def colour() -> list[float]:
        shade = np.full(3, rng.random()) if rng.random() < 0.4 else rng.random(3)
        return list(shade * rng.choice([40, 150, 255, 255]))

    floor = np.full((size, size, 3), colour(), np.uint8)
    for _ in range(rng.integers(9)):
        start, end = rng.integers(-10, size + 10, (2, 2)).tolist()
        match rng.integers(6):
            case 0:
                corners = rng.integers(-size, 2 * size, (1, 3, 2), np.int32)
                cv2.fillPoly(floor, list(corners), colour(), cv2.LINE_AA)
            case 1 | 2:
                cv2.line(floor, start, end, colour(), int(rng.choice([1, 2, 3, 6, 14, 22])), cv2.LINE_AA)
            case 3:
                radius = int(rng.integers(2, 22))
                cv2.circle(floor, start, radius, colour(), -1, cv2.LINE_AA)
                cv2.circle(
                    floor, start, int(rng.integers(radius)), colour(), int(rng.choice([-1, 1])), cv2.LINE_AA
                )
            case 4:
                cv2.putText(floor, str(rng.integers(3000)), start, 0, rng.uniform(0.25, 0.7), colour(), 1)
            case _:
                cv2.rectangle(floor, start, (start + rng.integers(-30, 30, 2)).tolist(), colour(), -1)
    streaks = rng.standard_normal((rng.integers(3, 70), rng.integers(3, 70)), np.float32)
    turned = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1.42)
    grain = cv2.warpAffine(cv2.resize(streaks, (size, size)), turned, (size, size))
    light = 1 + clouds(rng, size, 3) * 0.12 + grain * rng.choice([0.02, 0.08, 0.25])
    specks = (rng.random((size, size), np.float32) < rng.choice([0, 0.003])) * np.float32(0.4)
    return np.asarray(floor * (light / 255)[..., None] + specks[..., None], np.float32)


def some_caption(rng: Generator) -> Picture:
    """Lines of small print above and below, as on pictures that a program has labelled."""
    image = Image.new("L", (CAPTION_SIZE, CAPTION_SIZE))
    above, below = rng.integers(4, 17), rng.integers(53, 64)
    for row in (above - 10, above, below, below + 10):
        text = "".join(
            rng.choice(list(string.ascii_lowercase + string.digits * 2 + "  :."), rng.integers(9, 15))
        )
        ImageDraw.Draw(image).text(
            (int(rng.integers(-4, 8)), int(row)), text, 255, ImageFont.load_default_imagefont()
        )
    return np.array(image) / np.float32(255)
