"""Draws what the outline network learns from: squares round what the finder might take for dice."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from tabletally.backends.camera.pictures import OUTLINE_RADIUS, OUTLINE_SIZE, Picture, rotation
from tabletally.sim.camera_dice import REACH, clouds, draw_die
from tabletally.sim.camera_faces import Digits
from training.dice import some_die
from training.surroundings import some_caption, some_floor

D20, OTHER_DIE, NO_DIE = range(3)
DRAWN = 66
SQUARE = (OUTLINE_SIZE, OUTLINE_SIZE)
MIDDLE = np.full(2, (OUTLINE_SIZE - 1) / 2)
_ACROSS = (np.dstack(np.indices(SQUARE)[::-1]) - MIDDLE).astype(np.float32)


def outline_examples(rng: Generator, fonts: list[Digits]) -> Iterator[tuple[Picture, Picture]]:
    """Pictures, each with: its class, the way to the die's middle, and the logarithm of its size."""
    dice = [drawn for _ in range(1000) for drawn in _drawn_dice(rng, fonts)]
    floors, captions = [some_floor(rng, 96) for _ in range(400)], [some_caption(rng) for _ in range(20)]
    while True:
        kind, die = dice[rng.integers(len(dice))]
        picture = _some_ground(rng, floors[rng.integers(len(floors))], die)
        rough = rng.random() < 0.4
        way = np.clip(rng.normal(0, 0.22 if rough else 0.06, 2), -0.5, 0.5)
        size = float(np.clip(rng.normal(0, 0.19 if rough else 0.06), -0.45, 0.4))
        if (chance := rng.random()) < 0.08:
            kind = NO_DIE
            _add_round_thing(rng, picture)
        elif chance < 0.13:  # a die's shadow, or the gap between dice
            kind, way = NO_DIE, _some_way(rng) * rng.uniform(1.05, 2) * np.exp(size)
        elif chance < 0.15:  # one numeral of a die
            kind, way, size = NO_DIE, rng.normal(0, 0.8, 2), rng.uniform(0.9, 1.4)
        middle, radius = MIDDLE + way * OUTLINE_RADIUS, OUTLINE_RADIUS * np.exp(size)
        if chance >= 0.08:
            placed = [(die, middle)]
            for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2, 3])):
                beside = middle + _some_way(rng) * radius * rng.uniform(1.65, 2.2)
                if np.hypot(*beside - MIDDLE) > 1.1 * radius and all(
                    np.hypot(*beside - at) > 1.6 * radius for _, at in placed
                ):
                    placed.insert(rng.integers(2), (dice[rng.integers(len(dice))][1], beside))
            _lay_dice(rng, picture, placed, radius)
        if (chance := rng.random()) < 0.04:
            _add_finger(rng, picture, middle, radius)
        elif chance < 0.14 and not rough:
            picture = _cropped(rng, picture, captions[rng.integers(len(captions))])
        elif chance < 0.18:  # the edge of the camera's picture
            turned, last = np.rot90(picture, rng.integers(4)), rng.integers(32, 44)
            turned[last:] = turned[last]
        yield _photographed(rng, picture), np.array([kind, *way, size], np.float32)


def _drawn_dice(rng: Generator, fonts: list[Digits]) -> Iterator[tuple[int, Picture]]:
    die = some_die(rng, fonts, others=0.5, logo=int(rng.random() < 0.15))
    for _ in range(3):
        drawn = draw_die(
            rng, die, int(rng.integers(die.sides)) + 1, rng.uniform(0, 7), rng.normal(0, 0.33, 2), DRAWN
        )
        yield D20 if die.sides == 20 else OTHER_DIE, cv2.GaussianBlur(drawn, (3, 3), 0.55)


def _some_way(rng: Generator) -> Picture:
    return np.asarray(rotation(rng.uniform(0, 2 * np.pi))[0])


def _some_ground(rng: Generator, floor: Picture, die: Picture) -> Picture:
    """Part of a cluttered floor, or cloth with folds, which may have the colour of the die."""
    if rng.random() < 0.55:
        across = rng.integers(16, 90)
        left, top = rng.integers(len(floor) - across, size=2)
        return cv2.resize(floor[top : top + across, left : left + across], SQUARE)
    colour = rng.random(3) if rng.random() < 0.5 else rng.random() + rng.normal(0, 0.03, 3)
    if rng.random() < 0.2:
        colour = np.array(cv2.mean(die[20:-20, 20:-20])[:3]) * rng.uniform(0.6, 1.3)
    folds = clouds(rng, OUTLINE_SIZE, rng.integers(2, 9)) * rng.uniform(0, 0.2)
    weave = clouds(rng, OUTLINE_SIZE, rng.integers(16, 48)) * rng.choice([0.01, 0.04, 0.12])
    return np.asarray((1 + folds + weave)[..., None] * colour, np.float32)


def _lay_dice(rng: Generator, picture: Picture, placed: list[tuple[Picture, Picture]], radius: float) -> None:
    """Under one or two lamps. A low one throws a long, hard shadow, into which the die's far side fades."""
    layers = []
    for die, middle in placed:
        shape = rotation(rng.uniform(0, 7)) * np.exp(rng.normal(0, 0.02, 2)) * radius * 2 * REACH / DRAWN
        place = np.column_stack([shape, middle - shape @ np.full(2, (DRAWN - 1) / 2)])
        layers.append((cv2.warpAffine(die, place, SQUARE, borderMode=cv2.BORDER_REPLICATE), middle))
    covered = np.maximum.reduce([layer[..., 3] for layer, _ in layers])
    for _ in range(rng.choice([1, 1, 2])):
        away, length, darkness = _some_way(rng), rng.uniform(0, rng.choice([0.4, 1.2])), rng.uniform(0, 0.92)
        near, far = (
            cv2.warpAffine(covered, np.column_stack([np.eye(2), away * length * radius * part]), SQUARE)
            for part in (0.5, 1)
        )
        shade = cv2.GaussianBlur(np.maximum(near, far), (0, 0), rng.choice([0.5, 1, 2, 3.5]))
        picture *= (1 - shade * darkness)[..., None]
    for layer, middle in layers:
        side = (_ACROSS + MIDDLE - middle) @ away / radius
        light = 1 - np.clip(side + 0.1, 0, 1) * min(1, 1.5 * length) * darkness * rng.random()
        picture += (layer[..., :3] * light.astype(np.float32)[..., None] - picture) * layer[..., 3:]


def _add_round_thing(rng: Generator, picture: Picture) -> None:
    """Such as a chip, a coin, a knot in the wood or a fingertip, or else nothing."""
    middle = np.int32(MIDDLE + rng.normal(0, 3, 2)).tolist()
    if (chance := rng.random()) < 0.15:
        _add_finger(rng, picture, MIDDLE + rng.normal(0, 6, 2), 0)
    elif chance < 0.55:
        for radius in sorted(rng.integers(4, 24, rng.integers(1, 4)), reverse=True):
            axes = int(radius), int(radius * rng.uniform(0.7, 1))
            cv2.ellipse(picture, middle, axes, rng.uniform(0, 180), 0, 360, rng.random(3) * rng.random(), -1)
        if rng.random() < 0.4:
            corner, text = (middle[0] - 9, middle[1] + 4), np.zeros(SQUARE, np.uint8)
            cv2.putText(text, str(rng.integers(100)), corner, 0, rng.uniform(0.3, 0.6), 255)
            picture += (rng.random(3) - picture) * text[..., None] / 255


def _add_finger(rng: Generator, picture: Picture, middle: Picture, radius: float) -> None:
    way, width = _some_way(rng), int(rng.integers(10, 34))
    tip = middle + way * radius * (rng.uniform(0.1, 0.9) + width / 2 / OUTLINE_RADIUS)
    skin = np.array([0.55, 0.65, 0.9]) * rng.uniform(0.3, 1.1)
    cv2.line(picture, np.int32(tip).tolist(), np.int32(tip + way * 60).tolist(), skin, width)


def _cropped(rng: Generator, picture: Picture, caption: Picture) -> Picture:
    """A photograph that the die fills, whose edges the reader draws outwards."""
    edge = int(rng.integers(4, 8))
    inside = picture[edge:-edge, edge:-edge]
    if rng.random() < 0.6:
        inside += (1 - inside) * cv2.resize(caption, inside.shape[:2], interpolation=cv2.INTER_AREA)[
            ..., None
        ]
    return cv2.copyMakeBorder(inside, edge, edge, edge, edge, cv2.BORDER_REPLICATE)


def _photographed(rng: Generator, picture: Picture) -> Picture:
    if rng.random() < 0.25:
        picture = picture + (picture.mean(2, keepdims=True) - picture) * min(1, rng.uniform(0.3, 1.2))
    picture = picture * np.exp(rng.normal(-0.15, 0.35) + rng.normal(0, 0.08, 3)).astype(np.float32)
    harsh = rng.random() < 0.2  # some webcams crush every shadow and burn out every colour
    picture = (picture - 0.3) * np.exp(rng.normal(0.5 * harsh - 0.1, 0.2)).item() + 0.3
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.2, 0.7 if rng.random() < 0.85 else 1.7))
    picture += rng.standard_normal((*SQUARE, 1), np.float32) * rng.uniform(0, 0.015)
    return np.clip(picture * 255, 0, 255).astype(np.uint8)
