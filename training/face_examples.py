"""Draws the faces that the face network learns from."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from tabletally.backends.camera.faces import MIDDLE, RADIUS, SIZE, TOP_HEIGHT, from_above, pose_of
from tabletally.backends.camera.pictures import Picture, cut_face, rotation
from tabletally.sim.camera_dice import REACH, clouds, draw_die, top_face_offset
from tabletally.sim.camera_faces import Digits
from training.dice import some_die
from training.surroundings import some_caption, some_floor

NO_NUMERAL = 20  # the class of a picture with no upright numeral in its middle
ANY_CLASS = -1  # for the numerals of other dice, so that doubt about a die casts none on its numeral
UPRIGHT, ASKEW = 0.27, 0.6  # between these leans, in radians, the numeral and none are both right
DRAWN = round(2 * REACH * RADIUS)
ALIKE = {6: 2.4, 9: 2.2, 16: 1.8, 5: 1.6, 15: 1.5, 18: 1.5, 19: 1.4, 8: 1.4, 13: 1.3, 3: 1.2, 1: 1.2}
HOW_OFTEN = np.array([ALIKE.get(face, 1) for face in range(1, 21)])


def face_examples(rng: Generator, fonts: list[Digits]) -> Iterator[tuple[Picture, Picture]]:
    """Pictures, each with: two classes that are right, whether it is a d20, and the way to its middle."""
    captions = [some_caption(rng) for _ in range(40)]
    while True:
        logo = int(rng.choice([1, 20])) if rng.random() < 0.15 else 0
        die = some_die(rng, fonts, others=0.16, logo=logo)
        for index in range(5):
            chances = HOW_OFTEN / HOW_OFTEN.sum() if die.sides == 20 else None
            face = (
                logo if logo and index == 0 and die.sides == 20 else 1 + int(rng.choice(die.sides, p=chances))
            )
            slant, tilt = _some_view(rng)
            turn = rng.uniform(0, 2 * np.pi)
            drawn = draw_die(rng, die, face, turn, tilt, DRAWN)
            grey = cv2.cvtColor(drawn[..., :3], cv2.COLOR_BGR2GRAY)
            floor = rng.random() + clouds(rng, DRAWN, 6) * 0.06
            grey = floor + (grey - floor) * drawn[..., 3]
            top = top_face_offset(tilt) * RADIUS
            is_d20, numeral = die.sides == 20, NO_NUMERAL if face == logo else face - 1
            if (chance := rng.random()) < 0.02:
                grey = cv2.cvtColor(some_floor(rng, DRAWN), cv2.COLOR_BGR2GRAY)
                is_d20, numeral = False, NO_NUMERAL
            elif not is_d20:
                numeral = ANY_CLASS
            elif chance < 0.05:
                _cover(rng, grey, (DRAWN - 1) / 2 + top)
                numeral = NO_NUMERAL
            elif chance < 0.25:
                _fade(rng, grey, (DRAWN - 1) / 2 + top)
            middle, turn = _seen_from_above(top, turn, tilt, slant)
            for _ in range(2):
                seen = _photographed(
                    rng, grey, None if slant.any() else captions[rng.integers(len(captions))]
                )
                seen = from_above(np.pad(seen, (SIZE - DRAWN) // 2, "edge"), slant)
                yield from _cuts(rng, seen, middle, turn, numeral, is_d20)


def _some_view(rng: Generator) -> tuple[Picture, Picture]:
    """The slant that the reader allows for, and the die's true tilt. They differ if it is cocked, say."""
    if rng.random() < 0.45:
        return np.zeros(2), np.clip(rng.normal(0, 0.17, 2), -0.4, 0.4)
    slant = rotation(rng.uniform(0, 2 * np.pi))[0] * rng.uniform(0.1, 0.8)
    tilt = slant + np.clip(rng.normal(0, rng.choice([0.05, 0.05, 0.18]), 2), -0.35, 0.35)
    return slant, tilt * min(1, 0.9 / np.hypot(*tilt))


def _seen_from_above(top: Picture, turn: float, tilt: Picture, slant: Picture) -> tuple[Picture, float]:
    """Where `from_above` puts the middle of the top face, and how its numeral is then turned."""
    pose = pose_of(slant)
    undo = np.linalg.inv(pose[:2, :2])
    right, down = (undo @ pose_of(tilt)[:2, :2] @ rotation(turn)).T
    middle = MIDDLE + undo @ (top - pose[:2, 2] * TOP_HEIGHT * RADIUS)
    return middle, float(np.arctan2(right[1] - down[0], right[0] + down[1]))


def _cuts(
    rng: Generator, seen: Picture, middle: Picture, turn: float, numeral: int, is_d20: bool
) -> Iterator[tuple[Picture, Picture]]:
    for lean in (*rng.uniform(-UPRIGHT, UPRIGHT, 2), _wrong_turn(rng), rng.uniform(-np.pi, np.pi)):
        miss = np.clip(rng.normal(0, 0.04 if rng.random() < 0.6 else 0.11, 2), -0.25, 0.25)
        radius = RADIUS * np.exp(rng.normal(0, 0.08))
        picture = cut_face(seen, middle - miss * RADIUS, radius, turn + lean)
        offset = rotation(-turn - lean) @ miss * RADIUS / radius
        right = numeral if abs(lean) < ASKEW or numeral == ANY_CLASS else NO_NUMERAL
        also_right = right if abs(lean) < UPRIGHT else NO_NUMERAL
        yield picture, np.array([right, also_right, is_d20, *offset], np.float32)


def _wrong_turn(rng: Generator) -> float:
    """Often upside down, where a 6 is most like a 9, or askew, where a 1 is most like a 7."""
    return rng.normal(np.pi, 0.17) if rng.random() < 0.45 else rng.normal(0, 0.7)


def _cover(rng: Generator, grey: Picture, middle: Picture) -> None:
    """Something lies over part of the numeral, which could turn 17 into 7."""
    way = rotation(rng.uniform(0, 7))[0]
    width = int(rng.integers(18, 40))
    tip = middle + way * (width / 2 + rng.uniform(-10, 1))
    cv2.line(grey, np.int32(tip).tolist(), np.int32(tip + way * 60).tolist(), rng.random(), width)


def _fade(rng: Generator, grey: Picture, middle: Picture) -> None:
    """Glare or worn ink hides part of a stroke, which must not turn an 8 into a sure 3."""
    patch, centre = np.zeros(grey.shape, np.float32), np.int32(middle + rng.normal(0, 3.5, 2)).tolist()
    cv2.ellipse(patch, centre, rng.integers(2, 6, 2).tolist(), rng.uniform(0, 180), 0, 360, 1, -1)
    plastic = np.median(cv2.getRectSubPix(np.float32(grey), (25, 25), middle.tolist()))
    grey += (plastic - grey) * cv2.GaussianBlur(patch, (0, 0), 0.7) * rng.uniform(0.65, 1)


def _photographed(rng: Generator, grey: Picture, caption: Picture | None) -> Picture:
    """Adds what a cheap camera and a used die add: scratches, glints, blur, exposure, noise and JPEG."""
    grey = grey.copy()
    for _ in range(rng.choice([0, 0, 1, 3])):
        start = rng.normal(DRAWN / 2, 16, 2)
        end = start + rng.normal(0, rng.choice([1, 6]), 2)
        cv2.line(grey, np.int32(start).tolist(), np.int32(end).tolist(), rng.uniform(0.3, 1), 1)
    grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.35, 1.15 if rng.random() < 0.9 else 1.8))
    grey = np.maximum(grey, 0) ** np.exp(rng.normal(0, 0.25)).item() * rng.uniform(0.45, 1.25)
    grey += rng.standard_normal(grey.shape, np.float32) * rng.uniform(0, 0.022)
    if caption is not None and rng.random() < 0.7:
        grey += (1 - grey) * caption
    seen = np.clip(grey * 255, 0, 255).astype(np.uint8)
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", seen, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
        return np.asarray(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE))
    return seen
