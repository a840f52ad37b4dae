"""Cuts and levels pictures for the networks, in the same way for training and for reading."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]  # as OpenCV keeps one: rows, columns, and then blue, green and red

FINDER_STEP = 8  # the finder answers once for each square of this many pixels
OUTLINE_SIZE, OUTLINE_RADIUS = (
    48,
    18,
)  # in pixels: the square that the outline network sees, and the die in it

# Where each of the face network's pixels comes from, in radii of the die. They are densest in the middle, so
# that the numeral is large, and the neighbouring faces still show which way up it is.
_EVEN = np.linspace(-1, 1, 40)
_FACE_GRID = np.dstack(np.meshgrid(*[0.38 * _EVEN + 0.32 * _EVEN**3] * 2)).astype(np.float32)


def rotation(turn: float) -> Picture:
    return np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])


def cut_face(grey: Picture, middle: Picture, radius: float, turn: float) -> Picture:
    """The square round `middle`, turned so that a numeral which leans clockwise by `turn` stands upright."""
    where = cv2.transform(_FACE_GRID, np.column_stack([rotation(turn) * radius, middle]))
    return cv2.remap(grey, where[..., 0], where[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def level_faces(faces: Picture) -> Picture:
    """Gives each numeral the same contrast, and makes it the lighter part, whatever the die and the light."""
    faces = faces.astype(np.float32)[:, None]
    faces -= faces[..., 8:-8, 8:-8].mean((2, 3), keepdims=True)
    middle = faces[..., 8:-8, 8:-8]
    ink = np.where((middle * middle * middle).sum((2, 3), keepdims=True) < 0, -1, 1).astype(np.float32)
    return np.asarray(np.clip(faces * ink / (middle.std((2, 3), keepdims=True) + 2), -4, 4))


def level_outlines(squares: Picture) -> Picture:
    """Gives each die about the same contrast, whatever the light."""
    squares = level_trays(squares)
    squares -= squares[..., 8:-8, 8:-8].mean((1, 2, 3), keepdims=True)
    return np.asarray(squares / (squares[..., 8:-8, 8:-8].std((1, 2, 3), keepdims=True) + 0.1))


def level_trays(trays: Picture) -> Picture:
    """The square root lets a dark die on a dark tray count for as much as a pale one."""
    return np.ascontiguousarray(np.sqrt(trays.transpose(0, 3, 1, 2) / np.float32(16)) - 2)
