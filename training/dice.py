"""Makes the dice that the networks learn from, which vary more than the simulator's."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from tabletally.backends.camera.pictures import Picture, rotation
from tabletally.sim.camera_dice import Die, clouds, make_die
from tabletally.sim.camera_faces import CELL, HEIGHT, Digits, digits_of, paint_faces

# From the Debian packages that docs/reference/camera-reader.md lists.
FONTS = """Andika-Bold Andika-Regular B612-Bold B612-Regular C059-Bold C059-Roman Cabin-Bold Cabin-Regular
Cardob101 Comfortaa-Bold ComicNeue-Bold DejaVuSans DejaVuSans-Bold DejaVuSerif-Bold Jura-Bold Lato-Bold
Lato-Regular LeagueSpartan-Medium LeagueSpartan-SemiBold LiberationSans-Bold LiberationSans-Regular
LiberationSerif-Bold NimbusRoman-Bold NimbusSans-Bold NimbusSans-Regular NimbusSansNarrow-Bold OSP-DIN
Oxygen-Sans-Bold P052-Bold Play-Regular Quicksand-Bold Quicksand-Medium URWBookman-Demi URWGothic-Book
URWGothic-Demi routed-gothic routed-gothic-wide"""
OTHER_DICE = [6, 6, 8, 10, 10, 10, 12, 12, 12]  # by sides. A d10 and a d12 look most like a d20


def load_fonts(folder: Path) -> list[Digits]:
    files = {file.stem: file for file in sorted(folder.rglob("*.[ot]tf"))}
    if missing := [name for name in FONTS.split() if name not in files]:
        raise SystemExit(f"These fonts are not under {folder}: {', '.join(missing)}")
    return [digits_of(str(files[name])) for name in FONTS.split()] + [digits_of()] * 3


def some_die(rng: Generator, fonts: list[Digits], others: float, logo: int = 0) -> Die:
    """`others` is the chance that it is not a d20."""
    digits = _some_digits(rng, fonts)
    die = make_die(rng, digits, int(rng.choice(OTHER_DICE)) if rng.random() < others else 20, logo)
    if die.sides == 10 and rng.random() < 0.6:
        die = _numbered_from_0(rng, die, digits)
    if rng.random() < 0.3:  # the size of its numerals must not be all that gives a d20 away
        die = _with_numerals_scaled(die, rng.uniform(0.88, 1.12) if die.sides == 20 else rng.uniform(0.75, 1))
    return die


def _some_digits(rng: Generator, fonts: list[Digits]) -> Digits:
    """From two fonts, and perhaps bent, or bold, or with a 5 whose tail curls up towards its bowl."""
    pair = rng.integers(len(fonts), size=2)
    digits = [fonts[pair[int(rng.random() < 0.25)]][digit].copy() for digit in range(10)]
    if rng.random() < 0.25:
        tail = digits[5][HEIGHT * 5 // 8 :, : digits[5].shape[1] // 4]
        tail[:] = cv2.dilate(tail, np.ones((rng.integers(2, 7), 1)), anchor=(0, 0))
    if rng.random() < 0.15:
        digits = [cv2.dilate(digit, np.ones((2, 2))) for digit in digits]
    return [_bent(rng, digit) for digit in digits] if rng.random() < 0.4 else digits


def _bent(rng: Generator, digit: Picture) -> Picture:
    """Its outermost rows and columns stay where they are, so nothing is cut off."""
    down, across = np.indices(digit.shape, np.float32)
    for places in (down, across):
        bumps = cv2.resize(clouds(rng, 12, 3), digit.shape[::-1])
        places += bumps * np.sin(places / places.max() * np.pi) * places.max() / 24
    return cv2.remap(digit, across, down, cv2.INTER_LINEAR)


def _numbered_from_0(rng: Generator, die: Die, digits: Digits) -> Die:
    """A d10 as most are made: in units or in tens, with each numeral along its face or across it."""
    normals, printed = die.axes[:, 2], die.numbers % 10 * rng.choice([1, 1, 10])
    right = np.cross(normals, (0, 0, 1)) * np.sign(normals[:, 2:])
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    flat = rotation(rng.integers(4) * np.pi / 2) @ np.stack([right, np.cross(normals, right)], axis=1)
    paint = np.hstack(paint_faces(rng, digits, printed, logo=-1))
    return replace(die, paint=paint, axes=np.concatenate([flat, normals[:, None]], axis=1))


def _with_numerals_scaled(die: Die, scale: float) -> Die:
    zoom = cv2.getRotationMatrix2D(((CELL - 1) / 2,) * 2, 0, scale)
    cells = [cv2.warpAffine(cell, zoom, (CELL, CELL)) for cell in np.hsplit(die.paint, die.sides)]
    return replace(die, paint=np.hstack(cells))
